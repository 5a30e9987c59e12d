// The two workloads in which the first showing has a waiting room. Each makes its own audit of it.
#include <algorithm>
#include <cmath>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "bench/audits/audits.hpp"
#include "bench/workloads/buyers.hpp"
#include "bench/workloads/workloads.hpp"
#include "client/cpp/client.hpp"

namespace usher::bench {
namespace {

using client::Failure;

// The server measures its memory four times a second.
constexpr Duration kMemorySampleTime{600};
// Two seconds, with the opening after a quarter of them.
constexpr Pace kTrickle{.requests = 10'000, .rate = 5000, .connections = 4, .in_flight = 512};
constexpr Duration kOpensIn{500};

// Puts the opening of the showing's sale this far off, with any other change.
Result<void, Failure> open_in(client::Client& admin, Duration wait, msg::UpdateShowing change) {
  USHER_TRY_LET(status, admin.call(msg::GetStatus{}));
  change.opens_at = status.now_at + wait.count();
  USHER_TRY(admin.call(std::move(change)));
  return {};
}

// Gives the showing a waiting room, and puts its sale off.
Result<void, Failure> announce(client::Client& admin, std::uint64_t admit_per_second,
                               msg::UpdateShowing change) {
  change.settings.push_back({"admit_per_second", std::to_string(admit_per_second)});
  return open_in(admin, std::chrono::days(1), std::move(change));
}

Result<msg::ServerStatus, Failure> sample_memory(client::Client& admin) {
  std::this_thread::sleep_for(kMemorySampleTime);
  return admin.call(msg::GetStatus{});
}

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
Result<Tally, Failure> run_trickle(Load& load) {
  ReplyLog& log = load.log();
  log.prepare(kTrickle.requests);
  LockScript trickle(log, [&log, pairs = log.sale().pairs_per_showing()] {
    return log.begin_lock(Action::short_lock,
                          pairs + static_cast<Pair>(log.entries().size() % pairs));
  });
  return load.drive(trickle, kTrickle);
}

void report_trickle(const Histogram& latency, std::string_view when, const char* label,
                    Findings& findings) {
  const double p50 = latency.percentile_ms(0.5);
  const double p99 = latency.percentile_ms(0.99);
  findings.fields[fmt::format("{}_opening", when)] = {
      {"p50_ms", p50}, {"p99_ms", p99}, {"max_ms", latency.max_ms()}};
  findings.last_lines.emplace_back(
      label, fmt::format("p50 {:.2f} ms, p99 {:.2f} ms, max {:.2f} ms {} the opening", p50, p99,
                         latency.max_ms(), when));
}

// As many buyers as the shape has requests join before the sale opens, and the tally is of that
// alone. Then the sale opens while others lock seats of the second showing.
Result<Tally, Failure> run_join(Load& load, const Observer& observer) {
  const std::string& showing = load.log().sale().showings().front();
  const Pace& pace = load.shape().pace;
  Findings& findings = load.findings();
  client::Client admin(load.server());
  USHER_TRY(announce(admin, std::max<std::uint64_t>(1, pace.requests / 100), {.showing = showing}));
  USHER_TRY_LET(empty, sample_memory(admin));
  JoinScript joins(pace.requests);
  auto tally = load.drive(joins, pace, observer);
  USHER_TRY(tally);
  USHER_TRY_LET(full, sample_memory(admin));

  USHER_TRY_LET(before, run_trickle(load));
  USHER_TRY(open_in(admin, kOpensIn, {.showing = showing}));
  USHER_TRY_LET(across, run_trickle(load));

  // A paused sale admits nobody, so the queue stands still for the audit.
  USHER_TRY(admin.call(msg::UpdateShowing{.showing = showing, .paused = true}));
  USHER_TRY_LET(queue, admin.call(msg::GetQueue{showing}));
  JoinAudit audit(joins.joined(), queue, findings.violations);
  for (const std::uint64_t requests : {audit.looks(), audit.second_joins()}) {
    USHER_TRY(load.drive(audit, {.requests = requests, .connections = 4, .in_flight = 256}));
  }
  audit.finish();

  const std::uint64_t resident = full.resident_bytes;
  const double growth = static_cast<double>(resident) - static_cast<double>(empty.resident_bytes);
  const double each = growth / std::max(static_cast<double>(tally->granted), 1.0);
  findings.fields = {{"bytes_per_buyer", std::llround(each)}, {"resident_bytes", resident}};
  findings.last_lines.emplace_back(
      "memory",
      fmt::format("{:.0f} bytes more for each buyer; {} MiB in all", each, resident >> 20));
  report_trickle(before.latency, "before", "other locks", findings);
  report_trickle(across.latency, "across", "", findings);
  findings.fields["admitted"] = queue.admitted;
  findings.last_lines.emplace_back("admitted",
                                   fmt::format("{} meanwhile", fmt::group_digits(queue.admitted)));
  return tally;
}

void report_buyers(const BuyerCounts& counts, Findings& findings) {
  using Side = BuyerCounts::Side;
  boost::json::object honest;
  boost::json::object scripts;
  boost::json::object shares;
  for (const auto& [name, count] : {std::pair{"people", &Side::people},
                                    {"accounts", &Side::accounts},
                                    {"requests", &Side::requests},
                                    {"seats", &Side::tickets}}) {
    honest[name] = counts.honest.*count;
    scripts[name] = counts.scripts.*count;
    const std::uint64_t both =
        std::max<std::uint64_t>(counts.honest.*count + counts.scripts.*count, 1);
    shares[name] = static_cast<double>(counts.scripts.*count) / static_cast<double>(both);
  }
  findings.fields = {{"sold_out", counts.sold_out},
                     {"honest", honest},
                     {"scripts", scripts},
                     {"scripts_share", shares},
                     {"limits", boost::json::object(counts.limits.begin(), counts.limits.end())}};

  using fmt::group_digits;
  const auto percent = [&](const char* name) { return 100 * shares.at(name).as_double(); };
  findings.last_lines = {
      {"sold", fmt::format("{} seats{}", group_digits(counts.tickets()),
                           counts.sold_out ? ", which is all" : "")},
      {"scripts won",
       fmt::format("{} seats, or {:.1f}%", group_digits(counts.scripts.tickets), percent("seats"))},
      {"", fmt::format(
               "with {:.1f}% of the people, {:.1f}% of the accounts and {:.1f}% of the requests",
               percent("people"), percent("accounts"), percent("requests"))}};
  std::string label = "limits met";
  for (const auto& [limit, count] : counts.limits) {
    findings.last_lines.emplace_back(std::exchange(label, ""),
                                     fmt::format("{} {}", group_digits(count), limit));
  }
}

// As many people as there are seats join before the sale opens, and buy them under the concert
// policy. The tally is of all their requests.
Result<Tally, Failure> run_queue(Load& load, const Observer& observer) {
  const std::string& showing = load.log().sale().showings().front();
  const Shape& shape = load.shape();
  const auto scripts = static_cast<std::uint32_t>((shape.seats * shape.scripts_percent + 99) / 100);
  SimulatedBuyers buyers({.showing = showing,
                          .run = SystemRandom().next(),
                          .seed = shape.seed,
                          .honest = static_cast<std::uint32_t>(shape.seats) - scripts,
                          .scripts = scripts});
  const std::uint64_t accounts = buyers.counts().honest.accounts + buyers.counts().scripts.accounts;
  client::Client admin(load.server());
  // The seats are gone long before the whole queue has had its turn.
  USHER_TRY(announce(admin, std::max<std::uint64_t>(100, accounts / 25),
                     {.showing = showing,
                      .preset = "concert",
                      .settings = {{"admit_time", format_duration(BuyerLimits().admit_time)}}}));

  std::optional<Result<void, Failure>> opened;
  auto tally = drive(load.server(), buyers, buyers, shape.pace, [&](const Tally& so_far) {
    if (!opened && buyers.all_joined()) opened = open_in(admin, kOpensIn, {.showing = showing});
    if (opened && !*opened) buyers.wind_down();
    if (observer) observer(so_far);
  });
  USHER_TRY(tally);
  if (opened) USHER_TRY(*opened);
  USHER_TRY_LET(map, admin.call(msg::GetSeatMap{showing}));
  audit_buyers(buyers.orders(), {}, map, load.findings().violations);
  report_buyers(buyers.counts(), load.findings());
  return tally;
}

}  // namespace

const Workload kJoin{
    "join", {1'000'000, 0, 16, 64}, 0.01, [](const Shape&) { return 2U; }, nullptr, run_join};
// Its requests are only a bound: it ends when the showing has sold out.
const Workload kQueue{
    "queue", {100'000'000, 0, 16, 64}, 0, [](const Shape&) { return 1U; }, nullptr, run_queue};

}  // namespace usher::bench
