// Listening, and the threads: one for all sockets, the workers, and the seat feed's.

#include "web/web_server.hpp"

#include <atomic>
#include <thread>
#include <utility>

#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>

#include "web/net/connection.hpp"
#include "web/net/streams.hpp"
#include "web/routes/routes.hpp"
#include "web/settings.hpp"

namespace usher::web {
namespace {

using Tcp = asio::ip::tcp;
using HttpAcceptor = asio::basic_socket_acceptor<Tcp, asio::io_context::executor_type>;

constexpr Duration kCheckTime{250};

Ip ip_of(const asio::ip::address& address) {
  return (address.is_v6() ? address.to_v6() : make_address_v6(asio::ip::v4_mapped, address.to_v4()))
      .to_bytes();
}

class RunningWebServer final : public WebServer {
 public:
  explicit RunningWebServer(WebSettings settings) : settings_(std::move(settings)) {}

  ~RunningWebServer() override {
    if (!thread_.joinable()) return;
    is_stopping_ = true;
    net_->workers.finish();
    thread_.join();
  }

  Result<void> start(std::vector<HttpRoute> extra) {
    std::vector<IpRange> proxies;
    for (const std::string& text : settings_.trusted_proxies) {
      const Result<IpRange> range = parse_ip_range(text);
      if (!range) return Error{"--trusted-proxy: " + range.error().message};
      proxies.push_back(*range);
    }
    USHER_TRY_LET(ip, listen());
    USHER_TRY_LET(warnings, prepare_settings(settings_, is_loopback(ip)));
    warnings_ = std::move(warnings);
    USHER_TRY_LET(routes, all_routes(settings_, std::move(extra)));

    streams_ = std::make_unique<SeatStreams>(io_, settings_.engine);
    // NOLINTNEXTLINE(modernize-make-unique): it would have to move the members into place.
    net_.reset(new NetContext{io_, settings_, std::move(proxies),
                              Dispatcher(settings_, std::move(routes)),
                              WorkerPool(settings_.workers, settings_.max_queued), *streams_});
    check_peers();
    thread_ = std::thread([this] { io_.run(); });
    return {};
  }

  const client::Address& address() const override { return settings_.listen; }
  const std::vector<std::string>& warnings() const override { return warnings_; }

 private:
  Result<Ip> listen() {
    client::Address& address = settings_.listen;
    try {
      const Tcp::endpoint endpoint =
          *Tcp::resolver(io_).resolve(address.host, std::to_string(address.port)).begin();
      acceptor_ = HttpAcceptor(io_, endpoint);
      address.port = acceptor_.local_endpoint().port();
      return ip_of(endpoint.address());
    } catch (const boost::system::system_error& failure) {
      return Error{fmt::format("cannot listen on {}: {}; choose another with --listen",
                               to_string(address), failure.code().message())};
    }
  }

  // After an error, such as a lack of descriptors, it rests until the next check.
  void accept() {
    is_accepting_ = true;
    acceptor_.async_accept(peer_, [this](NetError error, HttpSocket socket) {
      is_accepting_ = false;
      if (error || net_->is_stopping) return;
      error = socket.set_option(Tcp::no_delay(true), error);
      serve_connection(*net_, std::move(socket), ip_of(peer_.address()));
      accept();
    });
  }

  // When it stops setting its timer and the last peer has gone, the thread runs out of work.
  void check_peers() {
    net_->is_stopping = is_stopping_;
    if (net_->is_stopping) {
      NetError error;
      error = acceptor_.close(error);
      if (net_->peers.empty()) return;
    } else if (!is_accepting_) {
      accept();
    }
    const auto now = SteadyClock::now();
    for (OpenSocket* peer : net_->peers) peer->check(now);
    timer_.expires_after(kCheckTime);
    timer_.async_wait([this](NetError) { check_peers(); });
  }

  WebSettings settings_;
  std::vector<std::string> warnings_;
  asio::io_context io_{1};
  HttpAcceptor acceptor_{io_};
  Tcp::endpoint peer_;
  bool is_accepting_ = false;
  asio::steady_timer timer_{io_};
  std::unique_ptr<SeatStreams> streams_;
  std::unique_ptr<NetContext> net_;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<WebServer>> WebServer::start(WebSettings settings,
                                                    std::vector<HttpRoute> extra) {
  auto gateway = std::make_unique<RunningWebServer>(std::move(settings));
  USHER_TRY(gateway->start(std::move(extra)));
  return std::unique_ptr<WebServer>(std::move(gateway));
}

}  // namespace usher::web
