#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include "bench/audits/audits.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::bench {
namespace {

class HistoryAudit {
 public:
  HistoryAudit(const ReplyLog& log, Instant end_of_run, Violations& violations)
      : log_(log),
        sale_(log.sale()),
        entries_(log.entries()),
        end_of_run_(end_of_run),
        violations_(violations) {}

  void run() {
    group_grants_by_pair();
    for (Pair pair = 0; pair < sale_.pairs(); ++pair) check_holders(pair);
    for (OrderNumber order = 0; order < entries_.size(); ++order) check_answers(order);
  }

 private:
  // A counting sort, since there are millions.
  void group_grants_by_pair() {
    starts_.assign(sale_.pairs() + 1, 0);
    for (const Entry& entry : entries_) starts_[entry.pair] += entry.granted() ? 1 : 0;
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    grants_.resize(starts_.back());
    for (auto order = static_cast<OrderNumber>(entries_.size()); order-- > 0;) {
      if (entries_[order].granted()) grants_[--starts_[entries_[order].pair]] = order;
    }
  }

  std::span<OrderNumber> grants_of(Pair pair) {
    return std::span(grants_).subspan(starts_[pair], starts_[pair + 1] - starts_[pair]);
  }

  void check_holders(Pair pair) {
    const std::span<OrderNumber> orders = grants_of(pair);
    // Within a millisecond a pair changes hands only by a release, which follows the lock's reply.
    std::sort(orders.begin(), orders.end(), [&](OrderNumber left, OrderNumber right) {
      return std::tie(entries_[left].created_at, entries_[left].answered) <
             std::tie(entries_[right].created_at, entries_[right].answered);
    });
    const OrderNumber* sold = nullptr;
    for (std::size_t at = 0; at < orders.size(); ++at) {
      const Entry& entry = entries_[orders[at]];
      if (at > 0 && !could_have_ended(entries_[orders[at - 1]], entry.answered, entry.created_at)) {
        report_double(orders[at - 1], orders[at], "locked by");
      } else if (sold != nullptr && !could_precede_sale(entry, entries_[*sold])) {
        report_double(*sold, orders[at], "sold to");
      }
      if (sold == nullptr && entry.is(msg::OrderState::sold)) sold = &orders[at];
    }
  }

  static bool could_have_ended(const Entry& lock, Step step, Instant time) {
    return lock.release_sent < step || lock.expires_at <= time;
  }

  // A late payment takes its seats again, so a younger lock may have come and gone before it.
  bool could_precede_sale(const Entry& lock, const Entry& sale) const {
    return !lock.is(msg::OrderState::sold) && lock.sent < sale.closed &&
           could_have_ended(lock, sale.closed, log_.latest_time(sale.closed, end_of_run_));
  }

  void report_double(OrderNumber first, OrderNumber second, std::string_view how) {
    violations_.add("{} were granted to order {} at {}, while {} order {}",
                    sale_.describe(entries_[second].pair), to_string(sale_.order_id(second)),
                    format_instant(entries_[second].created_at), how,
                    to_string(sale_.order_id(first)));
  }

  void check_answers(OrderNumber order) {
    const Entry& entry = entries_[order];
    const auto report = [&](std::string_view what) {
      violations_.add("{} {}", sale_.describe(order, entry.pair), what);
    };
    if (entry.misdescribed) report("was answered with another id, buyer, seat or price");
    if (entry.status == msg::Status::seat_taken && !could_have_been_taken(entry)) {
      report("was refused as seat_taken while they were free");
    }
    if (sale_.has_new_buyers() && (entry.status == msg::Status::limit_exceeded ||
                                   entry.status == msg::Status::rate_limited)) {
      report("met a limit, though its buyer and device were new");
    }
    if ((entry.denied || entry.is(msg::OrderState::expired)) &&
        entry.expires_at > log_.latest_time(entry.closed, end_of_run_)) {
      report("was treated as over before its deadline");
    }
    if (entry.is(msg::OrderState::released) && entry.release_sent == kNever) {
      report("was released without being asked");
    }
  }

  bool could_have_been_taken(const Entry& refusal) {
    const Instant not_before = log_.earliest_time(refusal.sent);
    const std::span<OrderNumber> orders = grants_of(refusal.pair);
    return std::any_of(orders.rbegin(), orders.rend(), [&](OrderNumber order) {
      const Entry& lock = entries_[order];
      if (lock.sent > refusal.answered) return false;
      if (lock.is(msg::OrderState::sold)) return true;
      return lock.closed > refusal.sent && (lock.deadline_unsure || lock.expires_at >= not_before);
    });
  }

  const ReplyLog& log_;
  const Sale& sale_;
  const std::vector<Entry>& entries_;
  Instant end_of_run_;
  Violations& violations_;
  // The granted orders of a pair are grants_[starts_[pair], starts_[pair + 1]).
  std::vector<std::uint32_t> starts_;
  std::vector<OrderNumber> grants_;
};

using msg::OrderState;
using msg::SeatState;

constexpr OrderNumber kNobody = UINT32_MAX;
// The least time for which a server remembers an order that ended unsold.
constexpr Duration kRemembered = std::chrono::minutes(1);
// How long a seat map may go on showing an overdue lock. Millions can fall due at once.
constexpr Duration kReclaimTime = std::chrono::seconds(30);

}  // namespace

void audit_history(const ReplyLog& log, Instant end_of_run, Violations& violations) {
  HistoryAudit(log, end_of_run, violations).run();
}

