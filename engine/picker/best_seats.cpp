#include "engine/picker/best_seats.hpp"

#include <algorithm>

#include "engine/closing/closing.hpp"
#include "engine/picker/search.hpp"
#include "engine/plans/plan.hpp"
#include "engine/showings/sale_window.hpp"

namespace usher::engine {
namespace {

// The work of a split grows with the number of seats times the number of accessible ones.
constexpr std::uint32_t kMostToSplit = 100;

// One item's way from its filters to its seats.
class Pick {
 public:
  Pick(const State& state, const msg::Item& item, const msg::BestSeats& best, Instant now,
       Claim& claim)
      : state_(state), best_(best), now_(now), claim_(claim) {
    add_part(item.showing);
    for (const std::string& name : best.also_in) add_part(name);
  }

  std::optional<Verdict> run(bool& split) {
    const StoredPlan& plan = *showing_at(parts_[0]).plan;
    if (best_.category.empty()) {
      filter_.categories.set();
    } else if (const auto category = find_category(plan, best_.category)) {
      filter_.categories.set(*category);
    }
    if (!best_.section.empty()) {
      if (const auto section = find_section(plan, best_.section)) filter_.section = *section;
    }
    const auto asked = filter_.categories;
    const std::uint32_t allowed = seats_per_order(state_, claim_);
    for (const std::size_t part : parts_) USHER_TRY(add_source(part, asked, allowed));

    const Search search(plan, {sources_.data(), sources_.size()}, filter_);
    const RunShape whole{best_.count, best_.accessible};
    if (const Rank rank = search.best(whole); rank != kNoRun) {
      for (std::uint32_t at = 0; at < whole.size; ++at) take(first_seat_of(rank) + at);
      return {};
    }
    for (const std::size_t part : parts_) {
      if (auto first = reclaim_seats(state_, claim_.showings[part], now_)) return first;
    }
    const std::uint32_t fitting =
        search.count(false, whole.size - whole.accessible) + search.count(true, whole.accessible);
    if (fitting < whole.size) return sold_out(fitting, asked);
    const SeatList seats = best_.allow_split ? best_groups(search, whole) : SeatList();
    if (seats.empty()) return not_together();
    for (const std::uint32_t seat : seats) take(seat);
    split = true;
    return {};
  }

 private:
  const StoredShowing& showing_at(std::size_t part) const {
    return state_.showings[claim_.showings[part]];
  }

  void add_part(std::string_view showing) {
    const auto name_of = [](const ShowingTickets& item) { return item.showing.view(); };
    parts_.push_back(std::ranges::find(claim_.items, showing, name_of) - claim_.items.begin());
  }

  // When the first seat that passes the filters, free or not, goes on sale, if any passes.
  std::optional<Instant> opening_of_fitting(const StoredShowing& showing, Pool pool,
                                            const std::bitset<kMaxPlanCategories>& asked,
                                            PriceRange prices) const {
    std::optional<Instant> first;
    for (const Seating::Zone& zone : showing.plan->seating().zones()) {
      if (!asked[zone.category] || (filter_.section && *filter_.section != zone.section)) continue;
      const Instant opening = std::min(claim_.opens_at, opening_of(showing, pool, zone.category));
      if ((first && *first <= opening) || !has_price_in(showing, zone, prices)) continue;
      first = opening;
      if (opening <= now_) break;
    }
    return first;
  }

  // Narrows the filter to what one more showing sells now. A sale that is closed, or a party that
  // is too large, is refused as that and not for a want of seats.
  Checked<void> add_source(std::size_t part, const std::bitset<kMaxPlanCategories>& asked,
                           std::uint32_t allowed) {
    const StoredShowing& showing = showing_at(part);
    if (showing.closure.stops_sales()) return refuse_closed(showing);
    USHER_TRY_LET(pool, pool_for(showing, claim_));
    const PriceRange prices{{best_.min_price}, {best_.max_price.value_or(kMaxAmount.minor)}};
    // While prices go by category, one index serves every range of prices.
    const bool by_category = showing.seat_prices.size() == 0;
    Instant opens_at = Instant::max();
    bool some_open_later = false;
    for (std::size_t category = 0; category < showing.details.prices.size(); ++category) {
      if (!asked[category]) continue;
      const Instant opening = std::min(claim_.opens_at, opening_of(showing, pool, category));
      opens_at = std::min(opens_at, opening);
      some_open_later = some_open_later || now_ < opening;
      if (now_ < opening || (by_category && !prices.holds(showing.details.prices[category]))) {
        filter_.categories.reset(category);
      }
    }
    if (some_open_later) {
      opens_at = opening_of_fitting(showing, pool, asked, prices).value_or(opens_at);
    }
    if (!claim_.is_move) USHER_TRY(check_on_sale(showing, pool, opens_at, now_));
    const auto& tickets = claim_.items[part].tickets;
    USHER_TRY(check_order_size(showing, allowed, tickets.size() + best_.count));

    SearchedShowing& source = sources_.emplace_back();
    source.index = &SeatIndex::of(showing, pool, by_category ? PriceRange{} : prices);
    for (const PricedPlace& ticket : tickets) {
      if (ticket.place.is_seat()) source.claimed.push_back(ticket.place.index());
    }
    return {};
  }

