// What the reference model knows. It has no index, bitmap, count or timer: every question is
// answered by looking through everything. It shares no logic with the engine.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "schemas/messages.hpp"
#include "tests/model/buyers.hpp"

namespace usher::model {

using msg::OrderState;
using msg::Status;

// 0 stands for an end that was not given.
struct Window {
  Time opens_at = 0;
  Time closes_at = 0;
  bool then_public = false;

  bool operator==(const Window&) const = default;
};

struct TypeOnSale {
  std::string name;
  bool for_staff = false;
  std::map<std::string, std::int64_t> prices;  // by category, or with no name for the rest

  bool operator==(const TypeOnSale&) const = default;
};

// An entry of a waiting list.
struct Waiter {
  msg::WaitlistPlace details;  // without `ahead` and `expires_at`
  Uuid change;
};

// A plan that a showing had, and what its seats and areas were called in the next.
struct EarlierPlan {
  std::uint32_t id = 0;
  std::map<std::string, std::string> successors;
  std::vector<msg::SeatMove> moves;  // as they were asked for
};

// What a showing has from its production.
struct Inheritance {
  std::uint32_t edition = 0;
  bool title = false;
  std::set<std::string> details;
  // It had ended when its turn came, which is not made up for if the clock goes back.
  bool missed = false;
};

struct Showing {
  msg::AddShowing request;
  msg::Showing details;  // all but its state and counts
  // Seats off the public sale, each with its allocation, or with no name if it is blocked.
  std::map<std::uint32_t, std::string> kept;
  std::map<std::string, Window> allocations;
  std::map<std::uint32_t, std::int64_t> seat_prices;
  std::map<std::string, std::uint32_t> capacities;  // of the areas that were changed

  // The standing places of allocations, by allocation and area. Their `capacity` is not kept.
  std::map<std::pair<std::string, std::string>, msg::Counts> set_aside;
  std::vector<TypeOnSale> types;
  std::vector<Waiter> waiters;

  std::set<std::uint32_t> to_block;        // once they come free
  std::vector<EarlierPlan> earlier_plans;  // oldest first
  Inheritance inherited;

  Time default_opening = 0;  // if it was added without one
  std::string cancelled_by;
  std::uint64_t frozen_by = 0;
  bool archived = false;
  msg::Attendance last_attendance;  // when it was frozen

  void block(std::uint32_t seat) {
    kept[seat] = "";
    to_block.erase(seat);
  }
  // An opening that was not asked for is never in the future.
  void keep_open_at(Time now) {
    if (details.opens_at == default_opening) {
      details.opens_at = default_opening = std::min(default_opening, now);
    }
  }
  bool is_cancelled() const { return details.cancelled_at != 0; }
  bool sells_nothing() const { return is_cancelled() || frozen_by != 0; }
  // Whether the public sale is over, unless its window is changed.
  bool has_closed(Time now) const { return sells_nothing() || details.closes_at <= now; }
  const std::string& setting(std::string_view key) const;
  bool has(std::string_view key) const { return setting(key) != "none"; }
  Time duration(std::string_view key) const;
  std::uint32_t number(std::string_view key) const;
  bool shares_limits() const { return !details.group.empty() && setting("limit_scope") == "group"; }
  // Whether tickets for the other count against this one's limits.
  bool counts_with(const Showing& other) const;
  std::int64_t price(const std::string& category) const;
  std::optional<std::string> keeper_of(std::uint32_t seat) const;
  // Whether the seat is for those who name this allocation, or none.
  bool offers(std::uint32_t seat, const std::string& allocation) const;
  Window window_of(const std::string& allocation) const;
  Time opening_of(const std::string& category) const;
  Time first_opening() const;
  std::uint32_t capacity_of(const msg::Area& area) const;
  msg::Counts places_of(const std::string& allocation, const std::string& area) const;
  // The area's places that no order holds and that the public cannot have.
  std::uint32_t blocked_in(const std::string& area) const;
};

using Showings = std::vector<const Showing*>;

// The strictest value of a key among the showings that have it.
std::optional<Time> shortest(const Showings&, std::string_view key);
std::optional<std::uint32_t> least_number(const Showings&, std::string_view key);
Time longest(const Showings&, std::string_view key);  // 0 if none has it
bool any_sets(const Showings&, std::string_view key, std::string_view value);

// A seat, or (with an area) one place in that area.
struct Place {
  std::string showing;
  std::string area;
  std::uint32_t seat = 0;
  // If a change of plan has left it behind: which of the showing's earlier plans it is in, from 1.
  std::size_t left_in = 0;

