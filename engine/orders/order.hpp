// An order: one buyer's claim, from the first lock to its end.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/containers/compact_array.hpp"
#include "engine/containers/slab.hpp"
#include "engine/history/note.hpp"
#include "engine/limits.hpp"
#include "engine/orders/order_terms.hpp"
#include "engine/secret.hpp"
#include "engine/showings/showing.hpp"
#include "engine/tickets/scan.hpp"
#include "engine/types.hpp"
#include "engine/visits/visit.hpp"

namespace usher::engine {

using msg::OrderState;

// The only ways in which an order's state changes.
inline constexpr std::array<std::pair<OrderState, OrderState>, 19> kOrderTransitions{{
    {OrderState::locked, OrderState::awaiting_payment},
    {OrderState::locked, OrderState::sold},
    {OrderState::locked, OrderState::released},
    {OrderState::locked, OrderState::expired},
    {OrderState::awaiting_payment, OrderState::sold},
    {OrderState::awaiting_payment, OrderState::released},
    {OrderState::awaiting_payment, OrderState::expired},
    {OrderState::expired, OrderState::sold},
    {OrderState::sold, OrderState::refunded},
    {OrderState::sold, OrderState::cancelled},
    {OrderState::sold, OrderState::exchanged},
    {OrderState::sold, OrderState::transferred},
    {OrderState::sold, OrderState::no_show},
    {OrderState::sold, OrderState::completed},
    {OrderState::sold, OrderState::checked_in},
    {OrderState::checked_in, OrderState::away},
    {OrderState::away, OrderState::checked_in},
    {OrderState::checked_in, OrderState::completed},
    {OrderState::away, OrderState::completed},
}};

// For each state, a bit for each that may follow it.
inline constexpr auto kNextStates = [] {
  std::array<std::uint32_t, names_of(OrderState{}).size()> next{};
  for (const auto& [from, to] : kOrderTransitions) {
    next[static_cast<std::size_t>(from)] |= 1U << static_cast<int>(to);
  }
  return next;
}();

constexpr bool can_move(OrderState from, OrderState to) {
  return (kNextStates[static_cast<std::size_t>(from)] >> static_cast<int>(to) & 1) != 0;
}

constexpr bool is_unpaid(OrderState state) {
  return state == OrderState::locked || state == OrderState::awaiting_payment;
}

// It ended without ever being sold, and will be forgotten.
constexpr bool is_abandoned(OrderState state) {
  return state == OrderState::released || state == OrderState::expired;
}

// It was sold, and its last tickets have been given up.
constexpr bool is_given_up(OrderState state) {
  return state == OrderState::refunded || state == OrderState::cancelled ||
         state == OrderState::exchanged || state == OrderState::transferred;
}

constexpr bool needs_a_visit(OrderState state) {
  return state == OrderState::no_show || state == OrderState::checked_in ||
         state == OrderState::away || state == OrderState::completed;
}

// The state in which an order keeps its places.
constexpr SeatState occupancy_of(OrderState state) {
  if (is_unpaid(state)) return SeatState::locked;
  const bool is_present = state == OrderState::checked_in || state == OrderState::away;
  return state == OrderState::sold || is_present ? SeatState::sold : SeatState::free;
}

// An order's part in one showing.
struct Part {
  ShowingHandle showing;
  Links<StoredOrder> links;  // in Showing::orders
};

// Where a season's ticket stands once it is given back, until it is reclaimed or paid out.
enum class Resale : std::uint8_t { none, offered, resold };
constexpr std::array<std::string_view, 3> names_of(Resale) { return {"none", "offered", "resold"}; }

struct StoredTicket {
  Amount price;
  Place place;
  std::uint8_t part : 7 = 0;  // an index into Order::parts
  // It has left the order apart from the rest, and holds no place: it was refunded, passed on to
  // another order, or given back.
  bool refunded : 1 = false;
  TypeNumber type : 6 = kStandardType;
  Resale resale : 2 = Resale::none;
  // Its code holds this. An order never gives a serial out twice.
  std::uint16_t serial = 0;
};
static_assert(kMaxShowingsPerOrder <= 1 << 7 && kMaxTicketTypes < 1 << 6);

// What was paid for a ticket, and how much of that has been refunded.
struct TicketMoney {
  Amount share;
  Amount refunded;
  Amount fee;        // a part of the share
  Amount passed_on;  // to another order

