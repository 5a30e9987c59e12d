// A workload, and one run of it. All of it belongs to the thread that runs it.
#pragma once

#include <memory>

#include <boost/json/object.hpp>

#include "bench/audits/audits.hpp"
#include "bench/driver.hpp"
#include "bench/reply_log.hpp"

namespace usher::bench {

// The people who come through `usher web`, and the way there.
struct CrowdShape {
  client::Address web{"127.0.0.1", 7480};
  // That of the gateway, to sign buyers' tokens with.
  std::string jwt_secret;
  std::uint64_t watchers = 6000;
  // In the queue at any time.
  std::uint64_t waiting = 6000;
  // Of the sale, which opens when all have arrived.
  Duration duration = std::chrono::seconds(10);
};

// The size of a run.
struct Shape {
  Pace pace;
  // In each showing. Even.
  std::uint64_t seats = 100'000;
  // Picks seats, buyers and the order of the mix.
  std::uint64_t seed = 1;
  // Of the simulated buyers.
  std::uint64_t scripts_percent = 5;
  // The showings' policy; the defaults if empty.
  std::string preset;
  CrowdShape crowd;
};

// What a workload finds beside the usual tally. The lines are for people: a label and a value each.
struct Findings {
  using Lines = std::vector<std::pair<std::string, std::string>>;

  boost::json::object fields;
  // The report has these before and after the usual figures.
  Lines first_lines;
  Lines last_lines;
  Violations violations;
};

class Load;

struct Workload {
  std::string_view name;
  // What a user gets who names nothing else.
  Pace pace;
  // The share of its requests that are locks, which sizes the log. With 0, its phases make the
  // whole audit.
  double lock_share;
  std::uint32_t (*showings)(const Shape& shape);
  // The script notes all that it does in the log, which must outlive it.
  std::unique_ptr<Script> (*script)(const Shape& shape, ReplyLog& log);
  // In place of a script, for a workload that has several phases.
  Result<Tally, client::Failure> (*phases)(Load& load, const Observer& observer) = nullptr;
  // Its showings have the concert policy, and each lock is by a new buyer with a new device.
  bool is_concert = false;
  // What it asks of a shape, beyond what all do.
  Result<void> (*check)(const Shape& shape) = nullptr;
};

Result<const Workload*> workload_named(std::string_view name);

// Says what is wrong with a shape, in the words of the command line.
Result<void> check_shape(const Workload& workload, const Shape& shape);
Result<void> check_range(std::string_view what, std::uint64_t value, std::uint64_t least,
                         std::uint64_t most);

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

  // For a workload's phases.
  Result<Tally, client::Failure> drive(Script& script, const Pace& pace,
                                       const Observer& observer = {}) {
    return bench::drive(server_, sale_, script, pace, observer);
  }
  const client::Options& server() const { return server_; }
  const Shape& shape() const { return shape_; }
  ReplyLog& log() { return log_; }
  Findings& findings() { return findings_; }

 private:
  // Sends the tasks in order, fails at any refusal, and returns the server's time if one asked.
  Result<Instant, client::Failure> perform(std::vector<Task> tasks);
  Result<Instant, client::Failure> server_time() { return perform({{Action::get_status}}); }

  client::Options server_;
  const Workload& workload_;
  Shape shape_;
  Sale sale_;
  ReplyLog log_{sale_};
  Findings findings_;
  // A server that has answered once may be restarting. Before that, the address is likely wrong.
  bool server_seen_ = false;
};

double per_second(const Tally& tally);
// Of the requests in any one second, the least share that changed state.
double lowest_changing_share(const Tally& tally);
// Every request was answered, none as `busy` or over kMaxLateness late, at 98% of the rate or more.
bool rate_held(const Tally& tally, const Pace& pace);

}  // namespace usher::bench
