// A network thread, and the sockets that it serves from their first byte to their last. All of it
// belongs to that thread, except that others post to `io`.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <unordered_set>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>

#include "web/dispatch/dispatcher.hpp"
#include "web/limits/open_connections.hpp"
#include "web/live/seat_feed.hpp"
#include "web/net/loop_wait.hpp"

namespace usher::web {

namespace asio = boost::asio;
// With the executor's own type, which is cheaper to compile and to run than the general one.
using HttpSocket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
using NetError = boost::system::error_code;
using SteadyClock = std::chrono::steady_clock;

class OpenSocket;
class SeatStreams;
struct NetThread;

// What a gateway's network threads share. It outlives them. Thread-safe, once they run.
struct NetShared {
  NetShared(const WebSettings& given, std::vector<IpRange> trusted, std::vector<HttpRoute> routes);

  const WebSettings& settings;
  const std::vector<IpRange> proxies;
  OpenConnections connections{settings.max_connections};
  RequestPlaces requests{settings.workers + settings.max_queued};
  UnsentBytes unsent;
  Dispatcher dispatcher;
  EngineThreads engine{settings};
  std::vector<NetThread*> threads;
  SeatFeed feed;
};

struct NetThread {
  explicit NetThread(NetShared& gateway);
  ~NetThread();

  // Serves on the calling thread, until there is nothing left to wait for.
  void run();

  NetShared& shared;
  asio::io_context io{1};
  FiberPool fibers{[this](std::function<void()> step) { asio::post(io, std::move(step)); }};
  LoopWait waits{io, shared.engine.name_lookups};
  SharedEngines engines{shared.engine, fibers};
  const std::unique_ptr<SeatStreams> streams;

  std::unordered_set<OpenSocket*> peers;
  // Those of them that have no place, and are being told so.
  std::size_t refused_peers = 0;
  // The peers, and the sockets that are on their way here. The accepting thread reads and adds to
  // it.
  std::atomic<std::size_t> sockets = 0;
  bool is_stopping = false;
};

// An open socket, listed in its thread for as long as it lives. The handlers of its reads and
// writes own it, so closing the socket ends it.
class OpenSocket {
 public:
  OpenSocket(NetThread& net, HttpSocket socket, OpenConnections::Place place)
      : net_(net), socket_(std::move(socket)), place_(std::move(place)) {
    net_.peers.insert(this);
    ++net_.sockets;
  }
  OpenSocket(const OpenSocket&) = delete;
  OpenSocket& operator=(const OpenSocket&) = delete;
  virtual ~OpenSocket() {
    net_.peers.erase(this);
    --net_.sockets;
  }

  // Called a few times a second, to keep deadlines and to notice that the gateway is stopping. That
  // costs less than setting a timer for each request.
  virtual void check(SteadyClock::time_point now) = 0;

 protected:
  void close() {
    NetError error;
    error = socket_.close(error);
  }

  NetThread& net_;
  HttpSocket socket_;
  OpenConnections::Place place_;
};

}  // namespace usher::web
