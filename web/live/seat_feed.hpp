// Follows the seats of the showings that someone is watching, and writes each change once as a
// Server-Sent Event. One thread and one connection serve all the showings of a shard, so a shard
// that is down holds up no other. Thread-safe.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "client/cpp/watched_map.hpp"
#include "web/message.hpp"

namespace usher::web {

// A map in the compact form that suits a stadium: the counts, and the states in base64.
json::object packed_map_json(client::Client& client, const msg::SeatMap& map);

// The event that ends a stream.
SharedText problem_event(const HttpReply& problem);

// One round's events for the watchers of a showing.
struct SeatEvents {
  std::string showing;
  // For those who have had all the events before. Null if nothing changed.
  SharedText change;
  // For those who have had none. Null unless someone has joined.
  SharedText whole;
  // Both hold a problem, after which the watchers should be sent away.
  bool is_last = false;
};

class SeatFeed {
 public:
  // As many as the engine lets one connection wait for.
  static constexpr std::size_t kMostShowings = 1024;

  // `publish` is called on the feed's threads.
  SeatFeed(client::Options engine, std::function<void(SeatEvents)> publish);

  // Follows the showing, and puts its whole map in events that are yet to be published. False
  // if too many others are being followed. After true, `leave`.
  bool join(const std::string& showing);
  void leave(const std::string& showing);
  // No more is published once this returns. Nobody may join meanwhile or after.
  void stop();

 private:
  struct Interest {
    std::size_t shard = 0;
    std::size_t watchers = 0;
    bool wants_whole = false;
  };
  // By showing.
  using Wanted = std::map<std::string, Interest>;
  using Maps = std::map<std::string, client::WatchedMap>;

  void follow(std::size_t shard, const std::stop_token& stop);
  void read_round(client::Client& client, const Wanted& wanted, Maps& maps) const;

  const client::Options engine_;
  const std::function<void(SeatEvents)> publish_;

  std::mutex mutex_;
  std::condition_variable_any wake_;
  Wanted wanted_;
  // By shard, each started when it is first needed.
  std::map<std::size_t, std::jthread> threads_;
};

}  // namespace usher::web
