// How payments that are done with, and the seats of plans that nothing uses, leave memory.
//
// One decision files all of them. From then on they are no part of a snapshot, and whoever writes
// one first writes the filing's file. Each engine keeps them at hand until a snapshot on its own
// disk has passed that decision, so a standby needs nothing from its leader. No reply tells whether
// they are still at hand, but that of ListFilings.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "engine/filing/filed_keys.hpp"
#include "engine/payments/ledger.hpp"
#include "engine/plans/plan.hpp"

namespace usher::engine {

struct FilingMade {
  static constexpr DecisionType kType{83, "filing_made"};
  std::uint64_t payments = 0;  // all that are done with
  // Covers those of them that have refunds. The others are whole in their showings' archives.
  std::optional<TimeSpan> times;
  std::vector<PlanId> plans;
};
USHER_DECISION_WITHOUT_EVENT(FilingMade, (payments, times, plans))

// A filing, if enough waits for one or something has waited long enough.
std::optional<FilingMade> next_filing(const State& state, const Context& context);

struct StoredFiling {
  Sequence archive = 0;  // the decision that made it
  Instant filed_at;
  std::optional<TimeSpan> times;
};
BOOST_DESCRIBE_STRUCT(StoredFiling, (), (archive, filed_at, times))

// What a filing still has in memory.
struct UnfreedFiling {
  std::size_t position = 0;  // in Filings::all()
  Ledger::Arrivals payments;
  std::map<PlanId, std::vector<PlanSeat>> seats;
  std::size_t seat_bytes = 0;
};

// What the `records` of a page of payments hold, one after the other.
struct FiledPayment {
  SavedPayment payment;
  std::vector<StoredRefund> refunds;
};
BOOST_DESCRIBE_STRUCT(FiledPayment, (), (payment, refunds))

// The `records` of a page of seats are a list of this many, or of the rest.
inline constexpr std::uint32_t kSeatsPerFiledPage = 2048;

class Filings {
 public:
  // Oldest first.
  const std::vector<StoredFiling>& all() const { return all_; }
  // So many of them have their files.
  std::size_t written() const { return written_; }
  const std::deque<UnfreedFiling>& unfreed() const { return unfreed_; }
  // Null if nothing of that filing is in memory.
  const UnfreedFiling* find_unfreed(Sequence archive) const;
  // Of the payments and refunds that have left.
  const FiledKeys& keys() const { return keys_; }
  // The same once all have left. It walks them.
  FiledKeys all_keys(const Ledger& ledger) const;
  std::size_t bytes() const;

  void add(const StoredFiling& filing, UnfreedFiling unfreed);
  // Frees what was filed by decisions up to `written_through`, whose files must be durable. Each
  // payment costs one of the budget. Returns whether work is left.
  bool free_written(Ledger& ledger, Sequence written_through, std::uint32_t budget);

  Result<void> restore(const StoredFiling& filing);
  Result<void> restore(const SavedFiledKeys& keys) { return keys_.restore(keys); }

 private:
  std::vector<StoredFiling> all_;
  std::size_t written_ = 0;
  std::deque<UnfreedFiling> unfreed_;
  std::size_t seat_bytes_ = 0;
  FiledKeys keys_;
};

// The payment's key, and then those of its refunds.
std::vector<std::uint64_t> filed_keys_of(const Ledger& ledger, const StoredPayment& payment);

}  // namespace usher::engine
