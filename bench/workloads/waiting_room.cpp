// The workloads in which the first showing has a waiting room. Each makes its own audit of it.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "bench/audits/audits.hpp"
#include "bench/web/crowd.hpp"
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
  bool answered(const Task& task, msg::ReplyView reply, bool) override {
    return joined_[task.order] = reply.status() == msg::Status::ok;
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

Result<void> check_crowd(const Shape& shape) {
  const CrowdShape& crowd = shape.crowd;
  USHER_TRY(check_range("--watchers", crowd.watchers, 0, 50'000));
  USHER_TRY(check_range("--waiting", crowd.waiting, 1, 50'000));
  // The audit must find every lock that is left unpaid still live.
  if (crowd.duration < std::chrono::seconds(2) || crowd.duration > std::chrono::minutes(4)) {
    return Error{"the --duration of a crowd must be from 2s to 4m"};
  }
  if (shape.seats < 2 * buyers_in(crowd)) {
    return Error{fmt::format("this crowd needs --seats {} or more", 2 * buyers_in(crowd))};
  }
  if (crowd.jwt_secret.empty()) {
    return Error{"crowd signs buyers' tokens: give --jwt-secret-file, or set USHER_JWT_SECRET"};
  }
  return {};
}

Result<std::vector<msg::Order>, Failure> orders_for(client::Client& admin,
                                                    const std::string& showing) {
  std::vector<msg::Order> orders;
  msg::ListOrders request{.showing = showing, .limit = 1000};
  do {
    USHER_TRY_LET(page, admin.call(request));
    std::ranges::move(page.orders, std::back_inserter(orders));
    request.after = page.next;
  } while (!request.after.empty());
  return orders;
}

void report_crowd(const CrowdReport& report, const msg::Queue& queue, Findings& findings) {
  using fmt::group_digits;
  boost::json::object kinds;
  for (std::size_t index = 0; index < kCallKindNames.size(); ++index) {
    const CallCounts& counts = report.calls[index];
    const double p99 = counts.latency.percentile_ms(0.99);
    kinds[kCallKindNames[index]] = {
        {"answered", counts.answered},
        {"refused", counts.refused},
        {"no_reply", counts.no_reply},
        {"refusals", boost::json::object(counts.refusals.begin(), counts.refusals.end())},
        {"p99_ms", p99}};
    findings.last_lines.emplace_back(
        kCallKindNames[index],
        fmt::format("{} answered, p99 {:.2f} ms; {} refused; {} got no reply",
                    group_digits(counts.answered), p99, group_digits(counts.refused),
                    group_digits(counts.no_reply)));
    for (const auto& [code, count] : counts.refusals) {
      findings.last_lines.emplace_back("", fmt::format("{} {}", group_digits(count), code));
    }
  }
  const double lag = report.lag.percentile_ms(0.99);
  findings.fields = {{"kinds", kinds},
                     {"admitted", queue.admitted},
                     {"waiting", queue.waiting},
                     {"watching", report.watching},
                     {"dropped", report.dropped},
                     {"lag_p99_ms", lag}};
  findings.last_lines.emplace_back(
      "queue", fmt::format("{} admitted, {} still waiting", group_digits(queue.admitted),
                           group_digits(queue.waiting)));
  findings.last_lines.emplace_back(
      "watchers", fmt::format("{} at the end, {} dropped; a lock showed in {:.0f} ms at p99",
                              group_digits(report.watching), group_digits(report.dropped), lag));
}

// The showing is set up and audited over the binary protocol, and all else goes through HTTP.
Result<Tally, Failure> run_crowd(Load& load, const Observer& observer) {
  const Sale& sale = load.log().sale();
  const std::string& showing = sale.showings().front();
  const CrowdShape& crowd = load.shape().crowd;
  const std::string& token = load.server().token;
  Violations& violations = load.findings().violations;
  USHER_TRY(check_gateway(crowd, token));
  client::Client admin(load.server());
  USHER_TRY(announce(admin, admit_per_second(crowd), {.showing = showing, .preset = "concert"}));
  USHER_TRY(open_in(admin, arrival_time(crowd), {.showing = showing}));
  USHER_TRY_LET(report, send_crowd(load.shape(), sale, token, observer, violations));

  USHER_TRY_LET(queue, admin.call(msg::GetQueue{showing}));
  USHER_TRY_LET(orders, orders_for(admin, showing));
  USHER_TRY_LET(map, admin.call(msg::GetSeatMap{showing}));
  audit_receipts(report.receipts, orders, map, violations);
  // Or a gateway could pass by telling nobody that their turn has come.
  if (orders.empty()) violations.add("{} were admitted, and none got seats", queue.admitted);
  report_crowd(report, queue, load.findings());
  return std::move(report.tally);
}

}  // namespace

const Workload kJoin{
    "join", {1'000'000, 0, 16, 64}, 0.01, [](const Shape&) { return 2U; }, nullptr, run_join};
// Its requests are only a bound: it ends when the showing has sold out.
const Workload kQueue{
    "queue", {100'000'000, 0, 16, 64}, 0, [](const Shape&) { return 1U; }, nullptr, run_queue};
// Its shape is a CrowdShape, so its pace is only one that passes the checks.
const Workload kCrowd{.name = "crowd",
                      .pace = {1, 0, 1, 1},
                      .lock_share = 0,
                      .showings = [](const Shape&) { return 1U; },
                      .phases = run_crowd,
                      .check = check_crowd};

}  // namespace usher::bench
