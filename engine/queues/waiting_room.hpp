// Waiting rooms: their state, and the decisions that change it.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>

#include "engine/containers/compact_array.hpp"
#include "engine/containers/table.hpp"
#include "engine/types.hpp"

namespace usher::engine {

class PlaceSet {
 public:
  void insert(std::uint32_t place) { words_[place / kWordBits] |= bit_of(place); }

  void erase(std::uint32_t place) {
    const auto word = words_.find(place / kWordBits);
    if (word == words_.end()) return;
    word->second &= ~bit_of(place);
    if (word->second == 0) words_.erase(word);
  }

  bool contains(std::uint32_t place) const {
    const auto word = words_.find(place / kWordBits);
    return word != words_.end() && (word->second & bit_of(place)) != 0;
  }

  // How many are at `first` or behind it.
  std::uint32_t count_from(std::uint32_t first) const {
    std::uint32_t count = 0;
    for (auto word = words_.lower_bound(first / kWordBits); word != words_.end(); ++word) {
      count +=
          std::popcount(word->second >> (word->first == first / kWordBits ? first % kWordBits : 0));
    }
    return count;
  }

 private:
  static constexpr std::uint32_t kWordBits = 64;
  static std::uint64_t bit_of(std::uint32_t place) { return std::uint64_t{1} << place % kWordBits; }

  std::map<std::uint32_t, std::uint64_t> words_;  // none is zero
};

// Either a showing, or a venue and a group.
struct QueueName {
  Name showing;
  Name venue;
  Name group;

  auto operator<=>(const QueueName&) const = default;
};
BOOST_DESCRIBE_STRUCT(QueueName, (), (showing, venue, group))

// All who stand before `line_end`, and had not been admitted, are now.
struct Intake {
  std::uint32_t line_end = 0;
  Instant expires_at;
  // The admissions that stay saved up, in thousandths.
  std::uint64_t credit = 0;
};
BOOST_DESCRIBE_STRUCT(Intake, (), (line_end, expires_at, credit))

struct QueueJoined {
  static constexpr DecisionType kType{80, "queue_joined"};
  QueueName queue;
  Name buyer;
  // Before the opening: the place drawn, whose holder goes to the end. Later, buyers go there.
  std::optional<std::uint32_t> drawn_place;
  // Set if nobody was waiting.
  std::optional<Intake> intake;
  // Set with `intake`, except by 0.1.0, whose admissions were no events and counted for no seat.
  bool starts_choosing = false;
};
USHER_DECISION(QueueJoined, (queue, buyer, drawn_place, intake, starts_choosing))

struct BuyersAdmitted {
  static constexpr DecisionType kType{81, "buyers_admitted"};
  QueueName queue;
  Intake intake;
  // The one who is admitted. 0.1.0 admitted several at a time, and named none.
  Name buyer;
};
USHER_DECISION(BuyersAdmitted, (queue, intake, buyer))

struct QueueDropped {
  static constexpr DecisionType kType{82, "queue_dropped"};
  QueueName queue;
};
USHER_DECISION_WITHOUT_EVENT(QueueDropped, (queue))

// How far a line has come. Places count from 0, and one is never given out twice.
struct QueueProgress {
  std::uint32_t length = 0;
  // Those before this place have lapsed; from it to the last intake's end, they may have.
  std::uint32_t lapsed_end = 0;
  std::deque<Intake> intakes;
  Instant last_intake_at;
  // Someone has joined after the opening or been admitted, so places no longer move.
  bool settled = false;

  std::uint32_t admitted_end() const { return intakes.empty() ? 0 : intakes.back().line_end; }
  std::uint32_t waiting() const { return length - admitted_end(); }
  // When the time of an admitted place is over. One that was over long ago gets zero.
  Instant expiry_of(std::uint32_t place) const;
  std::uint32_t count_admitted(Instant now) const;
  bool is_sound() const;
};
BOOST_DESCRIBE_STRUCT(QueueProgress, (), (length, lapsed_end, intakes, last_intake_at, settled))

class WaitingRoom {
 public:
  // A million of these are in memory before a launch.
  struct Member {
    CompactArray<std::uint8_t, 22> buyer;
    std::uint32_t place = 0;

    ByteView key() const { return {buyer.begin(), buyer.size()}; }
  };

  explicit WaitingRoom(std::uint64_t hash_seed, QueueProgress line = {})
      : line_(std::move(line)), members_(hash_seed) {}

  const QueueProgress& line() const { return line_; }
  const HashTable<Member>& members() const { return members_; }
  const Member* find(std::string_view buyer) const { return members_.get(bytes_of(buyer)); }

  std::uint32_t count_waiting() const { return static_cast<std::uint32_t>(waiting_.size()); }
  std::string_view waiting_behind(std::uint32_t ahead) const {
    return text_of(members_[waiting_[ahead]].key());
  }
  // A buyer is choosing from their admission until their first order, or the end of their time.
  std::uint32_t count_choosing(Instant now) const {
    return choosing_.count_from(line_.admitted_end() - line_.count_admitted(now));
  }
  bool is_yet_to_order(std::uint32_t place) const { return choosing_.contains(place); }

  Result<void> join(std::string_view buyer, std::optional<std::uint32_t> drawn_place);
  // `chooser` is the one buyer whom the intake admits, or empty if its record names none.
  Result<void> admit(const Intake& intake, std::string_view chooser, Instant now);
  void end_choosing(std::string_view buyer);
  // Lets `change` move all its times alike.
  void for_each_time(auto&& change) {
    change(line_.last_intake_at);
    for (Intake& intake : line_.intakes) change(intake.expires_at);
  }
  // For a snapshot, whose members come by place.
  Result<void> restore(std::string_view buyer, std::uint32_t place, bool yet_to_order);
  Result<void> check() const;

 private:
  QueueProgress line_;
  HashTable<Member> members_;
  std::deque<Handle<Member>> waiting_;  // the next first
  PlaceSet choosing_;                   // also those whose time ended without an order
};

struct WaitingRooms {
  std::map<QueueName, WaitingRoom> rooms;

  // Where the round of admissions stands. Not durable: one that starts over does no harm.
  Instant next_round;
  QueueName last_in_round;
  // The budget ran out in a room that had more to admit, so the next round follows at once.
  bool is_behind = false;

  const WaitingRoom* find(const QueueName& name) const {
    const auto found = rooms.find(name);
    return found == rooms.end() ? nullptr : &found->second;
  }
};

}  // namespace usher::engine
