#include "tests/laws/price_lists.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace usher::laws {

const Money* PriceLists::List::own_price(const Spot& spot) const {
  const auto found = spot.is_area ? by_seat.end() : by_seat.find(spot.index);
  return found == by_seat.end() ? nullptr : &found->second;
}

void PriceLists::enter(const msg::Event& event) {
  List& list = lists_[event.showing->name];
  if (event.type == EventType::showing_added) list = {};
  list.by_category = event.showing->prices;
  for (const msg::SeatPrice& price : event.showing->seat_prices) {
    for (const std::uint32_t seat : price.seats) {
      list.by_seat.erase(seat);
      if (price.amount) list.by_seat[seat] = *price.amount;
    }
  }
}

std::vector<std::size_t> PriceLists::categories_of(const Ticket& ticket) const {
  if (const auto known = categories_.find(ticket.spot); known != categories_.end()) {
    return known->second;
  }
  std::vector<std::size_t> all(lists_.at(ticket.showing).by_category.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

bool PriceLists::learn(const Ticket& bought) {
  const List& list = lists_.at(bought.showing);
  if (const Money* own = list.own_price(bought.spot)) return *own == bought.price;
  std::vector<std::size_t> possible = categories_of(bought);
  std::erase_if(possible, [&](std::size_t at) { return list.by_category.at(at) != bought.price; });
  if (possible.empty()) return false;
  categories_[bought.spot] = std::move(possible);
  return true;
}

PriceLists::Range PriceLists::today(const Ticket& ticket) const {
  const List& list = lists_.at(ticket.showing);
  if (const Money* own = list.own_price(ticket.spot)) return {*own, *own};
  Range range{std::numeric_limits<Money>::max(), 0};
  for (const std::size_t category : categories_of(ticket)) {
    range.least = std::min(range.least, list.by_category.at(category));
    range.most = std::max(range.most, list.by_category.at(category));
  }
  return range;
}

}  // namespace usher::laws
