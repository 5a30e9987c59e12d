#include "engine/picker/single_gaps.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "engine/picker/search.hpp"

namespace usher::engine {
namespace {

// The showing's seats before and after a choice. It views its arguments.
class Choice {
 public:
  Choice(const StoredShowing& showing, Pool pool, const ShowingTickets& item, OrderHandle replaces)
      : showing_(showing), pool_(pool), replaces_(replaces) {
    for (const PricedPlace& ticket : item.tickets) {
      if (ticket.place.is_seat()) seats_.push_back(ticket.place.index());
    }
    std::ranges::sort(seats_);
  }

  const SeatList& seats() const { return seats_; }

  SeatList neighbours_of(std::uint32_t seat) const {
    const SeatBits& joins = showing_.plan->seating().joins_next();
    SeatList neighbours;
    if (seat > 0 && joins[seat - 1]) neighbours.push_back(seat - 1);
    if (joins[seat] && seat + 1 < showing_.plan->seat_count()) neighbours.push_back(seat + 1);
    return neighbours;
  }

  bool strands(std::uint32_t seat) const {
    return is_single(seat, &Choice::is_free_after) && !is_single(seat, &Choice::is_free_before);
  }

  bool could_be_avoided_in(std::uint16_t category) const {
    const StoredPlan& plan = *showing_.plan;
    RunShape shape;
    for (const std::uint32_t seat : seats_) {
      if (plan.category_of(Place::seat(seat)) != category) continue;
      ++shape.size;
      shape.accessible += plan.seating().accessible()[seat] ? 1 : 0;
    }
    if (shape.size > kMaxBestSeats) return false;
    ZoneFilter filter;
    filter.categories.set(category);
    const std::array sources{SearchedShowing{&SeatIndex::of(showing_, pool_, {})}};
    const Rank best = Search(plan, sources, filter).best(shape);
    return best != kNoRun && best >> kRankStrandsShift == 0;
  }

 private:
  bool is_free_before(std::uint32_t seat) const {
    return showing_.stock.state_of(seat, pool_) == SeatState::free;
  }

  bool is_free_after(std::uint32_t seat) const {
    return (is_free_before(seat) || (replaces_ && showing_.stock.owner_of(seat) == replaces_)) &&
           !std::ranges::binary_search(seats_, seat);
  }

  bool is_single(std::uint32_t seat, bool (Choice::*is_free)(std::uint32_t) const) const {
    const auto is_open = [&](std::uint32_t each) { return (this->*is_free)(each); };
    return is_open(seat) && std::ranges::none_of(neighbours_of(seat), is_open);
  }

  const StoredShowing& showing_;
  Pool pool_;
  OrderHandle replaces_;
  SeatList seats_;
};

}  // namespace

Checked<void> check_single_gaps(const StoredShowing& showing, Pool pool, const ShowingTickets& item,
                                OrderHandle replaces) {
  const StoredPlan& plan = *showing.plan;
  const Choice choice(showing, pool, item, replaces);
  for (const std::uint32_t seat : choice.seats()) {
    for (const std::uint32_t next : choice.neighbours_of(seat)) {
      if (!choice.strands(next) ||
          !choice.could_be_avoided_in(plan.category_of(Place::seat(seat)))) {
        continue;
      }
      return refuse_in(showing, Status::leaves_gap,
                       fmt::format("seat {} would be left alone: take it too, or move by a seat",
                                   plan.label_of(Place::seat(next))),
                       {.seats = {next}});
    }
  }
  return {};
}

}  // namespace usher::engine
