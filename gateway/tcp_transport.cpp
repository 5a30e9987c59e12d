// This file and tcp_link.hpp are all of the gateway that knows Asio.
#include "gateway/tcp_transport.hpp"

#include <optional>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>

#include "base/threads/doorbell.hpp"
#include "gateway/gateway.hpp"
#include "gateway/tcp_link.hpp"

namespace usher::gateway {
namespace {

using TcpAcceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;

// Throws what Asio throws.
tcp::endpoint resolve(asio::io_context& io, const std::string& host, std::uint16_t port) {
  const auto found =
      tcp::resolver(io).resolve(host, std::to_string(port), tcp::resolver::numeric_service);
  // "localhost" may be both. Clients try every address of a name, but people type 127.0.0.1.
  tcp::endpoint chosen = *found.begin();
  for (const auto& entry : found) {
    if (!chosen.address().is_v4() && entry.endpoint().address().is_v4()) chosen = entry;
  }
  return chosen;
}

class AsioTransport final : public TcpTransport {
 public:
  // Throws what Asio throws.
  AsioTransport(const std::string& host, std::uint16_t port) {
    acceptor_ = TcpAcceptor(io_, resolve(io_, host, port), /*reuse_addr=*/true);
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

  void post(std::function<void()> task) override { asio::post(io_, std::move(task)); }

  void use_tls(const TlsContext& context) override { tls_ = context; }

  void stop_accepting() override {
    error_code ignored;
    acceptor_.close(ignored);  // NOLINT(bugprone-unused-return-value)
  }

 private:
  void accept() {
    accepting_ = true;
    acceptor_.async_accept([this](error_code error, TcpSocket socket) {
      accepting_ = false;
      // Most likely there are no descriptors left. Trying again at once would spin, so the next
      // tick does.
      if (error) return;
      if (tls_) {
        std::make_shared<TlsLink>(std::move(socket), *gateway_, *tls_)->open();
      } else {
        std::make_shared<TcpLink>(std::move(socket), *gateway_)->open();
      }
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
  TcpAcceptor acceptor_{io_};
  asio::steady_timer timer_{io_};
  tcp::endpoint bound_;
  std::optional<TlsContext> tls_;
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

Error cannot_listen(const std::string& host, std::uint16_t port, const error_code& error) {
  return {fmt::format("cannot listen at {}:{}: {}; {}", host, port, error.message(),
                      listen_advice(error))};
}

}  // namespace

Result<std::unique_ptr<TcpTransport>> TcpTransport::listen(const std::string& host,
                                                           std::uint16_t port) {
  try {
    return std::unique_ptr<TcpTransport>(std::make_unique<AsioTransport>(host, port));
  } catch (const boost::system::system_error& error) {
    return cannot_listen(host, port, error.code());
  }
}

Result<bool> TcpTransport::is_loopback(const std::string& host, std::uint16_t port) {
  try {
    asio::io_context io;
    return resolve(io, host, port).address().is_loopback();
  } catch (const boost::system::system_error& error) {
    return cannot_listen(host, port, error.code());
  }
}

}  // namespace usher::gateway