  // Below zero if staff refunded more than the share.
  Amount kept() const { return share - refunded - passed_on; }
};
BOOST_DESCRIBE_STRUCT(TicketMoney, (), (share, refunded, fee, passed_on))

// A request with a `change` id that was carried out.
struct MadeChange {
  ChangeId id;
  Fingerprint fingerprint{};
};
BOOST_DESCRIBE_STRUCT(MadeChange, (), (id, fingerprint))

// What most orders never need, kept apart so that they stay small.
struct OrderExtras {
  std::vector<StoredAdjustment> adjustments;
  std::vector<StoredAdjustment> checkout_adjustments;
  std::string allocation;
  std::optional<Fingerprint> last_swap;
  std::optional<Visit> visit;
  std::vector<Scan> scans;
  // Until a ticket gets a new code, the serials are the tickets' positions.
  std::uint16_t next_serial = 0;
  // What swaps have added to the adjustments, whose shares go with the tickets.
  Amount swap_adjustment;
  // One for each ticket, or none: read it with money_of().
  std::vector<TicketMoney> money;
  std::vector<MadeChange> changes;  // oldest first
  // Empty until money comes from another order or goes to one: read it with funds_of().
  std::vector<Fund> funds;
  std::vector<HistoryNote> notes;  // oldest first
  // Shared only with a copy that is on its way to a snapshot.
  std::shared_ptr<OrderTerms> terms;
};

struct Buyer;
struct Reminder;
struct StoredPayment;

struct StoredOrder {
  OrderId id;
  // When its state runs out, or zero; or when an abandoned one ended.
  Instant deadline;
  Stamp created;
  Links<StoredOrder> timer;
  Links<StoredOrder> among_all;      // in Buyer::orders
  Links<StoredOrder> among_counted;  // in Buyer::list_for(state)
  Handle<Buyer> buyer;
  Fingerprint fingerprint{};
  [[no_unique_address]] CompactArray<Part, 1> parts;
  // The second of its life in which it was checked out, from 1. With 0, a note may say when.
  std::uint16_t checkout_second = 0;
  std::unique_ptr<OrderExtras> extras;
  [[no_unique_address]] CompactArray<StoredTicket, 2> tickets;  // part by part
  OrderState state{};
  bool split = false;  // its best seats are not all side by side
  std::uint32_t version = 1;
  // Those of KeyedHashes::all(), up to the last that it has.
  [[no_unique_address]] CompactArray<KeyedHash, 1> marks;
  bool counter = false;  // it was sold at the counter
  // A snapshot gives it a SavedExtras, even if that is empty by now, and state hashes depend on it.
  bool saves_extras = false;
  Handle<StoredPayment> payment;  // the one that bought it
  Handle<Reminder> reminder;      // the timer of the one that is to come
  OrderHandle handle;             // its own, while it is in the OrderBook

  ByteView key() const { return id.uuid.bytes; }
  bool has_deadline() const { return deadline != Instant() && !is_abandoned(state); }
  bool is_overdue(Instant now) const { return has_deadline() && deadline <= now; }
  const Visit* visit() const { return extras && extras->visit ? &*extras->visit : nullptr; }
  std::string_view allocation() const { return extras ? std::string_view(extras->allocation) : ""; }

  const OrderTerms* terms() const { return extras ? extras->terms.get() : nullptr; }
  const OrderOrigin* origin() const {
    return terms() && terms()->origin ? &*terms()->origin : nullptr;
  }
  bool is_season() const { return terms() && !terms()->season.empty(); }
  std::span<const Fund> stored_funds() const {
    return extras ? extras->funds : std::span<const Fund>();
  }
  std::span<const HistoryNote> notes() const {
    return extras ? extras->notes : std::span<const HistoryNote>();
  }
  bool is_paid() const { return payment || !stored_funds().empty(); }
  std::size_t position_of(const StoredTicket& ticket) const { return &ticket - tickets.begin(); }

  KeyedHashes hashes() const {
    const auto mark = [&](std::size_t at) {
      return at < marks.size() ? marks[at] : KeyedHash::none;
    };
    return {mark(0), mark(1), mark(2)};
  }
  void set_hashes(const KeyedHashes& hashes) {
    const std::array<KeyedHash, 3> all = hashes.all();
    std::size_t count = all.size();
    while (count > 0 && all[count - 1] == KeyedHash::none) --count;
    marks = decltype(marks)(std::span(all).first(count));
    saves_extras = true;
  }

