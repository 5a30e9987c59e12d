#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "bench/audits/audits.hpp"
#include "schemas/cpp/enums.hpp"

namespace usher::bench {
namespace {

// Paid tickets are enough to go by: only scripts ask for more than a limit, and they pay for all.
void audit_limit(std::span<const BuyerOrder> orders, std::uint32_t BuyerOrder::* owner,
                 std::string_view kind, std::uint32_t limit, Violations& violations) {
  std::map<std::uint32_t, std::uint32_t> bought;
  for (const BuyerOrder& order : orders) bought[order.*owner] += order.paid ? order.tickets : 0;
  for (const auto& total : bought) {
    if (total.second <= limit) continue;
    violations.add("{} {} bought {} seats, and the limit is {}", kind, total.first, total.second,
                   limit);
  }
}

void audit_lock(const BuyerOrder& order, const BuyerLimits& rules, Violations& violations) {
  if (order.tickets > rules.seats_per_order) {
    violations.add("buyer {} locked {} seats in one order, and the limit is {}", order.account,
                   order.tickets, rules.seats_per_order);
  }
  if (order.place == msg::QueueState::waiting ||
      order.admitted_until - rules.admit_time > order.created_at) {
    violations.add("buyer {} locked seats at {}, before being admitted", order.account,
                   format_instant(order.created_at));
  }
}

void audit_seats(std::span<const BuyerOrder> orders, const msg::SeatMap& map,
                 Violations& violations) {
  std::map<std::uint32_t, const BuyerOrder*> sales;
  for (const BuyerOrder& order : orders) {
    for (const std::uint32_t seat : order.seats) {
      if (order.paid) sales.emplace(seat, &order);
    }
  }
  for (const BuyerOrder& order : orders) {
    for (const std::uint32_t seat : order.seats) {
      const auto sale = sales.find(seat);
      if (sale == sales.end() || sale->second == &order) continue;
      if (!order.paid && order.created_at <= sale->second->created_at) continue;
      violations.add("seat {} was sold to buyer {}, and also {} buyer {}", seat,
                     sale->second->account, order.paid ? "to" : "locked by", order.account);
    }
  }
  for (std::uint32_t seat = 0; seat < map.seat_count; ++seat) {
    const msg::SeatState seen = msg::seat_state(map, seat);
    if ((seen == msg::SeatState::sold) == sales.contains(seat)) continue;
    violations.add("seat {} is {}, but {} paid for it", seat, msg::name_of(seen),
                   sales.contains(seat) ? "a buyer" : "nobody");
  }
}

void audit_receipt(const Receipt& receipt, const BuyerOrder& held, const msg::Order& stored,
                   Violations& violations) {
  using enum Receipt::Stage;
  if (receipt.stage == unknown) return;
  if (receipt.stage == no_order) {
    violations.add("{} was granted nothing, yet has an order", receipt.buyer);
  } else if (to_string(stored.order) != receipt.order ||
             !std::ranges::equal(held.seats, receipt.seats, {}, Sale::seat_id)) {
    violations.add("{} has another order or other seats than were granted", receipt.buyer);
  } else if (receipt.stage == paid && !held.paid) {
    violations.add("{} was confirmed a sale, but the order is {}", receipt.buyer,
                   msg::name_of(stored.state));
  } else if (held.paid && (stored.payment != receipt.payment || stored.paid != stored.total)) {
    violations.add("{} has an order that was sold for another payment", receipt.buyer);
  }
}

}  // namespace

JoinAudit::JoinAudit(std::vector<bool> joined, const msg::Queue& queue, Violations& violations)
    : joined_(std::move(joined)),
      confirmed_(static_cast<std::uint64_t>(std::count(joined_.begin(), joined_.end(), true))),
      violations_(violations),
      ahead_(joined_.size(), kNotWaiting),
      taken_(std::min(queue.waiting, confirmed_)) {
  if (queue.joined == confirmed_ && queue.waiting + queue.admitted == confirmed_) return;
  violations_.add("{} joins were confirmed, but the room counts {}: {} waiting, {} admitted",
                  confirmed_, queue.joined, queue.waiting, queue.admitted);
}

Task JoinAudit::next() {
  if (looked_ < joined_.size()) return {Action::queue_place, looked_++};
  while (!joined_.at(rejoined_)) ++rejoined_;
  return {Action::join_queue, rejoined_++};
}

bool JoinAudit::answered(const Task& task, msg::ReplyView reply, bool) {
  const OrderNumber buyer = task.order;
  const auto place = answer_in<msg::QueuePlace>(reply);
  if (!joined_[buyer]) {
    if (place) violations_.add("buyer {} was refused, yet has a place", buyer);
  } else if (!place) {
    violations_.add("buyer {} joined, but gets {}", buyer, msg::name_of(reply.status()));
  } else if (task.action == Action::queue_place) {
    check_place(buyer, *place);
  } else if (ahead_[buyer] !=
             (place->state() == msg::QueueState::waiting ? place->ahead() : kNotWaiting)) {
    violations_.add("buyer {} got another place by joining again", buyer);
  }
  return false;
}

void JoinAudit::check_place(OrderNumber buyer, msg::QueuePlaceView place) {
  if (place.state() != msg::QueueState::waiting) return;
  ahead_[buyer] = static_cast<std::uint32_t>(place.ahead());
  if (place.ahead() >= taken_.size()) {
    violations_.add("buyer {} has {} ahead, in a line of {}", buyer, place.ahead(), taken_.size());
  } else if (taken_[place.ahead()]) {
    violations_.add("buyer {} has {} ahead, and so has another", buyer, place.ahead());
  } else {
    taken_[place.ahead()] = true;
  }
}

void JoinAudit::finish() {
  for (std::size_t ahead = 0; ahead < taken_.size(); ++ahead) {
    if (taken_[ahead]) continue;
    violations_.add("nobody has the place with {} ahead", ahead);
  }
}

void audit_buyers(std::span<const BuyerOrder> orders, const BuyerLimits& rules,
                  const msg::SeatMap& map, Violations& violations) {
  audit_limit(orders, &BuyerOrder::account, "buyer", rules.seats_per_buyer, violations);
  audit_limit(orders, &BuyerOrder::device, "device", rules.seats_per_device, violations);
  for (const BuyerOrder& order : orders) audit_lock(order, rules, violations);
  audit_seats(orders, map, violations);
}

void audit_receipts(std::span<const Receipt> receipts, std::span<const msg::Order> stored,
                    const msg::SeatMap& map, Violations& violations) {
  std::map<std::string_view, std::uint32_t> accounts;
  for (std::uint32_t account = 0; account < receipts.size(); ++account) {
    accounts[receipts[account].buyer] = account;
  }
  std::set<std::uint32_t> holders;
  std::vector<BuyerOrder> orders;
  for (const msg::Order& order : stored) {
    const auto found = accounts.find(order.buyer);
    if (found == accounts.end() || !holders.insert(found->second).second) {
      violations.add("nobody asked for order {} of {}", to_string(order.order), order.buyer);
      continue;
    }
    BuyerOrder held{.account = found->second,
                    .device = found->second,
                    .created_at = instant_from_ms(order.created_at),
                    .paid = order.state == msg::OrderState::sold};
    for (const msg::OrderItem& item : order.items) {
      held.seats.insert(held.seats.end(), item.seats.begin(), item.seats.end());
      held.tickets += item.quantity;
    }
    audit_receipt(receipts[held.account], held, order, violations);
    orders.push_back(std::move(held));
  }
  for (std::uint32_t account = 0; account < receipts.size(); ++account) {
    const Receipt& receipt = receipts[account];
    if (receipt.stage < Receipt::Stage::locked || holders.contains(account)) continue;
    violations.add("order {} was granted to {}, but is missing", receipt.order, receipt.buyer);
  }
  audit_buyers(orders, {}, map, violations);
}

}  // namespace usher::bench
