#include "bench/audits/crowd_audit.hpp"

#include <map>
#include <vector>

#include <fmt/format.h>

#include "schemas/cpp/enums.hpp"

namespace usher::bench {
namespace {

// Paid tickets are enough to go by: only scripts ask for more than a limit, and they pay for all.
void audit_limit(std::span<const CrowdOrder> orders, std::uint32_t CrowdOrder::* owner,
                 std::string_view kind, std::uint32_t limit, Violations& violations) {
  std::map<std::uint32_t, std::uint32_t> bought;
  for (const CrowdOrder& order : orders) bought[order.*owner] += order.paid ? order.tickets : 0;
  for (const auto& total : bought) {
    if (total.second <= limit) continue;
    violations.add([&] {
      return fmt::format("{} {} bought {} seats, and the limit is {}", kind, total.first,
                         total.second, limit);
    });
  }
}

void audit_lock(const CrowdOrder& order, const CrowdRules& rules, Violations& violations) {
  if (order.tickets > rules.seats_per_order) {
    violations.add([&] {
      return fmt::format("buyer {} locked {} seats in one order, and the limit is {}",
                         order.account, order.tickets, rules.seats_per_order);
    });
  }
  if (order.place == msg::QueueState::waiting ||
      order.admitted_until - rules.admit_time > order.created_at) {
    violations.add([&] {
      return fmt::format("buyer {} locked seats at {}, before being admitted", order.account,
                         format_instant(order.created_at));
    });
  }
}

void audit_seats(std::span<const CrowdOrder> orders, const msg::SeatMap& map,
                 Violations& violations) {
  std::map<std::uint32_t, const CrowdOrder*> sales;
  for (const CrowdOrder& order : orders) {
    for (const std::uint32_t seat : order.seats) {
      if (order.paid) sales.emplace(seat, &order);
    }
  }
  for (const CrowdOrder& order : orders) {
    for (const std::uint32_t seat : order.seats) {
      const auto sale = sales.find(seat);
      if (sale == sales.end() || sale->second == &order) continue;
      if (!order.paid && order.created_at <= sale->second->created_at) continue;
      violations.add([&] {
        return fmt::format("seat {} was sold to buyer {}, and also {} buyer {}", seat,
                           sale->second->account, order.paid ? "to" : "locked by", order.account);
      });
    }
  }
  for (std::uint32_t seat = 0; seat < map.seat_count; ++seat) {
    const msg::SeatState seen = msg::seat_state(map, seat);
    if ((seen == msg::SeatState::sold) == sales.contains(seat)) continue;
    violations.add([&] {
      return fmt::format("seat {} is {}, but {} paid for it", seat, msg::name_of(seen),
                         sales.contains(seat) ? "a buyer" : "nobody");
    });
  }
}

}  // namespace

void audit_crowd(std::span<const CrowdOrder> orders, const CrowdRules& rules,
                 const msg::SeatMap& map, Violations& violations) {
  audit_limit(orders, &CrowdOrder::account, "buyer", rules.seats_per_buyer, violations);
  audit_limit(orders, &CrowdOrder::device, "device", rules.seats_per_device, violations);
  for (const CrowdOrder& order : orders) audit_lock(order, rules, violations);
  audit_seats(orders, map, violations);
}

}  // namespace usher::bench
