#pragma once

#include <cstdint>
#include <vector>

#include "bench/audits/violations.hpp"
#include "bench/driver.hpp"
#include "bench/ledger.hpp"
#include "bench/workloads.hpp"

namespace usher::bench {

// Says what is wrong with a shape, in the words of the command line.
Result<void> check_shape(const Workload& workload, const Shape& shape);

// One run of a workload against a server: call set_up, run and audit in turn. It makes its own
// plan and showings under new names, touches nothing else, and leaves them there.
class Load {
 public:
  // The shape must have passed check_shape.
  Load(client::Options server, const Workload& workload, const Shape& shape);
  Load(const Load&) = delete;
  Load& operator=(const Load&) = delete;

  Result<void, client::Failure> set_up();
  // The timed part.
  Result<Tally, client::Failure> run(const Observer& observer = {});
  Result<Violations, client::Failure> audit(const Observer& observer = {});

  const ReplyLog& ledger() const { return ledger_; }

 private:
  // Sends the tasks in order, fails at any refusal, and returns the last reply.
  Result<msg::Reply, client::Failure> perform(std::vector<Task> tasks);
  Result<Instant, client::Failure> server_time();

  client::Options server_;
  const Workload& workload_;
  Shape shape_;
  Sale sale_;
  ReplyLog ledger_{sale_};
  Violations found_by_phases_;
  // A server that has answered once may be restarting. Before that, the address is likely wrong.
  bool server_seen_ = false;
};

double per_second(const Tally& tally);
// Of the requests in any one second, the least share that changed state.
double lowest_changing_share(const Tally& tally);
// Every request was answered, none as `busy` or over kMaxLateness late, at 98% of the rate or more.
bool rate_held(const Tally& tally, const Pace& pace);

}  // namespace usher::bench
