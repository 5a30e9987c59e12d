#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "persistence/journal/log.hpp"
#include "schemas/messages.hpp"
#include "server/maintenance/snapshotter.hpp"

namespace usher::server {

// A log whose syncs can be stalled or failed.
struct FakeLog final : persistence::Log {
  std::size_t commit_bytes() const override { return limit_bytes; }
  Result<void> begin_append(Sequence first, Sequence last, ByteView bytes) override {
    USHER_CHECK(!in_flight && first == sequence + 1 && last >= first);
    in_flight = {last, bytes};
    return {};
  }
  Result<bool> poll() override {
    if (broken) return Error{"the sync failed"};
    if (stalled) return false;
    sequence = in_flight->first;
    append(records, in_flight->second);
    in_flight.reset();
    ++commits;
    return true;
  }
  Result<void> seal() override {
    ++seals;
    return {};
  }

  std::size_t limit_bytes = 1 << 18;
  bool stalled = false;
  bool broken = false;
  std::optional<std::pair<Sequence, ByteView>> in_flight;
  Sequence sequence = 0;
  Bytes records;
  int commits = 0;
  int seals = 0;
};

// Its snapshots end when the test says so.
struct FakeSnapshotter final : Snapshotter {
  Result<void> start(Sequence durable) override {
    started.push_back(durable);
    return {};
  }
  std::optional<Result<msg::Snapshot>> poll() override { return std::exchange(outcome, {}); }
  void cancel() override { cancelled = true; }

  void succeed() { outcome = msg::Snapshot{.sequence = started.back(), .bytes = 100}; }

  std::vector<Sequence> started;
  std::optional<Result<msg::Snapshot>> outcome;
  bool cancelled = false;
};

// The sale that these tests make: one hall, one showing, and a buyer for each seat.
inline msg::ImportPlan hall_of(std::uint32_t seats) {
  msg::ImportPlan plan{.name = "hall"};
  for (std::uint32_t seat = 1; seat <= seats; ++seat) {
    const std::string number = std::to_string(seat);
    plan.seats.push_back({.id = "A-" + number, .row = "A", .number = number});
  }
  return plan;
}

inline msg::AddShowing gala_after(Instant now) {
  return {.name = "gala", .plan = "hall", .starts_at = to_ms(now + std::chrono::days(7))};
}

inline msg::Lock lock_of(std::uint32_t seat, std::uint8_t buyer = 1) {
  return {.order = {{buyer, static_cast<std::uint8_t>(seat), static_cast<std::uint8_t>(seat >> 8)}},
          .buyer = "buyer-" + std::to_string(buyer),
          .items = {{.showing = "gala", .seats = {seat}}}};
}

}  // namespace usher::server