  bool operator==(const Place&) const = default;
};

// Where a season's ticket stands from when it is given back until it is reclaimed or paid out.
enum class GivenBack : std::uint8_t { no, on_sale, resold };

// An entry or an exit.
struct Passage {
  Uuid scan;
  Time at = 0;
  std::string gate;
  bool is_exit = false;
  Uuid undone_by;
};

struct Ticket {
  Place place;
  std::int64_t price = 0;
  bool refunded = false;  // or has left the order in any other way, apart from the rest
  std::string code;       // empty until a reply has had it
  std::vector<Passage> passages;

  std::int64_t share = 0;
  std::int64_t paid_back = 0;
  std::int64_t passed_on = 0;
  std::int64_t fee = 0;  // a part of the share
  std::string type;
  GivenBack given_back = GivenBack::no;

  std::int64_t kept() const { return share - paid_back - passed_on; }
  // It is held, or is given back and not yet paid out.
  bool is_owned() const { return !refunded || given_back != GivenBack::no; }
  // Those that were not undone.
  std::vector<Passage> standing_passages() const;
  bool is_scanned() const { return !standing_passages().empty(); }
};

struct Visit {
  Time starts_at = 0;
  Time ends_at = 0;
  Time opens_at = 0;  // for check-in
  Time arrived_at = 0;
  Time ended_at = 0;
  bool had_whole_time = true;  // to check in
  // The order's versions before these. They tell resends.
  std::uint32_t last_checked_in_from = 0;
  std::uint32_t last_stepped_out_from = 0;
  std::map<Uuid, OrderState> changes;  // the state to which each id led
};

// What one payment has brought to an order, and what has left the order since.
struct PaidIn {
  std::string payment;
  std::int64_t amount = 0;
  std::int64_t paid_back = 0;
  std::int64_t passed_on = 0;

  std::int64_t left() const { return amount - paid_back - passed_on; }
};

// The order that had the tickets before an exchange or a transfer.
struct Predecessor {
  Uuid id;
  std::uint64_t number = 0;
  std::int64_t credit = 0;
  std::vector<Place> to_give;  // until the exchange is made
};

struct Order {
  Uuid id;
  msg::Operation request;
  std::string buyer;
  std::vector<Ticket> tickets;
  std::vector<msg::Adjustment> adjustments;
  std::vector<msg::Adjustment> checkout_adjustments;
  std::string currency;
  OrderState state{};
  std::uint32_t version = 1;
  Time created_at = 0;
  Time expires_at = 0;  // when its state runs out, if it does
  Time remind_at = 0;
  Time changed_at = 0;
  std::string payment;
  std::string allocation;
  bool split = false;
  std::optional<msg::Swap> last_swap;
  std::string device;
  std::string identity;
  std::string address;
  std::optional<Visit> visit;
  std::set<std::string> void_codes;  // in lower case
  bool counter = false;
  std::int64_t swap_adjustment = 0;
  std::map<Uuid, std::vector<msg::Item>> swaps;  // by their `change`
  std::map<Uuid, msg::Operation> changes;        // but for swaps, arriving and stepping out
  std::uint64_t number = 0;                      // unlike its id, never used again
  std::vector<msg::Adjustment> fees;
  std::vector<PaidIn> money;  // oldest first
  std::string reference;
  std::string season;
  std::uint32_t voucher = 0;  // its number
  std::string voucher_user;   // who presented it
  std::optional<Predecessor> from;
  bool is_offer = false;
  bool is_move = false;  // it is no order, but the places that staff want for one
  Uuid extends;
  // The items of its lock or booking, as a client that reads today's plans would name them.
  std::vector<msg::Item> items_today;
  bool was_checked_out = false;
  std::set<std::string> declined;  // the references of payments that failed
  std::size_t refunds_before = 0;  // of World::refunds_made

