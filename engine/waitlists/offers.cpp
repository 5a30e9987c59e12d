#include "engine/waitlists/offers.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "engine/closing/closing.hpp"
#include "engine/orders/order_operations.hpp"
#include "engine/orders/shares.hpp"
#include "engine/picker/best_seats.hpp"
#include "engine/pricing/order_price.hpp"
#include "engine/requests/paging.hpp"
#include "engine/requests/validation.hpp"
#include "engine/showings/sale_window.hpp"

namespace usher::engine {
namespace {

// Fills the claim with public seats or places that meet the wish, whoever it is for. Returns what
// stands in the way, if anything.
Obstacle claim_wish(const State& state, ShowingHandle handle, const Wish& wish, Instant now,
                    Claim& claim) {
  const StoredShowing& showing = state.showings[handle];
  std::vector<msg::Item> items{{.showing = std::string(showing.details.name)}};
  if (wish.area.empty()) {
    items[0].best = {.count = wish.quantity, .category = wish.category};
  } else {
    items[0].area = wish.area;
    items[0].quantity = wish.quantity;
  }
  claim.may_pick = true;
  USHER_TRY(resolve_items(state, items, claim));
  if (wish.area.empty()) {
    bool split = false;
    return pick_best_seats(state, items, now, claim, split);
  }
  const std::uint16_t category = showing.plan->category_of(claim.items[0].tickets[0].place);
  USHER_TRY(
      check_on_sale(showing, Pool::everyone, opening_of(showing, Pool::everyone, category), now));
  USHER_TRY(check_order_size(showing, showing.policy.seats_per_order, wish.quantity));
  return check_places_free(state, handle, Pool::everyone, claim.items[0], {}, now);
}

// Nothing but time opens a category, so the list must wake for it by itself.
Instant next_opening(const StoredShowing& showing, Instant now) {
  Instant next = Instant::max();
  for (std::size_t category = 0; category < showing.details.prices.size(); ++category) {
    const Instant opens_at = opening_of(showing, Pool::everyone, category);
    if (opens_at > now) next = std::min(next, opens_at);
  }
  return next;
}

// The first entry that waits for something that a change of plan has taken away. Null for none.
const WaitlistEntry* first_in_vain(const StoredShowing& showing) {
  if (showing.history.former.empty()) return nullptr;
  const StoredPlan& plan = *showing.plan;
  const WaitlistEntry* first = nullptr;
  for (const auto& [wish, places] : showing.waitlist->waiting()) {
    const bool is_in_plan =
        !wish.area.empty() ? plan.find_area(wish.area).has_value()
                           : plan.seat_count() > 0 &&
                                 (wish.category.empty() ||
                                  std::ranges::count(plan.layout().categories, wish.category) > 0);
    if (!is_in_plan && (first == nullptr || *places.begin() < first->place))
      first = &showing.waitlist->entries().at(*places.begin());
  }
  return first;
}

// The first entry whose wish can be met, with the claim that meets it. Before that, one whose wish
// never can, with an empty claim. Null for none.
const WaitlistEntry* first_to_fit(const State& state, ShowingHandle handle, Instant now,
                                  Claim& claim) {
  const StoredShowing& showing = state.showings[handle];
  const WaitingList& list = *showing.waitlist;
  // What is left of an archived showing's list is still to be freed.
  if (showing.closure.is_frozen()) return nullptr;
  if (const WaitlistEntry* entry = first_in_vain(showing)) return entry;
  std::vector<std::uint32_t> firsts;
  if (showing.policy.offer_time && sale_state(showing, now) == msg::ShowingState::selling) {
    for (const auto& [wish, places] : list.waiting()) {
      if (wish.quantity > showing.stock.counts().free) break;
      firsts.push_back(*places.begin());
    }
  }
  std::ranges::sort(firsts);
  for (const std::uint32_t place : firsts) {
    const WaitlistEntry& entry = list.entries().at(place);
    claim = {.is_offer = true};
    if (!claim_wish(state, handle, entry.wish, now, claim)) return &entry;
  }
  state.waitlists.look_at(list, next_opening(showing, now));
  return nullptr;
}

Decision offer_to(const State& state, ShowingHandle handle, const WaitlistEntry& entry,
                  Claim& claim, const Context& context) {
  const StoredShowing& showing = state.showings[handle];
  if (claim.items.empty()) return WaitlistLeft{showing.details.name, entry};
  OrderLocked locked{
      .order = {.buyer = Name(entry.buyer), .currency = showing.details.currency},
      .expires_at = std::min(context.now + showing.policy.offer_time.value_or(Duration()),
                             closing_of(showing, Pool::everyone))};
  const Obstacle obstacle = check_claim(state, claim, entry.buyer, context.now);
  if (const auto* overdue = obstacle ? std::get_if<ExpireFirst>(&*obstacle) : nullptr) {
    return lapse_of(state, state.orders[overdue->order], context);
  }
  if (obstacle || !price_order(state, {}, claim, locked.order, locked.adjustments, locked.terms)) {
    return WaitlistLeft{showing.details.name, entry};
  }
  locked.order.id = {context.random.uuid()};
  need(locked.terms).is_offer = true;
  locked.order.items = std::move(claim.items);
  share_by_price(locked.order);
  return locked;
}

Checked<Wish> wish_of(const StoredShowing& showing, const msg::JoinWaitlist& request) {
  if (request.quantity == 0)
    return refuse(Status::invalid_quantity, "the quantity must be at least 1");
  if (!request.category.empty() && !request.area.empty()) {
    return invalid("a wish names a category or an area, not both");
  }
  Wish wish{request.quantity};
  if (!request.category.empty()) {
    USHER_TRY_LET(category, find_category(*showing.plan, request.category));
    wish.category = showing.plan->layout().categories[category];
  }
  if (!request.area.empty()) {
    USHER_TRY_LET(area, find_area(*showing.plan, request.area));
    wish.area = showing.plan->label_of(area);
  } else if (showing.plan->seat_count() == 0) {
    return invalid(fmt::format("{} has no seats: name an area", request.showing));
  }
  return wish;
}

const WaitlistEntry* entry_of(const StoredShowing& showing, std::string_view buyer) {
  return showing.waitlist != nullptr ? showing.waitlist->find(buyer) : nullptr;
}

// Brings the buyer's entry up to date: its offer may have run out, or one may be due.
Obstacle settle_entry(const State& state, ShowingHandle showing, std::string_view buyer,
                      Instant now) {
  const WaitlistEntry* entry = entry_of(state.showings[showing], buyer);
  const OrderHandle offer = entry != nullptr ? state.orders.find(entry->order) : OrderHandle{};
  if (offer && state.orders[offer].is_overdue(now)) return ExpireFirst{offer};
  return offer_first(state, showing, now);
}

// Passes only a wish that fails for want of seats.
Obstacle check_cannot_be_met(const State& state, ShowingHandle showing, const Wish& wish,
                             Instant now) {
  Claim claim;
  Obstacle obstacle = claim_wish(state, showing, wish, now, claim);
  if (!obstacle) {
    return refuse_in(state.showings[showing], Status::wrong_state,
                     "these seats can be had now: lock them instead of waiting");
  }
  const auto* refused = std::get_if<Refused>(&*obstacle);
  const bool is_short = refused != nullptr && (refused->status == Status::sold_out ||
                                               refused->status == Status::no_seats_together);
  return is_short ? Obstacle() : std::move(obstacle);
}

Checked<void> check_list_has_room(const WaitingList* list, const Wish& wish) {
  if (list == nullptr) return {};
  if (list->next_place() == kMaxWaitlistJoins) {
    return over_limit("waitlist_length", kMaxWaitlistJoins,
                      "the waiting list has given out all its places");
  }
  if (list->waiting().size() < kMaxWishes || list->waiting().contains(wish)) return {};
  return over_limit("waitlist_wishes", kMaxWishes,
                    fmt::format("a waiting list can have {} different wishes", kMaxWishes));
}

msg::WaitlistPlace describe_place(const State& state, const StoredShowing& showing,
                                  const WaitlistEntry& entry) {
  msg::WaitlistPlace place = describe_entry(showing.details.name, entry);
  const OrderHandle offer = state.orders.find(entry.order);
  if (entry.state == WaitlistState::offered && offer) {
    place.expires_at = to_ms(state.orders[offer].deadline);
  }
  return place;
}

Answered answer_with_entry(const State& state, const auto& request, msg::WaitlistPlace& out) {
  USHER_TRY_LET(handle, find_unfrozen_showing(state, request.showing));
  const StoredShowing& showing = state.showings[handle];
  const WaitlistEntry* entry = entry_of(showing, request.buyer);
  if (entry == nullptr) {
    return refuse_in(showing, Status::not_in_queue, "the buyer has not joined the waiting list");
  }
  out = describe_place(state, showing, *entry);
  if (entry->state == WaitlistState::waiting) {
    out.ahead = showing.waitlist->count_waiting_before(entry->place);
  }
  return {};
}

void describe_counts(const WaitingList& list, auto& out) {
  out.waiting = list.count(WaitlistState::waiting);
  out.offered = list.count(WaitlistState::offered);
  out.lapsed = list.count(WaitlistState::lapsed);
  out.bought = list.count(WaitlistState::bought);
}

}  // namespace

bool is_offer_due(const State& state, ShowingHandle showing, Instant now) {
  Claim claim;
  return first_to_fit(state, showing, now, claim) != nullptr;
}

Decision make_offer(const State& state, ShowingHandle showing, const Context& context) {
  Claim claim;
  const WaitlistEntry* entry = first_to_fit(state, showing, context.now, claim);
  USHER_CHECK(entry != nullptr);
  return offer_to(state, showing, *entry, claim, context);
}

std::optional<Decision> next_waitlist_step(const State& state, const Context& context,
                                           std::uint32_t& budget) {
  // About how many wishes can be tried in the time of one timer.
  constexpr std::uint32_t kWishesPerTimer = 2;
  while (budget > 0) {
    const WaitingList* list = state.waitlists.next_to_look_at(context.now);
    if (list == nullptr) break;
    const ShowingHandle showing = state.showings.find(list->showing());
    if (state.showings[showing].closure.is_frozen()) {
      return WaitlistTrimmed{list->showing(), std::exchange(budget, 0)};
    }
    budget -= std::min<std::size_t>(budget, 1 + list->waiting().size() / kWishesPerTimer);
    Claim claim;
    if (const WaitlistEntry* entry = first_to_fit(state, showing, context.now, claim)) {
      return offer_to(state, showing, *entry, claim, context);
    }
  }
  return std::nullopt;
}

Verdict decide(const State& state, const msg::JoinWaitlist& request, const Context& context) {
  const Instant now = context.now;
  if (!is_name(request.buyer)) return invalid(name_rule("the buyer"));
  USHER_TRY_LET(handle, find_unfrozen_showing(state, request.showing));
  const StoredShowing& showing = state.showings[handle];
  USHER_TRY_LET(wish, wish_of(showing, request));
  if (Obstacle first = settle_entry(state, handle, request.buyer, now)) return *std::move(first);
  if (const WaitlistEntry* entry = entry_of(showing, request.buyer)) {
    const bool is_open =
        entry->state == WaitlistState::waiting || entry->state == WaitlistState::offered;
    const bool is_resend = !request.change.is_nil() && entry->change.uuid == request.change;
    if ((is_open || is_resend) && entry->wish == wish) return Unchanged{};
    if (is_resend) return refuse_reused_change(request.change);
    if (is_open) {
      return refuse_in(showing, Status::wrong_state,
                       "the buyer already waits for other seats: leave the list first");
    }
  }
  if (showing.closure.stops_sales()) return refuse_closed(showing);
  if (!showing.policy.offer_time) {
    return refuse_in(
        showing, Status::wrong_state,
        fmt::format("{} has no waiting list: its policy needs an offer_time", request.showing));
  }
  USHER_TRY(check_not_banned(state, request.buyer, KeyedHash::none, now));
  if (auto obstacle = check_cannot_be_met(state, handle, wish, now)) return *std::move(obstacle);
  USHER_TRY(check_list_has_room(showing.waitlist, wish));
  if (!context.at_capacity.empty()) return refuse_at_capacity(context);
  return WaitlistJoined{showing.details.name,
                        {.buyer = request.buyer,
                         .wish = std::move(wish),
                         .place = showing.waitlist != nullptr ? showing.waitlist->next_place() : 0,
                         .joined_at = now,
                         .change = {request.change}}};
}

Verdict decide(const State& state, const msg::GetWaitlistPlace& request, const Context& context) {
  USHER_TRY_LET(showing, find_unfrozen_showing(state, request.showing));
  return settle_entry(state, showing, request.buyer, context.now).value_or(Unchanged{});
}

Verdict decide(const State& state, const msg::LeaveWaitlist& request, const Context& context) {
  USHER_TRY_LET(handle, find_unfrozen_showing(state, request.showing));
  const StoredShowing& showing = state.showings[handle];
  const WaitlistEntry* entry = entry_of(showing, request.buyer);
  if (entry == nullptr) return Unchanged{};
  if (entry->state == WaitlistState::waiting) return WaitlistLeft{showing.details.name, *entry};
  const OrderHandle offer = state.orders.find(entry->order);
  if (entry->state != WaitlistState::offered || !offer) return Unchanged{};
  if (state.orders[offer].is_overdue(context.now)) return ExpireFirst{offer};
  return OrderReleased{next_facts(state, state.orders[offer])};
}

Answered answer(const State& state, const msg::JoinWaitlist& request, Instant /*now*/,
                msg::WaitlistPlace& out) {
  return answer_with_entry(state, request, out);
}

Answered answer(const State& state, const msg::GetWaitlistPlace& request, Instant /*now*/,
                msg::WaitlistPlace& out) {
  return answer_with_entry(state, request, out);
}

Answered answer(const State& state, const msg::LeaveWaitlist& request, Instant /*now*/,
                msg::WaitlistPlace& out) {
  return answer_with_entry(state, request, out);
}

Answered answer(const State& state, const msg::GetWaitlist& request, Instant /*now*/,
                msg::Waitlist& out) {
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  USHER_TRY_LET(handle, find_unfrozen_showing(state, request.showing));
  const StoredShowing& showing = state.showings[handle];
  out = {.showing = request.showing};
  if (showing.waitlist == nullptr) return {};
  const WaitingList& list = *showing.waitlist;
  describe_counts(list, out);

  PageBudget budget(request.limit);
  auto at = list.entries().lower_bound(std::min<Sequence>(cursor.sequence, kMaxWaitlistJoins));
  std::uint64_t ahead = at == list.entries().end() ? 0 : list.count_waiting_before(at->first);
  for (; at != list.entries().end() && !budget.is_spent(); ++at) {
    budget.add_result(0);
    msg::WaitlistPlace& place =
        out.entries.emplace_back(describe_place(state, showing, at->second));
    if (place.state == WaitlistState::waiting) place.ahead = ahead++;
  }
  if (at != list.entries().end()) out.next = format_cursor({.sequence = at->first});
  return {};
}

Answered answer(const State& state, const msg::ListWaitlists& request, Instant /*now*/,
                msg::VenueScope venues, msg::WaitlistPage& out) {
  USHER_TRY_LET(cursor, parse_cursor(request.after));
  out = {};
  PageBudget budget(request.limit);
  const auto& lists = state.waitlists.all();
  for (auto at = lists.lower_bound(cursor.showing); at != lists.end(); ++at) {
    const auto& [showing, list] = *at;
    if (!venues.has(state.showings[state.showings.find(showing)].details.venue)) continue;
    if (budget.is_spent()) {
      out.next = format_cursor({.showing = showing});
      break;
    }
    budget.add_result(0);
    describe_counts(list, out.waitlists.emplace_back(msg::WaitlistCounts{std::string(showing)}));
  }
  return {};
}

}  // namespace usher::engine
