// The watchers of seat maps. Each event is written once, and every watcher of its showing sends
// those same bytes. For the network thread only.
#pragma once

#include <map>
#include <string>
#include <unordered_set>

#include "web/live/seat_feed.hpp"
#include "web/net/connection.hpp"

namespace usher::web {

class SeatStreams {
 public:
  SeatStreams(asio::io_context& io, const client::Options& engine);

  // False if too many other showings are being watched.
  bool has_room_for(const std::string& showing) const;
  // Takes the socket over, and sends `head` and then the showing's events.
  void add(NetContext& net, HttpSocket socket, const Ip& ip, const std::string& showing,
           std::string head);

 private:
  class Watcher;

  void publish(const SeatEvents& events);
  void remove(const std::string& showing, Watcher* watcher);

  std::map<std::string, std::unordered_set<Watcher*>> watchers_;
  SeatFeed feed_;
};

}  // namespace usher::web