  void mark(const auto& with) {
    device = with.device;
    identity = with.identity;
    address = with.address;
  }
  bool is_unpaid() const {
    return state == OrderState::locked || state == OrderState::awaiting_payment;
  }
  bool has_arrived() const { return state == OrderState::checked_in || state == OrderState::away; }
  bool is_sold() const { return state == OrderState::sold || has_arrived(); }
  bool has_expired() const { return state == OrderState::expired; }
  bool is_abandoned() const { return has_expired() || state == OrderState::released; }
  // It was sold, and its last tickets went.
  bool is_given_up() const {
    return state == OrderState::refunded || state == OrderState::cancelled ||
           state == OrderState::exchanged || state == OrderState::transferred;
  }
  bool has_money() const { return !money.empty(); }
  bool knows_change(const Uuid& change) const {
    return swaps.contains(change) || changes.contains(change) ||
           (visit && visit->changes.contains(change));
  }
  bool is_live() const { return is_unpaid() || is_sold(); }
  bool is_awaited() const { return visit && is_sold() && state != OrderState::checked_in; }
  bool is_overdue(Time now) const { return is_live() && expires_at != 0 && expires_at <= now; }
  // An order past its deadline holds nothing, whether or not its end has been recorded.
  bool holds_at(Time now) const { return is_live() && !is_overdue(now); }
  bool is_owed_reminder(Time now) const {
    return remind_at != 0 && remind_at <= now && holds_at(now);
  }
  bool is_in(const std::string& showing) const {
    return std::ranges::any_of(tickets,
                               [&](const Ticket& each) { return each.place.showing == showing; });
  }
  std::int64_t total() const;
  // A change that takes, sells or frees places goes through move_order() instead.
  void move_to(OrderState next, Time now) {
    if (next != state) remind_at = 0;
    state = next;
    changed_at = now;
    ++version;
  }
};

// Each limit on seats, and whose seats it counts.
inline constexpr std::array<std::pair<const char*, std::string Order::*>, 4> kHolders{
    {{"seats_per_buyer", &Order::buyer},
     {"seats_per_device", &Order::device},
     {"seats_per_identity", &Order::identity},
     {"seats_per_address", &Order::address}}};

struct Refund {
  msg::Refund details;
  std::optional<msg::RefundOrder> request;
  std::optional<Uuid> settling;  // its `change`
  Uuid made_with;                // the first refund of its decision
};

struct IssuedVoucher {
  msg::Voucher details;  // without `used`
  msg::Operation request;
  std::map<std::string, std::uint32_t> archived_uses;  // by buyer
};

struct SeasonOnSale {
  msg::Season details;
  msg::AddSeason request;
};

struct KnownProduction {
  msg::Production details;  // without `state`
  bool retired = false;
  std::uint32_t edition = 1;  // of its title and details
};

// What a change set is to do to one showing.
struct WaitingChange {
  msg::ShowingChange request;
  std::string showing;
  // As an addition, an update or a reopening leaves it.
  std::optional<Showing> after;
};

struct SetOfChanges {
  std::string by;
  msg::ChangeSetState state{};
  std::uint32_t staged = 0;
  Time heard_at = 0;
  std::vector<WaitingChange> left;
};

struct KnownAttempt {
  msg::Attempt details;  // without `wanted`
  std::uint64_t order_number = 0;
  Time forget_at = 0;  // once it is over

