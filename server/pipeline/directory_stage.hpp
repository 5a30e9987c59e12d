// The thread that waits for the directory of shards, so that the engine's never does.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "base/threads/ring.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::server {

// One call of a ShardDirectory, with its own copy of the arguments.
struct DirectoryCall {
  using Answer = std::variant<engine::Checked<void>, engine::Checked<std::vector<std::string>>,
                              engine::Checked<msg::ShardMap>>;

  // The method and the arguments, by which the same call is known again.
  std::vector<std::string> question;
  std::function<Answer(ShardDirectory&)> make;
  // Of the request that asks.
  std::uint16_t line = 0;
  Answer answer;
};

// Placed by the engine stage (0), made by the directory stage (1), collected by the first (2).
using DirectoryRing = Ring<DirectoryCall, 3>;

class DirectoryStage {
 public:
  // Both must outlive it. A single server has no replica, and places no calls.
  DirectoryStage(DirectoryRing& ring, Replica* replica) : calls_(ring, 1), replica_(replica) {}

  // Makes one call, if any waits. True if the engine stage should be woken.
  bool step() {
    if (calls_.available() == 0) return false;
    calls_[0].answer = calls_[0].make(replica_->directory);
    calls_.advance();
    return calls_.publish();
  }

 private:
  DirectoryRing::Cursor calls_;
  Replica* const replica_;
};

}  // namespace usher::server
