// The engine's bounds, as plain values.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/plan_limits.hpp"

namespace usher::engine {

// Bounds that an operator or a test may choose. They shape new decisions only, never a replay.
struct EngineLimits {
  std::uint32_t plan_seats = kDefaultPlanSeats;
  // Payments that bought nothing and are not yet paid back. Past this, more are answered `busy`.
  std::uint32_t unmatched_payments = 100'000;
  // Overdue orders that one request may expire before it is answered `busy`.
  std::uint32_t expiries_per_request = 64;
  // Timers, and orders of cancelled or archived showings, looked at in one call of Engine::advance.
  std::uint32_t timers_per_step = 256;
  // Payments that are done with, and unused plans, are filed once they take so much memory for
  // each 8 MiB of the state.
  std::uint32_t filing_bytes = 512 << 10;
};

// What adding or changing a showing costs, in timers: see EngineLimits::timers_per_step.
inline constexpr std::uint32_t kTimersPerShowing = 15;

// Bounds of the formats.
inline constexpr std::size_t kMaxItemsPerOrder = 64;
inline constexpr std::size_t kMaxShowingsPerOrder = 100;  // which only a season reaches
inline constexpr std::size_t kMaxPaymentsPerOrder = 16;
inline constexpr std::size_t kMaxTicketsPerOrder = 1000;
inline constexpr std::uint32_t kMaxBestSeats = 64;
inline constexpr std::size_t kMaxAdjustmentsPerOrder = 32;
// Refunds of one payment beyond one for each of its order's tickets.
inline constexpr std::size_t kMaxExtraRefunds = 32;
// An order remembers the ids of its latest changes.
inline constexpr std::size_t kChangesRemembered = 256;
// And the latest notes of its history, with so many tickets in them.
inline constexpr std::size_t kNotesRemembered = 64;
inline constexpr std::size_t kNotedTickets = 2000;
inline constexpr std::size_t kMaxTitleBytes = 256;
inline constexpr std::size_t kMaxFreeDetails = 32;
inline constexpr std::size_t kMaxFreeDetailBytes = 16'384;  // keys and values together
inline constexpr std::size_t kMaxAllocations = 100;         // of one showing
inline constexpr std::size_t kMaxShowingsPerChange = 1000;
inline constexpr std::size_t kMaxSeatsPerChange = 20'000;
// Of one showing.
inline constexpr std::size_t kMaxTicketTypes = 60;
inline constexpr std::size_t kMaxTypePrices = 1000;
inline constexpr std::size_t kMaxFees = 8;
inline constexpr std::size_t kMaxGates = 250;
inline constexpr std::size_t kMaxPlanChanges = 250;
inline constexpr std::uint32_t kMaxWaitlistJoins = 1'000'000;
inline constexpr std::size_t kMaxWishes = 1000;  // that differ, among those who wait

// Below 2^24, since a client of shards puts the shard in the high bits of a voucher's number.
inline constexpr std::size_t kMaxVouchers = 16'000'000;
inline constexpr std::size_t kMaxVouchersPerBatch = 2000;
inline constexpr std::size_t kMaxShowingsPerVoucher = 1000;
inline constexpr std::size_t kMaxSeasons = 10'000;
inline constexpr std::size_t kMaxProductions = 100'000;
inline constexpr std::size_t kMaxPriceLists = 100'000;
inline constexpr std::size_t kMaxChangesPerPiece = 64;
inline constexpr std::size_t kMaxChangesPerSet = 50'000;
inline constexpr std::size_t kMaxBookingsPerSeries = 60;

}  // namespace usher::engine
