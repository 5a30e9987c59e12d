#pragma once

#include <memory>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>

#include "gateway/gateway.hpp"

namespace usher::gateway {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
// Naming the executor saves a type-erased call for each completion.
using TcpSocket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

class TcpLink : public ByteStream, public std::enable_shared_from_this<TcpLink> {
 public:
  TcpLink(TcpSocket socket, Gateway& gateway) : socket_(std::move(socket)), gateway_(gateway) {}

  void open() {
    error_code error;
    // NOLINTBEGIN(bugprone-unused-return-value): it repeats `error`
    socket_.set_option(tcp::no_delay(true), error);
    // Lets the kernel notice a client whose machine has gone.
    if (!error) socket_.set_option(tcp::socket::keep_alive(true), error);
    if (!error) socket_.non_blocking(true, error);
    // NOLINTEND(bugprone-unused-return-value)
    if (!error) id_ = gateway_.on_open(shared_from_this());
  }

  void read(std::span<std::uint8_t> into) override {
    socket_.async_read_some(asio::buffer(into.data(), into.size()),
                            [self = shared_from_this()](error_code error, std::size_t bytes) {
                              self->finish_read(error, bytes);
                            });
  }

  std::size_t write(ByteView bytes) override {
    error_code error;
    const std::size_t written = socket_.write_some(asio::buffer(bytes.data(), bytes.size()), error);
    if (error && error != asio::error::would_block) {
      asio::post(socket_.get_executor(),
                 [self = shared_from_this(), error] { self->finish_wait(error); });
    } else if (written < bytes.size()) {
      socket_.async_wait(TcpSocket::wait_write, [self = shared_from_this()](error_code failure) {
        self->finish_wait(failure);
      });
    }
    return written;
  }

  // If either of these fails, the connection is gone already.
  void end_writes() override {
    error_code ignored;
    socket_.shutdown(TcpSocket::shutdown_send, ignored);  // NOLINT(bugprone-unused-return-value)
  }
  void close() override {
    error_code ignored;
    socket_.close(ignored);  // NOLINT(bugprone-unused-return-value)
  }

 protected:
  void finish_read(error_code error, std::size_t bytes) {
    if (!socket_.is_open()) return;
    if (!error) {
      gateway_.on_read(id_, bytes);
    } else if (error == asio::error::eof) {
      gateway_.on_read_end(id_);
    } else {
      gateway_.on_broken(id_);
    }
  }

  void finish_wait(error_code error) {
    if (!socket_.is_open()) return;
    if (error) {
      gateway_.on_broken(id_);
    } else {
      gateway_.on_writable(id_);
    }
  }

  TcpSocket socket_;
  Gateway& gateway_;
  ConnectionId id_;
};

}  // namespace usher::gateway