  OrderExtras& need_extras() {
    if (!extras) extras = std::make_unique<OrderExtras>();
    return *extras;
  }

  bool is_in(ShowingHandle showing) const {
    return std::ranges::count(parts, showing, &Part::showing) > 0;
  }
  // The order must have a part in the showing.
  const Links<StoredOrder>& links_in(ShowingHandle showing) const {
    const Part* part = std::ranges::find(parts, showing, &Part::showing);
    USHER_CHECK(part != parts.end());
    return part->links;
  }
  Links<StoredOrder>& links_in(ShowingHandle showing) {
    return const_cast<Links<StoredOrder>&>(std::as_const(*this).links_in(showing));
  }

  // The sum of its adjustments and fees.
  Amount adjusted() const;
  Amount total() const;

  const MadeChange* find_change(const ChangeId& change) const {
    if (!extras || change.uuid.is_nil()) return nullptr;
    const auto found = std::ranges::find(extras->changes, change, &MadeChange::id);
    return found == extras->changes.end() ? nullptr : &*found;
  }
  bool has_made(const ChangeId& change) const { return find_change(change) != nullptr; }
  // A nil id is ignored.
  void note_change(const ChangeId& change, Fingerprint of_request = {}) {
    if (change.uuid.is_nil()) return;
    std::vector<MadeChange>& changes = need_extras().changes;
    if (changes.size() >= kChangesRemembered) changes.erase(changes.begin());
    changes.push_back({change, of_request});
  }

  // Counts the tickets, not refunded, for which counts(showing, place) holds.
  std::uint32_t count_tickets(auto&& counts) const {
    return static_cast<std::uint32_t>(
        std::ranges::count_if(tickets, [&](const StoredTicket& ticket) {
          return !ticket.refunded && counts(parts[ticket.part].showing, ticket.place);
        }));
  }
  std::uint32_t count_held() const {
    return count_tickets([](ShowingHandle, Place) { return true; });
  }
  bool has_tickets_in(ShowingHandle showing) const {
    return count_tickets([&](ShowingHandle in, Place) { return in == showing; }) > 0;
  }

  // These three ignore scans that were undone. A ticket's first is its admission.
  bool has_scans() const { return extras && std::ranges::any_of(extras->scans, &Scan::stands); }
  const Scan* scan_of(const StoredTicket& ticket) const {
    if (!extras) return nullptr;
    const auto found = std::ranges::find_if(extras->scans, [&](const Scan& scan) {
      return scan.serial == ticket.serial && scan.stands();
    });
    return found == extras->scans.end() ? nullptr : &*found;
  }
  const Scan* last_scan_of(const StoredTicket& ticket) const {
    const Scan* last = nullptr;
    for (const Scan& scan : extras ? extras->scans : std::span<const Scan>()) {
      if (scan.serial == ticket.serial && scan.stands()) last = &scan;
    }
    return last;
  }
  // It has a ticket that a change of plan has left behind.
  bool has_former_places() const {
    return std::ranges::any_of(
        tickets, [](const StoredTicket& ticket) { return ticket.place.former() != 0; });
  }

  std::size_t serials_left() const {
    return UINT16_MAX - (extras && extras->next_serial != 0 ? extras->next_serial : tickets.size());
  }
  std::uint16_t take_serial() {
    const auto serial = static_cast<std::uint16_t>(UINT16_MAX - serials_left());
    need_extras().next_serial = serial + 1;
    return serial;
  }
};

inline Amount sum_of(std::span<const StoredAdjustment> adjustments) {
  Amount sum;
  for (const StoredAdjustment& adjustment : adjustments) sum += adjustment.amount;
  return sum;
}

inline Amount StoredOrder::adjusted() const {
  if (!extras) return {};
  return sum_of(extras->adjustments) + sum_of(extras->checkout_adjustments) +
         extras->swap_adjustment + (extras->terms ? sum_of(extras->terms->fees) : Amount{});
}

inline Amount StoredOrder::total() const {
  Amount sum = adjusted();
  for (const StoredTicket& ticket : tickets) sum += ticket.price;
  return sum;
}

// Millions of these are in memory during a launch.
static_assert(sizeof(StoredOrder) <= 160);

}  // namespace usher::engine