  void take(std::uint32_t seat) {
    const Place place = Place::seat(seat);
    for (const std::size_t part : parts_) {
      claim_.items[part].tickets.push_back({place, showing_at(part).price_of(place)});
    }
  }

  // Free or not.
  bool has_enough_accessible(const std::bitset<kMaxPlanCategories>& asked) const {
    const Seating& seating = showing_at(parts_[0]).plan->seating();
    std::uint32_t found = 0;
    for (const Seating::Block& block : seating.blocks()) {
      if (found >= best_.accessible) break;
      const Seating::Zone& zone = seating.zones()[block.zone];
      if (!asked[zone.category] || filter_.section.value_or(zone.section) != zone.section) continue;
      found += count_bits(seating.accessible().around(block.first) >> SeatBits::kLead &
                          low_bits(block.size));
    }
    return found >= best_.accessible;
  }

  Refused sold_out(std::uint32_t fitting, const std::bitset<kMaxPlanCategories>& asked) const {
    if (!has_enough_accessible(asked)) {
      return refuse_in(showing_at(parts_[0]), Status::sold_out,
                       "the seats asked for do not include that many accessible ones, free or not",
                       {.available = fitting, .cause = msg::RefusalCause::no_accessible_seats});
    }
    return refuse_in(showing_at(parts_[0]), Status::sold_out,
                     fmt::format("free seats that fit the request: {} of {}", fitting, best_.count),
                     {.available = fitting});
  }

  Refused not_together() const {
    if (best_.allow_split || best_.count == 1) {
      return refuse_in(showing_at(parts_[0]), Status::no_seats_together,
                       "the free seats that fit are couple seats, which sell in pairs",
                       {.cause = msg::RefusalCause::couple_seats});
    }
    return refuse_in(
        showing_at(parts_[0]), Status::no_seats_together,
        "enough seats are free, but not side by side: ask for fewer, or allow a split");
  }

  const State& state_;
  const msg::BestSeats& best_;
  Instant now_;
  Claim& claim_;
  boost::container::small_vector<std::size_t, 2> parts_;  // indexes into the claim's items
  boost::container::small_vector<SearchedShowing, 2> sources_;
  ZoneFilter filter_;
};

}  // namespace

Checked<void> check_best_seats(const StoredShowing& showing, const msg::BestSeats& best) {
  if (best.count == 0 || best.count > kMaxBestSeats) {
    return refuse(Status::invalid_quantity,
                  fmt::format("ask for 1 to {} best seats, not {}", kMaxBestSeats, best.count));
  }
  if (best.accessible > best.count) {
    return refuse(Status::invalid_quantity,
                  fmt::format("the {} accessible seats are among the best seats, of which there "
                              "are only {}",
                              best.accessible, best.count));
  }
  if (best.allow_split && best.count * best.accessible > kMostToSplit) {
    return refuse(Status::invalid_quantity,
                  fmt::format("{} seats that may be split can include at most {} accessible ones",
                              best.count, kMostToSplit / best.count));
  }
  USHER_TRY(check_amount("the least price", best.min_price, showing.details.currency));
  USHER_TRY(
      check_amount("the greatest price", best.max_price.value_or(0), showing.details.currency));
  if (best.min_price > best.max_price.value_or(best.min_price)) {
    return refuse(Status::invalid_amount, "the least price is above the greatest");
  }
  const StoredPlan& plan = *showing.plan;
  if (!best.category.empty()) USHER_TRY(find_category(plan, best.category));
  // A frozen showing sells nothing, and its plan's sections may have left memory.
  if (!best.section.empty() && !showing.closure.is_frozen()) {
    USHER_TRY(find_section(plan, best.section));
  }
  return {};
}

std::optional<Verdict> pick_best_seats(const State& state, const std::vector<msg::Item>& items,
                                       Instant now, Claim& claim, bool& split) {
  for (const msg::Item& item : items) {
    if (!item.best) continue;
    if (auto obstacle = Pick(state, item, *item.best, now, claim).run(split)) return obstacle;
  }
  return {};
}

}  // namespace usher::engine
