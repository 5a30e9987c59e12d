#include "engine/fairness/strikes.hpp"

#include <algorithm>

#include "engine/state.hpp"

namespace usher::engine {

const Strike* Strikes::find(std::string_view buyer, std::string_view venue, Offence offence,
                            Instant now) const {
  const Offender* offender = table_.get(bytes_of(buyer));
  if (offender == nullptr) return nullptr;
  for (const Strike& strike : offender->strikes) {
    if (strike.venue == venue && strike.offence == offence && now < strike.void_at) return &strike;
  }
  return nullptr;
}

bool Strikes::has_any(std::string_view buyer, Instant now) const {
  const Offender* offender = table_.get(bytes_of(buyer));
  return offender != nullptr && now < offender->deadline;
}

void Strikes::put(std::string_view buyer, const Strike& strike) {
  Handle<Offender> handle = table_.find(bytes_of(buyer));
  if (handle) {
    wheel_.cancel(table_, handle);
  } else {
    handle = table_.insert({std::string(buyer)});
  }
  Offender& offender = table_[handle];
  std::erase_if(offender.strikes, [&](const Strike& old) {
    return old.venue == strike.venue && old.offence == strike.offence;
  });
  offender.strikes.push_back(strike);
  offender.deadline = std::ranges::max(offender.strikes, {}, &Strike::void_at).void_at;
  wheel_.add(table_, handle);
}

bool Strikes::erase(std::string_view buyer) {
  const Handle<Offender> handle = table_.find(bytes_of(buyer));
  if (!handle) return false;
  wheel_.cancel(table_, handle);
  table_.erase(handle);
  return true;
}

const Offender* Strikes::next_to_forget(Instant now, std::uint32_t& budget) {
  const Handle<Offender> handle = wheel_.next_due(table_, now, budget);
  return handle ? &table_[handle] : nullptr;
}

Result<void> apply(State& state, Stamp /*stamp*/, const OffenderForgotten& decision) {
  if (!state.strikes.erase(decision.buyer)) return Error{"the buyer to forget has no strikes"};
  return {};
}

}  // namespace usher::engine
