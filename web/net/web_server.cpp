// Listening, and the threads: the first network thread accepts, and deals sockets to them all.

#include "web/web_server.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <optional>
#include <thread>
#include <utility>

#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>
#include <netinet/tcp.h>

#include "web/net/connection.hpp"
#include "web/net/streams.hpp"
#include "web/routes/routes.hpp"
#include "web/settings.hpp"

namespace usher::web {
namespace {

using Tcp = asio::ip::tcp;
using HttpAcceptor = asio::basic_socket_acceptor<Tcp, asio::io_context::executor_type>;

constexpr Duration kCheckTime{250};
constexpr int kMostAcceptedAtOnce = 64;
// Left alone, the kernel would keep megabytes of a large reply for each reader that is slow.
constexpr int kMostUnsentInKernel = 128 << 10;

Ip ip_of(const asio::ip::address& address) {
  return (address.is_v6() ? address.to_v6() : make_address_v6(asio::ip::v4_mapped, address.to_v4()))
      .to_bytes();
}

class RunningWebServer final : public WebServer {
 public:
  explicit RunningWebServer(WebSettings settings) : settings_(std::move(settings)) {}

  ~RunningWebServer() override {
    if (!shared_) return;
    is_stopping_ = true;
    for (Loop& loop : loops_) loop.thread.join();
    // All of these post to the network threads.
    shared_->feed.stop();
    shared_->engine.finish();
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

    shared_ = std::make_unique<NetShared>(settings_, std::move(proxies), std::move(routes));
    while (loops_.size() < settings_.threads) loops_.emplace_back(*shared_);
    const Tcp protocol = listener_.local_endpoint().protocol();
    acceptor_.emplace(loops_.front().net.io, protocol, listener_.release()).non_blocking(true);
    for (Loop& loop : loops_) {
      asio::post(loop.net.io, [this, &loop] { check_peers(loop); });
      loop.thread = std::thread([&loop] { loop.net.run(); });
    }
    return {};
  }

  const client::Address& address() const override { return settings_.listen; }
  const std::vector<std::string>& warnings() const override { return warnings_; }

 private:
  struct Loop {
    explicit Loop(NetShared& shared) : net(shared) {}

    NetThread net;
    asio::steady_timer timer{net.io};
    std::thread thread;
  };

  Result<Ip> listen() {
    client::Address& address = settings_.listen;
    try {
      const Tcp::endpoint endpoint =
          *Tcp::resolver(setup_io_).resolve(address.host, std::to_string(address.port)).begin();
      listener_ = HttpAcceptor(setup_io_, endpoint);
      // Accepted sockets inherit both.
      listener_.set_option(Tcp::no_delay(true));
      ::setsockopt(listener_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsentInKernel,
                   sizeof kMostUnsentInKernel);
      address.port = listener_.local_endpoint().port();
      return ip_of(endpoint.address());
    } catch (const boost::system::system_error& failure) {
      return Error{fmt::format("cannot listen on {}: {}; choose another with --listen",
                               to_string(address), failure.code().message())};
    }
  }

  // After an error, such as a lack of descriptors, it rests until the next check.
  void accept(HttpAcceptor& acceptor) {
    is_accepting_ = true;
    acceptor.async_wait(HttpAcceptor::wait_read, [this, &acceptor](NetError error) {
      is_accepting_ = false;
      for (int taken = 0; !error && taken < kMostAcceptedAtOnce; ++taken)
        error = accept_one(acceptor);
      if (!error || error == asio::error::would_block || error == asio::error::connection_aborted) {
        accept(acceptor);
      }
    });
  }

  // A connection has one request at a time, so it takes dozens to keep a thread busy. Spread more
  // thinly, they would only make smaller batches for the engine, and more threads to wake.
  NetThread& next_thread() {
    constexpr std::size_t kSocketsToFillAThread = 64;
    const std::size_t enough =
        std::min(kSocketsToFillAThread, settings_.max_connections / loops_.size());
    for (Loop& loop : loops_) {
      if (loop.net.sockets < enough) return loop.net;
    }
    return loops_[accepted_ % loops_.size()].net;
  }

  NetError accept_one(HttpAcceptor& acceptor) {
    NetThread& net = next_thread();
    HttpSocket socket(net.io);
    Tcp::endpoint peer;
    NetError error;
    error = acceptor.accept(socket, peer, error);
    if (error) return error;
    ++accepted_;
    const Ip ip = ip_of(peer.address());
    OpenConnections::Place place = shared_->connections.add(
        ip, is_within(ip, shared_->proxies) ? SIZE_MAX : settings_.max_connections_per_address);
    if (place && shared_->connections.is_over_limit() && !loops_.front().net.streams->make_room()) {
      place = nullptr;
    }
    ++net.sockets;
    asio::post(net.io, [&net, socket = std::move(socket), place = std::move(place), ip]() mutable {
      serve_connection(net, std::move(socket), std::move(place), ip);
      --net.sockets;
    });
    return {};
  }

  // When it stops setting its timer and the last peer has gone, the thread runs out of work.
  void check_peers(Loop& loop) {
    NetThread& net = loop.net;
    net.is_stopping = is_stopping_;
    if (&loop == &loops_.front() && acceptor_) {
      NetError error;
      if (net.is_stopping) {
        error = acceptor_->close(error);
      } else if (!is_accepting_) {
        accept(*acceptor_);
      }
    }
    if (net.is_stopping && net.peers.empty()) return;
    const auto now = SteadyClock::now();
    for (OpenSocket* peer : net.peers) peer->check(now);
    net.engines.shed_stalled();
    net.fibers.trim();
    loop.timer.expires_after(kCheckTime);
    loop.timer.async_wait([this, &loop](NetError) { check_peers(loop); });
  }

  WebSettings settings_;
  std::vector<std::string> warnings_;
  // Where it listens decides which settings are safe, so it does that before there are threads.
  asio::io_context setup_io_{1};
  HttpAcceptor listener_{setup_io_};
  std::unique_ptr<NetShared> shared_;
  std::deque<Loop> loops_;
  std::atomic<bool> is_stopping_ = false;

  // For the first network thread.
  std::optional<HttpAcceptor> acceptor_;
  bool is_accepting_ = false;
  std::size_t accepted_ = 0;
};

}  // namespace

Result<std::unique_ptr<WebServer>> WebServer::start(WebSettings settings,
                                                    std::vector<HttpRoute> extra) {
  auto gateway = std::make_unique<RunningWebServer>(std::move(settings));
  USHER_TRY(gateway->start(std::move(extra)));
  return std::unique_ptr<WebServer>(std::move(gateway));
}

}  // namespace usher::web
