#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/laws/accounts.hpp"

namespace usher::laws {

// What each place costs today. Events give a showing's prices by category but not the plan's
// layout, so a place's category is narrowed down from the prices at which it has been bought.
class PriceLists {
 public:
  struct Range {
    Money least = 0;
    Money most = 0;
  };

  // For a showing that was added or updated.
  void enter(const msg::Event& event);
  // Learns from a ticket that was just bought. False if it cannot cost that.
  bool learn(const Ticket& bought);
  Range today(const Ticket& ticket) const;

 private:
  struct List {
    std::vector<Money> by_category;
    std::map<std::uint32_t, Money> by_seat;

    const Money* own_price(const Spot& spot) const;
  };

  std::vector<std::size_t> categories_of(const Ticket& ticket) const;

  std::map<std::string, List> lists_;
  std::map<Spot, std::vector<std::size_t>> categories_;  // those that it may be in
};

}  // namespace usher::laws
