// Who waits for seats of a showing to come free. The state owns the lists, and none ever moves.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/types.hpp"

namespace usher::engine {

using msg::WaitlistState;

// Seats side by side, of a category or of any; or places in an area. Names are the plan's.
struct Wish {
  std::uint32_t quantity = 0;
  std::string category;
  std::string area;

  auto operator<=>(const Wish&) const = default;
};
BOOST_DESCRIBE_STRUCT(Wish, (), (quantity, category, area))

struct WaitlistEntry {
  std::string buyer;
  Wish wish;
  std::uint32_t place = 0;  // counts the joins of its list
  Instant joined_at;
  ChangeId change;
  WaitlistState state{};
  OrderId order;  // its offer
};
BOOST_DESCRIBE_STRUCT(WaitlistEntry, (), (buyer, wish, place, joined_at, change, state, order))

// Without `ahead` and `expires_at`.
msg::WaitlistPlace describe_entry(std::string_view showing, const WaitlistEntry& entry);

// It replaces an entry of the buyer's that is over. A snapshot has one for each entry.
struct WaitlistJoined {
  static constexpr DecisionType kType{150, "waitlist_joined"};
  Name showing;
  WaitlistEntry entry;
};
USHER_DECISION(WaitlistJoined, (showing, entry))

// A buyer who waits leaves, or cannot be given their offer.
struct WaitlistLeft {
  static constexpr DecisionType kType{151, "waitlist_left"};
  Name showing;
  WaitlistEntry entry;
};
USHER_DECISION(WaitlistLeft, (showing, entry))

// The oldest entries of an archived showing leave memory.
struct WaitlistTrimmed {
  static constexpr DecisionType kType{152, "waitlist_trimmed"};
  Name showing;
  std::uint32_t count = 0;
};
USHER_DECISION_WITHOUT_EVENT(WaitlistTrimmed, (showing, count))

class WaitingList {
 public:
  explicit WaitingList(const Name& showing) : showing_(showing) {}

  const Name& showing() const { return showing_; }
  // By place.
  const std::map<std::uint32_t, WaitlistEntry>& entries() const { return entries_; }
  const WaitlistEntry* find(std::string_view buyer) const;
  // The places of those who wait. Only the first of each wish can be next, so finding an offer
  // takes no longer in a longer list.
  const std::map<Wish, std::set<std::uint32_t>>& waiting() const { return waiting_; }
  std::uint64_t count(WaitlistState state) const {
    return counts_.at(static_cast<std::size_t>(state));
  }
  std::uint64_t count_waiting_before(std::uint32_t place) const;
  std::uint32_t next_place() const { return entries_.empty() ? 0 : entries_.rbegin()->first + 1; }
  // Before this, no wish can be met.
  bool may_offer_at(Instant now) const { return look_at_ <= now; }

 private:
  friend class Waitlists;

  void count_in(const WaitlistEntry& entry, bool is_in);
  void erase(const WaitlistEntry& entry);

  Name showing_;
  std::map<std::uint32_t, WaitlistEntry> entries_;
  std::map<std::string_view, WaitlistEntry*> by_buyer_;
  std::map<Wish, std::set<std::uint32_t>> waiting_;
  std::vector<std::uint64_t> waiting_bits_;  // by place
  std::array<std::uint64_t, names_of(WaitlistState{}).size()> counts_{};
  mutable Instant look_at_ = Instant::max();
};

// After an error from any change, the state must be thrown away.
class Waitlists {
 public:
  const std::map<Name, WaitingList>& all() const { return lists_; }
  std::size_t bytes() const;

  // When to look for an offer next. That is a cache: looking too often changes no answer.
  void look_at(const WaitingList& list, Instant when) const;
  // Call it for anything that may let a wish be met. The list may be null.
  void stir(const WaitingList* list) const {
    if (list != nullptr) look_at(*list, {});
  }
  const WaitingList* next_to_look_at(Instant now) const;

  // Returns the showing's list.
  Result<WaitingList*> add(const WaitlistJoined& joined);
  // Moves the buyer's entry on, from waiting, or else if `order` is its offer. Says if it did.
  bool move_on(WaitingList& list, std::string_view buyer, WaitlistState to, const OrderId& order);
  // Says if the list is gone.
  bool trim(WaitingList& list, std::uint32_t count);

 private:
  std::map<Name, WaitingList> lists_;
  std::size_t entries_ = 0;
  mutable std::set<std::pair<Instant, Name>> agenda_;
};

// For apply() and snapshot loading.
Result<void> add_waitlist_entry(State& state, const WaitlistJoined& joined);

}  // namespace usher::engine
