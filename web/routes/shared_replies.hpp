// Replies that cost much more to make than to send: plans, maps and listings. One reader has such a
// reply made on a worker, and the others share it for as long as the engine shows that it holds.
// Thread-safe.
#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "web/route.hpp"
#include "web/tasks/fiber.hpp"

namespace usher::web {

// What one cheap request to the engine says about the data behind a reply.
struct ReplyStamp {
  // While this stays the same, so does the reply. Empty if there is no telling: a reply then serves
  // only those who asked before it was begun.
  std::string version;
};

class SharedReplies {
 public:
  // For a fiber, with a stamp that was read after its request arrived. The reply must depend on the
  // key alone, and not on who asks.
  HttpReply get(const std::string& key, const ReplyStamp& stamp, Call& call,
                const RouteHandler& make);

 private:
  using Time = std::chrono::steady_clock::time_point;

  struct Made {
    HttpReply reply;
    ReplyStamp stamp;
    Time begun_at;

    bool serves(const ReplyStamp& seen, Time asked_at) const;
  };
  struct Entry {
    std::optional<Made> made;
    std::size_t bytes = 0;
    Time used_at;
    bool is_being_made = false;
    std::vector<Fiber*> waiting;
  };

  // Gives the reply, or none once it is this caller's turn to make it.
  std::optional<HttpReply> await_turn(const std::string& key, const ReplyStamp& stamp,
                                      Duration patience);
  void publish(const std::string& key, const Made& made);

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace usher::web
