// One network thread's watchers of seat maps. Each event is written once, and every watcher of its
// showing sends those same bytes. For that thread only.
#pragma once

#include <atomic>
#include <cstddef>
#include <list>
#include <map>
#include <string>
#include <unordered_set>

#include "web/net/net_thread.hpp"

namespace usher::web {

// EventSource gives up for good after any status but 200. So it is told of a problem that will pass
// in a stream that ends at once. Other callers get the problem as it is.
HttpReply kept_retrying(const HttpRequest& request, HttpReply problem);

class SeatStreams {
 public:
  explicit SeatStreams(NetThread& net) : net_(net) {}

  // Takes over a socket that has joined the feed, and sends `head` and then the showing's events.
  void add(HttpSocket socket, OpenConnections::Place place, const std::string& showing,
           std::string head);
  void publish(const SeatEvents& events);
  // Has a watcher give up its connection, on this thread or another. False if there is none.
  bool make_room();

 private:
  class Watcher;

  void drop_newest();

  NetThread& net_;
  std::map<std::string, std::unordered_set<Watcher*>> watchers_;
  // Those that have not been dropped, the newest last.
  std::list<Watcher*> by_age_;
  // Their number, less the drops that have been promised. Other threads take from it.
  std::atomic<std::ptrdiff_t> droppable_ = 0;
};

}  // namespace usher::web
