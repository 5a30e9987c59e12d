// What the tickets of an order cost after a swap.
#pragma once

#include <vector>

#include "engine/orders/claims.hpp"

namespace usher::engine {

// The tickets that a swap takes and gives, in the showings that it names. It views the state and
// the claim, and writes the prices and shares of the claim's tickets.
class SwapPrices {
 public:
  SwapPrices(const State& state, Claim& claim) : state_(state), claim_(claim) {}

  // Call it for each of the claim's items in turn, with what the order holds in that showing.
  // Places that the order keeps keep their prices and shares.
  void compare(std::size_t part, const ShowingTickets& held);
  bool changes_nothing() const { return dropped_.empty() && gained_.empty(); }

  // For a lock. New places have today's prices. Each takes over the part of the adjustments that a
  // dropped one had, and the parts that are left over go. `fees_gone` went so in earlier swaps.
  void carry_adjustments(Amount fees_gone);

  // After checkout or sale. The new places get all that was paid for the dropped ones. Returns what
  // they cost more, which must be nothing if the swap is to be made.
  Amount carry_shares();

 private:
  struct Dropped {
    std::size_t part;
    PricedPlace ticket;
  };
  struct Gained {
    std::size_t part;
    PricedPlace* ticket;
  };

  Amount extra_price() const;
  void keep_prices_of_likes();

  const State& state_;
  Claim& claim_;
  std::vector<Dropped> dropped_;
  std::vector<Gained> gained_;
  Amount dearest_fee_;  // of the tickets held
};

}  // namespace usher::engine