StateAudit::StateAudit(const ReplyLog& log, Instant started_at, Violations& violations)
    : sale_(log.sale()),
      entries_(log.entries()),
      started_at_(started_at),
      violations_(violations),
      holders_(sale_.pairs(), kNobody) {
  const auto held_until = [](const Entry& entry) {
    return entry.is(OrderState::sold) ? kMaxInstant : entry.expires_at;
  };
  for (OrderNumber order = 0; order < entries_.size(); ++order) {
    const Entry& entry = entries_[order];
    if (!entry.granted() || entry.is(OrderState::released)) continue;
    OrderNumber& holder = holders_[entry.pair];
    if (holder == kNobody || held_until(entries_[holder]) < held_until(entry)) holder = order;
  }
}

Task StateAudit::next() {
  const std::uint64_t index = asked_++;
  if (index < entries_.size()) return {Action::get_order, static_cast<OrderNumber>(index)};
  return {.action = Action::seat_map,
          .pair = static_cast<Pair>(index - entries_.size()) * sale_.pairs_per_showing()};
}

bool StateAudit::answered(const Task& task, msg::ReplyView reply, bool) {
  if (task.action == Action::get_order) {
    check_order(task.order, reply);
  } else {
    check_map(task.pair, reply);
  }
  return false;
}

void StateAudit::check_order(OrderNumber order, msg::ReplyView reply) {
  const Entry& entry = entries_[order];
  const auto seen = answer_in<msg::Order>(reply);
  if (reply.status() == msg::Status::unknown_order) {
    if (entry.granted()) doubts_.push_back({order, Absence::forgotten});
  } else if (!seen) {
    report(order, fmt::format("cannot be read: {}", msg::name_of(reply.status())));
  } else if (!entry.granted()) {
    report(order,
           fmt::format("was refused as {}, yet the server has it", msg::name_of(entry.status)));
  } else {
    check_granted_order(order, *seen);
  }
}

void StateAudit::check_granted_order(OrderNumber order, msg::OrderView seen) {
  const Entry& entry = entries_[order];
  if (!sale_.matches(seen, order, entry.pair) || seen.created_at() != to_ms(entry.created_at)) {
    report(order, "has another buyer, seat, price or time than was granted");
  } else if (entry.is_unpaid() && seen.state() == OrderState::expired) {
    doubts_.push_back({order, Absence::expired});
  } else if (seen.state() != entry.state) {
    report(order, fmt::format("was confirmed as {}, but is {}", msg::name_of(entry.state),
                              msg::name_of(seen.state())));
  } else if (entry.is(OrderState::sold) &&
             (seen.payment() != sale_.payment(order) || seen.paid() != seen.total())) {
    report(order, "was sold, but its payment is missing or different");
  } else if (entry.is_unpaid() && !entry.deadline_unsure &&
             (seen.expires_at() != to_ms(entry.expires_at) || seen.version() != entry.version)) {
    report(order, fmt::format("was locked until {} in version {}, but is until {} in version {}",
                              format_instant(entry.expires_at), entry.version,
                              format_instant(instant_from_ms(seen.expires_at())), seen.version()));
  }
}

void StateAudit::check_map(Pair first_pair, msg::ReplyView reply) {
  const std::uint32_t pairs = sale_.pairs_per_showing();
  const auto map = answer_in<msg::SeatMap>(reply);
  if (!map || map->seat_count() != 2 * pairs || map->states().size() < (pairs + 1) / 2) {
    violations_.add("the seat map of {} is missing or of another size ({})",
                    sale_.showings()[first_pair / pairs], msg::name_of(reply.status()));
    return;
  }
  const msg::SeatMap copy{.states = {map->states().begin(), map->states().end()}};
  for (std::uint32_t index = 0; index < pairs; ++index) {
    const SeatState left = msg::seat_state(copy, 2 * index);
    const SeatState right = msg::seat_state(copy, 2 * index + 1);
    if (left == right) {
      check_pair(first_pair + index, left);
    } else {
      violations_.add("{} were only ever asked for together, but are {} and {}",
                      sale_.describe(first_pair + index), msg::name_of(left), msg::name_of(right));
    }
  }
}

void StateAudit::check_pair(Pair pair, SeatState seen) {
  const OrderNumber holder = holders_[pair];
  if (holder != kNobody && entries_[holder].is(OrderState::sold)) {
    if (seen == SeatState::sold) return;
    report(holder, fmt::format("was sold, but they are {}", msg::name_of(seen)));
  } else if (seen == SeatState::free) {
    if (holder != kNobody) doubts_.push_back({holder, Absence::seats_free});
  } else if (seen != SeatState::locked || holder == kNobody ||
             (!entries_[holder].deadline_unsure &&
              entries_[holder].expires_at + kReclaimTime < started_at_)) {
    violations_.add("{} are {}, and no order of this run explains it", sale_.describe(pair),
                    msg::name_of(seen));
  }
}

void StateAudit::finish(Instant ended_at) {
  for (const Doubt& doubt : doubts_) {
    const Entry& entry = entries_[doubt.order];
    if (doubt.absence == Absence::forgotten) {
      const Instant earliest_end =
          entry.is(OrderState::released) ? entry.created_at : entry.expires_at;
      if (!entry.is(OrderState::sold) && earliest_end + kRemembered <= ended_at) continue;
      report(doubt.order,
             fmt::format("was confirmed as {}, but is missing", msg::name_of(entry.state)));
    } else if (entry.expires_at > ended_at) {
      report(doubt.order,
             fmt::format("was locked until {}, but {}", format_instant(entry.expires_at),
                         doubt.absence == Absence::expired ? "has expired" : "they are free"));
    }
  }
}

}  // namespace usher::bench
