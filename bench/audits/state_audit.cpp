#include "bench/audits/state_audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "schemas/cpp/enums.hpp"

namespace usher::bench {
namespace {

using msg::OrderState;
using msg::SeatState;

constexpr OrderNumber kNobody = UINT32_MAX;
// The least time for which a server remembers an order that ended unsold.
constexpr Duration kRemembered = std::chrono::minutes(1);
// How long a seat map may go on showing an overdue lock. Millions can fall due at once.
constexpr Duration kReclaimTime = std::chrono::seconds(30);

}  // namespace

StateAudit::StateAudit(const ReplyLog& ledger, Instant started_at, Violations& violations)
    : sale_(ledger.sale()),
      entries_(ledger.entries()),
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

bool StateAudit::answered(const Task& task, const msg::Reply& reply, bool) {
  if (task.action == Action::get_order) {
    check_order(task.order, reply);
  } else {
    check_map(task.pair, reply);
  }
  return false;
}

void StateAudit::report(OrderNumber order, const auto& describe) {
  violations_.add([&] {
    return fmt::format("order {} for {} {}", to_string(sale_.order_id(order)),
                       sale_.describe(entries_[order].pair), describe());
  });
}

void StateAudit::check_order(OrderNumber order, const msg::Reply& reply) {
  const Entry& entry = entries_[order];
  const auto* seen = std::get_if<msg::Order>(&reply.body);
  if (reply.status == msg::Status::unknown_order) {
    if (entry.granted()) doubts_.push_back({order, Absence::forgotten});
  } else if (seen == nullptr) {
    report(order, [&] { return fmt::format("cannot be read: {}", msg::name_of(reply.status)); });
  } else if (!entry.granted()) {
    report(order, [&] {
      return fmt::format("was refused as {}, yet the server has it", msg::name_of(entry.status));
    });
  } else {
    check_granted_order(order, *seen);
  }
}

void StateAudit::check_granted_order(OrderNumber order, const msg::Order& seen) {
  const Entry& entry = entries_[order];
  if (!sale_.matches(seen, order, entry.pair) || seen.created_at != to_ms(entry.created_at)) {
    report(order, [] { return "has another buyer, seat, price or time than was granted"; });
  } else if (entry.is(OrderState::locked) && seen.state == OrderState::expired) {
    doubts_.push_back({order, Absence::expired});
  } else if (seen.state != entry.state) {
    report(order, [&] {
      return fmt::format("was confirmed as {}, but is {}", msg::name_of(entry.state),
                         msg::name_of(seen.state));
    });
  } else if (entry.is(OrderState::sold) &&
             (seen.payment != sale_.payment(order) || seen.paid != seen.total)) {
    report(order, [] { return "was sold, but its payment is missing or different"; });
  } else if (entry.is(OrderState::locked) && !entry.deadline_unsure &&
             (seen.expires_at != to_ms(entry.expires_at) || seen.version != entry.version)) {
    report(order, [&] {
      return fmt::format("was locked until {} in version {}, but is until {} in version {}",
                         format_instant(entry.expires_at), entry.version,
                         format_instant(instant_from_ms(seen.expires_at)), seen.version);
    });
  }
}

void StateAudit::check_map(Pair first_pair, const msg::Reply& reply) {
  const std::uint32_t pairs = sale_.pairs_per_showing();
  const auto* map = std::get_if<msg::SeatMap>(&reply.body);
  if (map == nullptr || map->seat_count != 2 * pairs || map->states.size() < (pairs + 1) / 2) {
    violations_.add([&] {
      return fmt::format("the seat map of {} is missing or of another size ({})",
                         sale_.showings()[first_pair / pairs], msg::name_of(reply.status));
    });
    return;
  }
  for (std::uint32_t index = 0; index < pairs; ++index) {
    const SeatState left = msg::seat_state(*map, 2 * index);
    const SeatState right = msg::seat_state(*map, 2 * index + 1);
    if (left == right) {
      check_pair(first_pair + index, left);
    } else {
      violations_.add([&] {
        return fmt::format("{} were only ever asked for together, but are {} and {}",
                           sale_.describe(first_pair + index), msg::name_of(left),
                           msg::name_of(right));
      });
    }
  }
}

void StateAudit::check_pair(Pair pair, SeatState seen) {
  const OrderNumber holder = holders_[pair];
  if (holder != kNobody && entries_[holder].is(OrderState::sold)) {
    if (seen == SeatState::sold) return;
    report(holder, [&] { return fmt::format("was sold, but they are {}", msg::name_of(seen)); });
  } else if (seen == SeatState::free) {
    if (holder != kNobody) doubts_.push_back({holder, Absence::seats_free});
  } else if (seen != SeatState::locked || holder == kNobody ||
             (!entries_[holder].deadline_unsure &&
              entries_[holder].expires_at + kReclaimTime < started_at_)) {
    violations_.add([&] {
      return fmt::format("{} are {}, and no order of this run explains it", sale_.describe(pair),
                         msg::name_of(seen));
    });
  }
}

void StateAudit::finish(Instant ended_at) {
  for (const Doubt& doubt : doubts_) {
    const Entry& entry = entries_[doubt.order];
    if (doubt.absence == Absence::forgotten) {
      const Instant earliest_end =
          entry.is(OrderState::released) ? entry.created_at : entry.expires_at;
      if (!entry.is(OrderState::sold) && earliest_end + kRemembered <= ended_at) continue;
      report(doubt.order, [&] {
        return fmt::format("was confirmed as {}, but is missing", msg::name_of(entry.state));
      });
    } else if (entry.expires_at > ended_at) {
      report(doubt.order, [&] {
        return fmt::format("was locked until {}, but {}", format_instant(entry.expires_at),
                           doubt.absence == Absence::expired ? "has expired" : "they are free");
      });
    }
  }
}

}  // namespace usher::bench