  bool is_open() const { return details.state == msg::AttemptState::open; }
  bool is_stale(Time now) const { return !is_open() && forget_at <= now; }
};

// The sum of a member, or of what a function gives, over a list.
std::int64_t total_of(const auto& list, auto&& part) {
  std::int64_t sum = 0;
  for (const auto& each : list) sum += std::invoke(part, each);
  return sum;
}

// Finds the element whose `member` is `key`, or null.
template <class Range, class Key, class Member>
auto* find_by(Range& range, const Key& key, Member member) {
  const auto found = std::ranges::find(range, key, member);
  return found == range.end() ? nullptr : &*found;
}

// Everything is listed oldest first.
struct World {
  std::vector<msg::ImportPlan> plans;  // a plan's id is its position, from 1
  std::vector<Showing> showings;
  std::vector<Order> orders;
  std::vector<msg::Payment> payments;  // without their refunds
  std::vector<Refund> refunds;
  std::vector<Uuid> refunds_made;      // also those that have gone since
  std::vector<Order> archived_orders;  // that were paid
  std::set<std::string> filed_payments;
  std::map<QueueKey, Queue> queues;
  std::vector<msg::Ban> bans;  // also those that have run out
  std::vector<Offence> offences;
  std::map<std::string, Bucket> buckets;  // by buyer; a restart loses them
  // By limit and buyer or address: when its wrong voucher codes are all forgiven. Lost likewise.
  std::map<std::pair<std::uint32_t, std::string>, Time> guessers;
  std::vector<IssuedVoucher> vouchers;  // a voucher's number is its position, from 1
  std::map<std::string, SeasonOnSale> seasons;
  std::map<std::string, KnownProduction> productions;
  std::map<std::pair<std::string, std::string>, msg::PriceList> price_lists;  // by name and venue
  std::map<Uuid, SetOfChanges> change_sets;
  std::vector<KnownAttempt> attempts;
  std::vector<msg::Alert> alerts;
  std::uint64_t orders_made = 0;
  std::set<std::string> codes;        // every ticket code that was ever given out
  std::size_t allocation_timers = 0;  // no fewer than the engine may have set
  Time memory_short_at = 0;           // when it last was

  std::uint32_t latest_plan_id(const std::string& name) const;
  const msg::ImportPlan& plan_of(const Showing& showing) const {
    return plans.at(showing.details.plan_id - 1);
  }
  std::uint32_t plan_id_of(const Place& place) const;
  const msg::ImportPlan& plan_of(const Place& place) const {
    return plans.at(plan_id_of(place) - 1);
  }
  const Showing* showing(const std::string& name) const {
    return find_by(showings, name, [](const Showing& each) -> auto& { return each.details.name; });
  }
  Showing* showing(const std::string& name) {
    return const_cast<Showing*>(std::as_const(*this).showing(name));
  }
  Showings showings_of(const Order& order) const;
  const std::string& venue_of(const Order& order) const {
    return showings_of(order).at(0)->details.venue;
  }
  // Without those for which all its tickets were refunded.
  Showings showings_held_by(const Order& order) const;
  const std::string& category_of(const Place& place) const;
  Order* order(const Uuid& id) { return find_by(orders, id, &Order::id); }
  msg::Payment* payment(const std::string& reference) {
    return find_by(payments, reference, &msg::Payment::payment);
  }
  Refund* refund(const Uuid& id) {
    return find_by(refunds, id, [](const Refund& each) { return each.details.refund; });
  }
  KnownAttempt* attempt(const Uuid& id) {
    return find_by(attempts, id, [](const KnownAttempt& each) { return each.details.attempt; });
  }

  std::uint32_t capacity_of(const Showing& showing) const;
  std::uint32_t holders_of(const Place& place, Time now) const;
  // The same as recorded: an order past its deadline counts until its end has been.
  std::uint32_t recorded_holders_of(const Place& place) const;
  std::int64_t refunded(const std::string& payment) const;
  // Counts the tickets, not refunded, for which matches(order, place) holds.
  std::uint32_t count_tickets(auto&& matches) const {
    std::uint32_t count = 0;
    for (const Order& each : orders) {
      for (const Ticket& ticket : each.tickets)
        count += !ticket.refunded && matches(each, ticket.place);
    }
    return count;
  }
};

inline std::string category_or_standard(const std::string& category) {
  return category.empty() ? "standard" : category;
}

std::string in_lower_case(std::string text);
// From UTC. The crowd uses only zones that never change it.
Time offset_of(const std::string& zone);

// In the order in which they first appear.
std::vector<std::string> categories_of(const msg::ImportPlan& plan);

}  // namespace usher::model
