// A client's socket as a ByteStream, plain or in TLS. The gateway and pending Asio calls share each
// link, on the gateway's thread.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>

#include "base/tls.hpp"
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

// Until the client's first byte shows which it speaks, nothing can be written. One that speaks
// plain TCP is served as by a TcpLink, but only to be told that it must not.
class TlsLink final : public TcpLink {
 public:
  TlsLink(TcpSocket socket, Gateway& gateway, const TlsContext& context)
      : TcpLink(std::move(socket), gateway), tls_(context, socket_.native_handle()) {}

  void read(std::span<std::uint8_t> into) override {
    if (state_ == Handshake::peer_is_plain) return TcpLink::read(into);
    into_ = into;
    asio::post(socket_.get_executor(), then(&TlsLink::try_read));
  }

  std::size_t write(ByteView bytes) override {
    if (state_ == Handshake::peer_is_plain) return TcpLink::write(bytes);
    const bool withheld = withheld_;
    const Result<std::size_t> taken =
        state_ == Handshake::done ? tls_.write(bytes.subspan(withheld ? 1 : 0)) : 0;
    if (!taken) {
      asio::post(socket_.get_executor(), then(&TlsLink::break_off));
      return 0;
    }
    // The gateway must not believe that all is sent while the stream holds the last of it, so the
    // last byte is accounted for only once it has gone.
    std::size_t reported = *taken + (withheld ? 1 : 0);
    withheld_ = reported == bytes.size() && tls_.has_unsent();
    if (withheld_) --reported;
    owes_writable_ = reported < bytes.size();
    watch_unsent();
    return reported;
  }

  void end_writes() override {
    if (state_ != Handshake::done) return TcpLink::end_writes();
    tls_.end_writes();
    ending_ = true;
    // The gateway may close the link in the same breath.
    if (tls_.flush() && !tls_.has_unsent()) TcpLink::end_writes();
    watch_unsent();
  }

 private:
  using Handshake = TlsStream::Handshake;

  struct Continuation {
    void operator()(error_code error = {}) const {
      if (!link->socket_.is_open()) return;
      error ? link->break_off() : (*link.*step)();
    }
    std::shared_ptr<TlsLink> link;
    void (TlsLink::*step)();
  };

  Continuation then(void (TlsLink::*step)()) {
    return {std::static_pointer_cast<TlsLink>(shared_from_this()), step};
  }

  void break_off() { gateway_.on_broken(id_); }

  void try_read() {
    if (state_ == Handshake::pending) {
      const Result<Handshake> reached = tls_.handshake();
      if (!reached) return break_off();
      state_ = *reached;
      if (state_ != Handshake::pending) report_writable();
    }
    if (state_ == Handshake::peer_is_plain) {
      gateway_.on_plain_text(id_);
      return TcpLink::read(into_);
    }
    const auto count = state_ == Handshake::done ? tls_.read(into_) : std::optional<std::size_t>(0);
    if (!count) return break_off();
    watch_unsent();
    if (!*count) {
      gateway_.on_read_end(id_);
    } else if (**count > 0) {
      gateway_.on_read(id_, **count);
    } else {
      socket_.async_wait(TcpSocket::wait_read, then(&TlsLink::try_read));
    }
  }

  void watch_unsent() {
    if (!tls_.has_unsent() || std::exchange(watching_unsent_, true)) return;
    socket_.async_wait(TcpSocket::wait_write, then(&TlsLink::send_unsent));
  }

  void send_unsent() {
    watching_unsent_ = false;
    if (!tls_.flush()) return break_off();
    if (tls_.has_unsent()) return watch_unsent();
    if (ending_) TcpLink::end_writes();
    if (state_ == Handshake::done) report_writable();
  }

  void report_writable() {
    if (std::exchange(owes_writable_, false)) gateway_.on_writable(id_);
  }

  TlsStream tls_;
  Handshake state_ = Handshake::pending;
  std::span<std::uint8_t> into_;
  bool withheld_ = false;
  bool owes_writable_ = false;
  bool watching_unsent_ = false;
  bool ending_ = false;
};

}  // namespace usher::gateway
