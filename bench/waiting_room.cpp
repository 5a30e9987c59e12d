#include "bench/waiting_room.hpp"

#include <algorithm>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "bench/audits/crowd_audit.hpp"
#include "bench/audits/join_audit.hpp"
#include "bench/crowd.hpp"
#include "client/cpp/client.hpp"

namespace usher::bench {
namespace {

using client::Failure;

// The server measures its memory four times a second.
constexpr Duration kMemorySampleTime{600};
// Two seconds, with the opening after a quarter of them.
constexpr Pace kTrickle{.requests = 10'000, .rate = 5000, .connections = 4, .in_flight = 512};
constexpr Duration kOpensIn{500};

// Runs the sale of one showing.
class Promoter {
 public:
  Promoter(const client::Options& server, std::string showing)
      : client_(server), showing_(std::move(showing)) {}

  // Gives it a waiting room, and puts its sale off.
  Result<void, Failure> announce(std::uint64_t admit_per_second, msg::UpdateShowing change = {}) {
    change.settings.push_back({"admit_per_second", std::to_string(admit_per_second)});
    return open_in(std::chrono::days(1), std::move(change));
  }

  Result<void, Failure> open_in(Duration wait, msg::UpdateShowing change = {}) {
    const auto status = ask(msg::GetStatus{});
    USHER_TRY(status);
    change.showing = showing_;
    change.opens_at = status->now_at + wait.count();
    USHER_TRY(ask(std::move(change)));
    return {};
  }

  Result<std::uint64_t, Failure> resident_bytes() {
    std::this_thread::sleep_for(kMemorySampleTime);
    const auto status = ask(msg::GetStatus{});
    USHER_TRY(status);
    return status->resident_bytes;
  }

  template <class Op>
  Result<typename Op::Answer, Failure> ask(Op operation) {
    return client_.call(std::move(operation));
  }

 private:
  client::Client client_;
  std::string showing_;
};

class JoinScript final : public Script {
 public:
  explicit JoinScript(std::uint64_t buyers) : joined_(buyers) {}

  Task next() override { return {Action::join_queue, next_buyer_++}; }
  bool answered(const Task& task, const msg::Reply& reply, bool) override {
    return joined_[task.order] = reply.status == msg::Status::ok;
  }

  const std::vector<bool>& joined() const { return joined_; }

 private:
  std::vector<bool> joined_;
  OrderNumber next_buyer_ = 0;
};

// Short locks, round and round the seats of the second showing.
class TrickleScript final : public Script {
 public:
  explicit TrickleScript(ReplyLog& ledger) : ledger_(ledger) {}

  Task next() override {
    const Pair pairs = ledger_.sale().pairs_per_showing();
    return ledger_.begin_lock(Action::short_lock,
                              pairs + static_cast<Pair>(ledger_.entries().size() % pairs));
  }
  bool answered(const Task& task, const msg::Reply& reply, bool resent) override {
    return ledger_.note(task, reply, resent);
  }

 private:
  ReplyLog& ledger_;
};

Result<JoinFigures::Latency, Failure> time_trickle(const client::Options& server, Sale& sale,
                                                   ReplyLog& ledger) {
  ledger.prepare(kTrickle.requests);
  TrickleScript trickle(ledger);
  const auto tally = drive(server, sale, trickle, kTrickle, {});
  USHER_TRY(tally);
  const Histogram& latency = tally->latency;
  return JoinFigures::Latency{latency.percentile_ms(0.5), latency.percentile_ms(0.99),
                              latency.max_ms()};
}

}  // namespace

Result<Tally, Failure> run_join(const client::Options& server, Sale& sale, ReplyLog& ledger,
                                const Shape& shape, const Observer& observer) {
  const std::string& showing = sale.showings().front();
  Promoter promoter(server, showing);
  USHER_TRY(promoter.announce(std::max<std::uint64_t>(1, shape.pace.requests / 100)));
  const auto empty = promoter.resident_bytes();
  USHER_TRY(empty);
  JoinScript joins(shape.pace.requests);
  auto tally = drive(server, sale, joins, shape.pace, observer);
  USHER_TRY(tally);
  const auto full = promoter.resident_bytes();
  USHER_TRY(full);

  const auto before = time_trickle(server, sale, ledger);
  USHER_TRY(before);
  USHER_TRY(promoter.open_in(kOpensIn));
  const auto across = time_trickle(server, sale, ledger);
  USHER_TRY(across);

  // A paused sale admits nobody, so the line stands still for the audit.
  USHER_TRY(promoter.ask(msg::UpdateShowing{.showing = showing, .paused = true}));
  const auto queue = promoter.ask(msg::GetQueue{showing});
  USHER_TRY(queue);
  JoinAudit audit(joins.joined(), *queue, tally->violations);
  for (const std::uint64_t requests : {audit.looks(), audit.second_joins()}) {
    USHER_TRY(
        drive(server, sale, audit, {.requests = requests, .connections = 4, .in_flight = 256}, {}));
  }
  audit.finish();

  const double growth = static_cast<double>(*full) - static_cast<double>(*empty);
  tally->join = {.resident_bytes = *full,
                 .bytes_per_buyer = growth / std::max(static_cast<double>(tally->granted), 1.0),
                 .before_opening = *before,
                 .across_opening = *across,
                 .admitted = queue->admitted};
  return tally;
}

Result<Tally, Failure> run_queue(const client::Options& server, Sale& sale, ReplyLog&,
                                 const Shape& shape, const Observer& observer) {
  const std::string& showing = sale.showings().front();
  const auto scripts = static_cast<std::uint32_t>((shape.seats * shape.scripts_percent + 99) / 100);
  Crowd crowd({.showing = showing,
               .run = SystemRandom().next(),
               .seed = shape.seed,
               .honest = static_cast<std::uint32_t>(shape.seats) - scripts,
               .scripts = scripts});
  const std::uint64_t accounts = crowd.counts().honest.accounts + crowd.counts().scripts.accounts;
  Promoter promoter(server, showing);
  // The seats are gone long before the whole line has had its turn.
  USHER_TRY(
      promoter.announce(std::max<std::uint64_t>(100, accounts / 25),
                        {.preset = "concert",
                         .settings = {{"admit_time", format_duration(CrowdRules().admit_time)}}}));

  std::optional<Result<void, Failure>> opened;
  auto tally = drive(server, crowd, crowd, shape.pace, [&](const Tally& so_far) {
    if (!opened && crowd.all_joined()) opened = promoter.open_in(kOpensIn);
    if (opened && !*opened) crowd.disperse();
    if (observer) observer(so_far);
  });
  USHER_TRY(tally);
  if (opened) USHER_TRY(*opened);
  const auto map = promoter.ask(msg::GetSeatMap{showing});
  USHER_TRY(map);
  audit_crowd(crowd.orders(), {}, *map, tally->violations);
  tally->crowd = crowd.counts();
  return tally;
}

}  // namespace usher::bench
