// The only file of the gateway that knows Asio.
#include "gateway/tcp_transport.hpp"

#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>

#include "base/doorbell.hpp"
#include "gateway/gateway.hpp"

namespace usher::gateway {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
// Naming the executor saves a type-erased call for each completion.
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;
using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;

class TcpLink final : public Link, public std::enable_shared_from_this<TcpLink> {
 public:
  TcpLink(Socket socket, Gateway& gateway) : socket_(std::move(socket)), gateway_(gateway) {}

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
      socket_.async_wait(Socket::wait_write, [self = shared_from_this()](error_code failure) {
        self->finish_wait(failure);
      });
    }
    return written;
  }

  // If either of these fails, the connection is gone already.
  void end_writes() override {
    error_code ignored;
    socket_.shutdown(Socket::shutdown_send, ignored);  // NOLINT(bugprone-unused-return-value)
  }
  void close() override {
    error_code ignored;
    socket_.close(ignored);  // NOLINT(bugprone-unused-return-value)
  }

 private:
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

  Socket socket_;
  Gateway& gateway_;
  ConnectionId id_;
};

class AsioTransport final : public TcpTransport {
 public:
  // Throws what Asio throws.
  AsioTransport(const std::string& host, std::uint16_t port) {
    const auto found =
        tcp::resolver(io_).resolve(host, std::to_string(port), tcp::resolver::numeric_service);
    // "localhost" may be both. Clients try every address of a name, but people type 127.0.0.1.
    tcp::endpoint chosen = *found.begin();
    for (const auto& entry : found) {
      if (!chosen.address().is_v4() && entry.endpoint().address().is_v4()) chosen = entry;
    }
    acceptor_ = Acceptor(io_, chosen, /*reuse_addr=*/true);
    bound_ = acceptor_.local_endpoint();
  }

  std::string address() const override {
    const std::string host = bound_.address().to_string();
    return fmt::format("{}:{}", bound_.address().is_v6() ? '[' + host + ']' : host, port());
  }
  std::uint16_t port() const override { return bound_.port(); }
  bool is_loopback() const override { return bound_.address().is_loopback(); }

  void attach(Gateway& gateway) override {
    gateway_ = &gateway;
    accept();
    tick();
  }

  void poll(bool may_sleep) override {
    if (may_sleep && bell_.begin_sleep()) io_.run_one();
    // The caller looks for work after this, so it sees whatever any ring so far announced.
    bell_.end_sleep();
    io_.poll();
  }

  void wake() override {
    if (bell_.mark_rung()) asio::post(io_, [] {});
  }

  void stop_accepting() override {
    error_code ignored;
    acceptor_.close(ignored);  // NOLINT(bugprone-unused-return-value)
  }

 private:
  void accept() {
    accepting_ = true;
    acceptor_.async_accept([this](error_code error, Socket socket) {
      accepting_ = false;
      // Most likely there are no descriptors left. Trying again at once would spin, so the next
      // tick does.
      if (error) return;
      std::make_shared<TcpLink>(std::move(socket), *gateway_)->open();
      if (acceptor_.is_open()) accept();
    });
  }

  void tick() {
    timer_.expires_after(Gateway::kCheckInterval);
    timer_.async_wait([this](error_code error) {
      if (error) return;
      gateway_->check_deadlines();
      if (!accepting_ && acceptor_.is_open()) accept();
      tick();
    });
  }

  Doorbell bell_;
  asio::io_context io_{1};
  Acceptor acceptor_{io_};
  asio::steady_timer timer_{io_};
  tcp::endpoint bound_;
  Gateway* gateway_ = nullptr;
  bool accepting_ = false;
};

const char* listen_advice(const error_code& error) {
  if (error == asio::error::address_in_use) {
    return "stop the program that has the port, or name another with --listen";
  }
  if (error == asio::error::access_denied) return "name a port above 1023 with --listen";
  return "give --listen an address of this machine, such as 127.0.0.1:7400";
}

}  // namespace

Result<std::unique_ptr<TcpTransport>> TcpTransport::listen(const std::string& host,
                                                           std::uint16_t port) {
  try {
    return std::unique_ptr<TcpTransport>(std::make_unique<AsioTransport>(host, port));
  } catch (const boost::system::system_error& error) {
    return Error{fmt::format("cannot listen at {}:{}: {}; {}", host, port, error.code().message(),
                             listen_advice(error.code()))};
  }
}

}  // namespace usher::gateway
