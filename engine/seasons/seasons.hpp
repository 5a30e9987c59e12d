// Seasons, and the tickets that their holders have given back. The state owns both.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "engine/containers/heap_bytes.hpp"
#include "engine/orders/order_decisions.hpp"
#include "engine/pricing/tariff.hpp"

namespace usher::engine {

// It is also what the state holds. A season never changes.
struct SeasonAdded {
  static constexpr DecisionType kType{140, "season_added"};
  Name name;
  Name venue;
  PlanId plan_id{};
  Currency currency;
  std::vector<Name> showings;
  std::vector<CategoryPrice> prices;  // one for each category of the plan
  std::optional<Instant> opens_at;
  Fingerprint fingerprint{};
  Name by;
};
USHER_DECISION(SeasonAdded,
               (name, venue, plan_id, currency, showings, prices, opens_at, fingerprint, by))

// What giving back and reclaiming both record.
struct SeasonChange {
  OrderFacts order;
  TicketsByShowing tickets;
  std::vector<std::uint16_t> positions;  // of those, among all the order's
  MadeChange change;
};
BOOST_DESCRIBE_STRUCT(SeasonChange, (), (order, tickets, positions, change))

struct TicketsGivenBack {
  static constexpr DecisionType kType{141, "tickets_given_back"};
  SeasonChange facts;
};
USHER_DECISION(TicketsGivenBack, (facts))

struct TicketsReclaimed {
  static constexpr DecisionType kType{142, "tickets_reclaimed"};
  SeasonChange facts;
};
USHER_DECISION(TicketsReclaimed, (facts))

// Finds the tickets whose Resale is not `none`. It is derived from the orders.
class Resales {
 public:
  struct Ticket {
    OrderHandle order;
    std::uint16_t position = 0;
  };

  bool has_offers() const { return !offered_.empty(); }
  // The oldest order's, if several have given back a place of one area.
  std::optional<Ticket> find_offered(ShowingHandle showing, Place place) const;
  // An order that is owed the share of a ticket that has resold.
  OrderHandle next_to_pay() const {
    return resold_.empty() ? OrderHandle{} : resold_.begin()->second;
  }
  std::size_t size() const { return offered_.size() + resold_.size(); }
  std::size_t bytes() const { return size() * kNodeBytes<decltype(offered_)>; }

  // The only way in which a ticket's Resale changes, while its order is in the state.
  void set(StoredOrder& order, std::size_t position, Resale resale);
  // For an order that joins the state, and one that leaves it.
  void add(const StoredOrder& order);
  void remove(const StoredOrder& order);

 private:
  void list(const StoredOrder& order, std::size_t position, bool is_listed);

  // By showing and place, and then as `resold_`.
  std::map<std::tuple<std::uint32_t, Place, Sequence, std::uint16_t>, OrderHandle> offered_;
  // By the decision that made the order, and the ticket's position.
  std::map<std::pair<Sequence, std::uint16_t>, OrderHandle> resold_;
};

// For apply(): these places have just been sold, so whoever gave one back is owed its share.
void note_resales(State& state, const TicketsByShowing& sold);

Result<void> add_season(State& state, const SeasonAdded& season);

}  // namespace usher::engine
