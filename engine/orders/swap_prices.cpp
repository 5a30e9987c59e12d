#include "engine/orders/swap_prices.hpp"

#include <algorithm>
#include <map>

namespace usher::engine {
namespace {

Amount adjustment_of(const PricedPlace& ticket) {
  return ticket.share.value_or(ticket.price) - ticket.price;
}

// A discount never becomes a larger part of the price. Otherwise a buyer could have a coupon worked
// out on the dearest seats, and then swap to the cheapest.
Amount inherited_adjustment(const PricedPlace& old, Amount price) {
  const Amount adjustment = adjustment_of(old);
  if (adjustment >= Amount{} || price >= old.price) return adjustment;
  return {static_cast<std::int64_t>(static_cast<__int128_t>(adjustment.minor) * price.minor /
                                    old.price.minor)};
}

}  // namespace

void SwapPrices::compare(std::size_t part, const ShowingTickets& held) {
  auto left = held.tickets;
  for (const PricedPlace& ticket : left) {
    dearest_fee_ = std::max(dearest_fee_, adjustment_of(ticket));
  }
  for (PricedPlace& ticket : claim_.items[part].tickets) {
    const auto kept = std::ranges::find(left, ticket.place, &PricedPlace::place);
    if (kept == left.end()) {
      gained_.push_back({part, &ticket});
      continue;
    }
    ticket = *kept;
    left.erase(kept);
  }
  for (const PricedPlace& ticket : left) dropped_.push_back({part, ticket});
}

void SwapPrices::carry_adjustments(Amount fees_gone) {
  // Dearest first, and otherwise as they were.
  std::multimap<Amount, Dropped, std::greater<>> left;
  std::multimap<Amount, Gained, std::greater<>> gained;
  for (const Dropped& each : dropped_) left.emplace(each.ticket.price, each);
  for (const Gained& each : gained_) gained.emplace(each.ticket->price, each);
  for (const auto& entry : gained) {
    const auto [part, ticket] = entry.second;
    const auto replaced =
        std::ranges::find(left, part, [](const auto& each) { return each.second.part; });
    if (replaced != left.end()) {
      ticket->share = ticket->price + inherited_adjustment(replaced->second.ticket, ticket->price);
      left.erase(replaced);
      continue;
    }
    // Or swapping down and up again would shed the fees.
    const Amount fee = std::clamp(fees_gone, Amount{}, dearest_fee_);
    ticket->share = ticket->price + fee;
    fees_gone = fees_gone - fee;
  }
}

Amount SwapPrices::extra_price() const {
  Amount extra;
  for (const Gained& gained : gained_) extra += gained.ticket->price;
  for (const Dropped& dropped : dropped_) extra = extra - dropped.ticket.price;
  return extra;
}

// A place's like has its category, and the same price today.
void SwapPrices::keep_prices_of_likes() {
  std::vector<Dropped> left = dropped_;
  for (const Gained& gained : gained_) {
    const StoredShowing& showing = state_.showings[claim_.showings[gained.part]];
    const auto like = std::ranges::find_if(left, [&](const Dropped& dropped) {
      const Place place = dropped.ticket.place;
      return dropped.part == gained.part && showing.price_of(place) == gained.ticket->price &&
             showing.plan->category_of(place) == showing.plan->category_of(gained.ticket->place);
    });
    if (like == left.end()) continue;
    gained.ticket->price = like->ticket.price;
    left.erase(like);
  }
}

Amount SwapPrices::carry_shares() {
  if (extra_price() != Amount{}) keep_prices_of_likes();
  std::vector<PricedPlace*> heirs;
  for (const Gained& gained : gained_) heirs.push_back(gained.ticket);
  if (heirs.empty()) {
    for (ShowingTickets& item : claim_.items) {
      for (PricedPlace& ticket : item.tickets) heirs.push_back(&ticket);
    }
  }
  Amount freed;
  for (const Dropped& dropped : dropped_) freed += dropped.ticket.share.value_or(Amount{});
  std::vector<Amount> prices;
  for (const PricedPlace* heir : heirs) prices.push_back(heir->price);
  const std::vector<Amount> parts = share_out(freed, prices);
  for (std::size_t at = 0; at < heirs.size(); ++at) {
    heirs[at]->share = heirs[at]->share.value_or(Amount{}) + parts[at];
  }
  return extra_price();
}

}  // namespace usher::engine
