// What the connections of one gateway share. All of it belongs to the network thread, except that
// workers use the dispatcher and the rates, and post to `io`.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <unordered_set>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "web/auth/ip.hpp"
#include "web/auth/rate_limiter.hpp"
#include "web/dispatch/dispatcher.hpp"
#include "web/dispatch/worker_pool.hpp"
#include "web/pages.hpp"

namespace usher::web {

namespace asio = boost::asio;
// With the executor's own type, which is cheaper to compile and to run than the general one.
using HttpSocket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using NetError = boost::system::error_code;
using SteadyClock = std::chrono::steady_clock;

class OpenSocket;
class Streams;

struct Site {
  asio::io_context& io;
  const WebSettings& settings;
  std::vector<IpRange> proxies;
  RouteTable router;
  Pages pages;
  Dispatcher dispatcher;
  RateLimiter rates;
  // Apart, so that browsing from the same address, such as a proxy's, holds up no payment.
  RateLimiter callback_rates;
  WorkerPool workers;
  Streams& streams;

  std::unordered_set<OpenSocket*> peers;
  // By subscriber_of().
  std::map<Ip, std::size_t> peer_counts;
  bool is_stopping = false;
};

// An open socket, counted in the site for as long as it lives. The handlers of its reads and
// writes own it, so closing the socket ends it.
class OpenSocket {
 public:
  OpenSocket(Site& site, HttpSocket socket, const Ip& ip)
      : site_(site), socket_(std::move(socket)), ip_(ip) {
    site_.peers.insert(this);
    ++site_.peer_counts[subscriber_of(ip_)];
  }
  OpenSocket(const OpenSocket&) = delete;
  OpenSocket& operator=(const OpenSocket&) = delete;
  virtual ~OpenSocket() {
    site_.peers.erase(this);
    const auto count = site_.peer_counts.find(subscriber_of(ip_));
    if (--count->second == 0) site_.peer_counts.erase(count);
  }

  // Called a few times a second, to keep deadlines and to notice that the site is stopping. That
  // costs less than setting a timer for each request.
  virtual void check(SteadyClock::time_point now) = 0;

 protected:
  void close() {
    NetError error;
    error = socket_.close(error);
  }

  Site& site_;
  HttpSocket socket_;
  Ip ip_;
};

}  // namespace usher::web
