#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "tests/laws/houses.hpp"

namespace usher::laws {

// Law 8. No one gets a freed seat ahead of an entry that it fits.
//
// While an entry fits what is free, no order gains a public place in its showing, and no later
// entry gets an offer. An offer is what its entry asked for, and is made and ends within the sale.
class WaitingLists {
 public:
  // The catalogue and the houses are those before the event.
  Result<void> follow(const msg::Event& event, const Catalogue& catalogue, const Houses& houses,
                      Tally& tally);

 private:
  // Only those who wait, in the order of joining.
  std::map<std::string, std::vector<msg::WaitlistPlace>> lists_;
};

}  // namespace usher::laws
