#include "server/housekeeper.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "server/logging.hpp"

namespace usher::server {
namespace {

MemoryLevel memory_level(std::uint64_t resident, std::uint64_t limit, std::uint64_t when_full) {
  if (limit == 0 || resident < limit - limit / 5) return MemoryLevel::ample;
  if (resident < limit) return MemoryLevel::low;
  return resident <= when_full + limit / 4 ? MemoryLevel::full : MemoryLevel::overfull;
}

}  // namespace

Housekeeper::Housekeeper(Pipeline& pipeline, persistence::SegmentPreparer& preparer,
                         SnapshotScheduler& snapshots, MemoryProbe resident_bytes,
                         std::uint64_t memory_limit_bytes, const Clock& clock)
    : pipeline_(pipeline),
      preparer_(preparer),
      snapshots_(snapshots),
      resident_bytes_(std::move(resident_bytes)),
      memory_limit_bytes_(memory_limit_bytes),
      clock_(clock) {}

Result<Housekeeper::Step> Housekeeper::step() {
  constexpr std::chrono::nanoseconds kBusyWait = std::chrono::milliseconds(10);
  if (clock_.boot() >= prepare_due_) {
    const auto wait = preparer_.step();
    USHER_TRY(wait);
    prepare_due_ = clock_.boot() + *wait;
    const bool low = preparer_.low_space();
    if (pipeline_.disk_low.exchange(low) != low) {
      log_warning(low ? "the disk is nearly full: new orders are refused until space is freed"
                      : "the disk has room again");
    }
    sample_memory();
  }
  const bool answered = snapshots_.step();
  const auto wait = std::max(prepare_due_ - clock_.boot(), std::chrono::nanoseconds(0));
  return Step{answered, snapshots_.is_busy() ? std::min(wait, kBusyWait) : wait};
}

void Housekeeper::sample_memory() {
  const std::uint64_t resident = resident_bytes_();
  pipeline_.resident_bytes = resident;
  // A burst can carry memory well past the limit between two samples, and it does not come down
  // again. Were that overfull, the server would refuse orders until it was restarted.
  if (pipeline_.memory < MemoryLevel::full) bytes_when_full_ = resident;
  const MemoryLevel level = memory_level(resident, memory_limit_bytes_, bytes_when_full_);
  if (pipeline_.memory.exchange(level) >= level) return;
  log_warning(fmt::format(
      "{} MiB of memory are in use, and --memory-limit is {} MiB: {}", resident >> 20,
      memory_limit_bytes_ >> 20,
      level == MemoryLevel::low ? "ended orders are forgotten sooner" : "new orders are refused"));
}

}  // namespace usher::server
