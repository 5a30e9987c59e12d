// The workloads are constants. A new one is a definition in this folder, a name here, and a place
// in the list of workload_named().
#pragma once

#include "bench/load.hpp"

namespace usher::bench {

extern const Workload kGrant, kSingle, kStampede, kConcert, kPurchase, kLaunch, kExpiry, kJoin,
    kQueue, kCrowd;

// How many showings it takes for every request to have free seats.
std::uint32_t a_pair_for_each_request(const Shape& shape);

// Sends the locks that `choose` begins in the log, which must outlive it.
template <class Choose>
class LockScript final : public Script {
 public:
  LockScript(ReplyLog& log, Choose choose) : log_(log), choose_(std::move(choose)) {}

  Task next() override { return choose_(); }
  bool answered(const Task& task, msg::ReplyView reply, bool resent) override {
    return log_.note(task, reply, resent);
  }

 private:
  ReplyLog& log_;
  Choose choose_;
};

}  // namespace usher::bench
