// A gateway's open sockets. All of this belongs to the network thread, except that workers use the
// dispatcher and post to `io`.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <unordered_set>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "web/dispatch/dispatcher.hpp"
#include "web/dispatch/worker_pool.hpp"

namespace usher::web {

namespace asio = boost::asio;
// With the executor's own type, which is cheaper to compile and to run than the general one.
using HttpSocket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using NetError = boost::system::error_code;
using SteadyClock = std::chrono::steady_clock;

class OpenSocket;
class SeatStreams;

// What the connections of one gateway share. It outlives them all.
struct NetContext {
  asio::io_context& io;
  const WebSettings& settings;
  std::vector<IpRange> proxies;
  Dispatcher dispatcher;
  WorkerPool workers;
  SeatStreams& streams;

  std::unordered_set<OpenSocket*> peers;
  // By subscriber_of().
  std::map<Ip, std::size_t> peer_counts;
  bool is_stopping = false;
};

// An open socket, counted in the context for as long as it lives. The handlers of its reads and
// writes own it, so closing the socket ends it.
class OpenSocket {
 public:
  OpenSocket(NetContext& net, HttpSocket socket, const Ip& ip)
      : net_(net), socket_(std::move(socket)), ip_(ip) {
    net_.peers.insert(this);
    ++net_.peer_counts[subscriber_of(ip_)];
  }
  OpenSocket(const OpenSocket&) = delete;
  OpenSocket& operator=(const OpenSocket&) = delete;
  virtual ~OpenSocket() {
    net_.peers.erase(this);
    const auto count = net_.peer_counts.find(subscriber_of(ip_));
    if (--count->second == 0) net_.peer_counts.erase(count);
  }

  // Called a few times a second, to keep deadlines and to notice that the gateway is stopping. That
  // costs less than setting a timer for each request.
  virtual void check(SteadyClock::time_point now) = 0;

 protected:
  void close() {
    NetError error;
    error = socket_.close(error);
  }

  NetContext& net_;
  HttpSocket socket_;
  Ip ip_;
};

// Serves a new socket's requests one at a time, or turns it away if there are too many.
void serve_connection(NetContext& net, HttpSocket socket, const Ip& ip);

}  // namespace usher::web
