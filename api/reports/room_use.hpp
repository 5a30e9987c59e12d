// The arithmetic of the room report. Nothing here asks a server. For one thread.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/time.hpp"
#include "schemas/messages.hpp"

namespace usher::api {

struct RoomFigures {
  std::uint64_t slots = 0;
  std::uint64_t bookings = 0;
  std::uint64_t arrivals = 0;
  std::uint64_t cancellations = 0;
  std::uint64_t no_shows = 0;
  std::uint64_t open_seat_slots = 0;
  std::uint64_t used_seat_slots = 0;

  void add(const RoomFigures& other);
  // To one decimal. None if there is nothing to divide by.
  std::optional<double> cancellation_percent() const;
  std::optional<double> utilisation_percent() const;
};

// Adds up one room by the day. Give it all the slots, and then each order once.
class RoomUse {
 public:
  RoomUse(std::string room, Instant now) : room_(std::move(room)), now_ms_(to_ms(now)) {}

  // It must have its counts, unless it was cancelled.
  void add(const msg::Showing& slot);
  // It counts on the day of its first slot in the room; its seats count in each slot.
  void add(const msg::Order& order);

  RoomFigures on(const std::string& date) const;

 private:
  struct OpenSlot {
    std::string date;
    std::int64_t starts_at = 0;
    std::int64_t ends_at = 0;
    std::uint64_t unused = 0;  // of the places that are open now
    // A seat that one reader left and another took in the same slot counts once.
    std::set<std::uint32_t> used_seats;
  };

  void count_booking(const msg::Order& order);
  void count_stay(const msg::Order& order);

  std::string room_;
  std::int64_t now_ms_;
  std::map<std::string, OpenSlot> open_slots_;
  std::map<std::string, RoomFigures> days_;
};

}  // namespace usher::api
