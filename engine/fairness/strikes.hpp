// Buyers' counts of abandoned locks and no-shows, and the pauses that they earn. All times here
// are steady ones: see ClockMoves.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/containers/table.hpp"
#include "engine/containers/timing_wheel.hpp"
#include "engine/types.hpp"

namespace usher::engine {

enum class Offence : std::uint8_t { abandoned_lock, no_show };
constexpr std::array<std::string_view, 2> names_of(Offence) {
  return {"abandoned_lock", "no_show"};
}

// Where a buyer stands with one offence in one venue. The decision that ends an order carries it.
struct Strike {
  std::string venue;
  Offence offence{};
  std::uint32_t count = 0;
  Instant paused_until;
  // From then on it counts for nothing. It is never before the pause is over.
  Instant void_at;
};
BOOST_DESCRIBE_STRUCT(Strike, (), (venue, offence, count, paused_until, void_at))

struct Offender {
  std::string buyer;
  std::vector<Strike> strikes;
  Instant deadline;  // when all of them are void
  Links<Offender> timer;

  ByteView key() const { return bytes_of(buyer); }
};
BOOST_DESCRIBE_STRUCT(Offender, (), (buyer, strikes))

struct OffenderForgotten {
  static constexpr DecisionType kType{72, "offender_forgotten"};
  Name buyer;
};
USHER_DECISION_WITHOUT_EVENT(OffenderForgotten, (buyer))

class Strikes {
 public:
  explicit Strikes(std::uint64_t hash_seed) : table_(hash_seed) {}

  // Null if there is none, or it is void.
  const Strike* find(std::string_view buyer, std::string_view venue, Offence offence,
                     Instant now) const;
  bool has_any(std::string_view buyer, Instant now) const;
  const HashTable<Offender>& table() const { return table_; }

  // Replaces the buyer's strike of that venue and offence.
  void put(std::string_view buyer, const Strike& strike);
  bool erase(std::string_view buyer);
  // One whose strikes are all void, which the caller must erase.
  const Offender* next_to_forget(Instant now, std::uint32_t& budget);

 private:
  HashTable<Offender> table_;
  TimingWheel<Offender> wheel_{Duration(1024), 1 << 16};
};

}  // namespace usher::engine
