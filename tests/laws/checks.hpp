// Laws 1 to 4, each in a file of its own. An error says what does not add up, in minor units.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "base/result.hpp"
#include "tests/laws/accounts.hpp"
#include "tests/laws/price_lists.hpp"

namespace usher::laws {

// How often each law had something to check, by names such as "law 2: a refund".
using Tally = std::map<std::string, std::uint64_t>;

struct Books {
  std::map<Uuid, Account> accounts;
  std::map<Uuid, Money> refunds_due;
  std::set<std::string> cancelled_showings;
  PriceLists prices;
};

// An event, and the books before it. If it has an order, that order's account before and after.
struct Change {
  const msg::Event& event;
  const Books& books;
  const Account& before;
  const Account& after;
  Tally& tally;

  void count(const char* what, bool is_met = true) const {
    if (is_met) ++tally[what];
  }
};

Result<void> check_balance(const Change& change);
Result<void> check_refund_limits(const Change& change);
Result<void> check_returns(const Change& change);
Result<void> check_direct_price(const Change& change);

}  // namespace usher::laws
