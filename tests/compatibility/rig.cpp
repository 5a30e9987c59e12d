#include "tests/compatibility/rig.hpp"

#include <stdexcept>

#include "persistence/snapshot.hpp"

namespace usher::compatibility {
namespace {

constexpr persistence::StoreOptions kSmallFiles{
    .block_bytes = 512, .segment_bytes = 16 << 10, .fill_bytes_per_second = 0};
constexpr persistence::SnapshotOptions kKeepHistory{.bytes_per_second = 0,
                                                    .history = std::chrono::days(1000)};
// Enough for the longest chain of stages, which is that of an archive.
constexpr int kRoundsToSettle = 40;

}  // namespace

Rig::Rig(testing::MemoryDisk& disk, Instant now)
    : disk_(disk),
      settings_{.journal = {.sync_gap = {}}},
      store_(open_store(now)),
      pipeline_(settings_.pipeline),
      gateway_(settings_.gateway, store_.report.store_id, clock_, pipeline_.requests),
      replies_(pipeline_, gateway_),
      engine_(pipeline_, std::move(store_.state), settings_.engine, store_.report.store_id, clock_,
              engine_random_),
      journal_(pipeline_, *store_.log, store_.report.sequence, settings_.journal, clock_),
      snapshots_(pipeline_, store_.report.snapshot_sequence, store_.report.replayed_bytes,
                 settings_.snapshots, *this, clock_),
      housekeeper_(
          pipeline_, *store_.preparer, snapshots_, [] { return std::uint64_t{0}; },
          settings_.memory_limit_bytes, clock_),
      reader_(pipeline_, disk_, store_.identity, clock_),
      client_(testing::FakeClient::connect(gateway_)) {}

persistence::Store Rig::open_store(Instant now) {
  clock_.advance(now - clock_.wall());
  auto store = persistence::open_store(disk_, clock_, disk_random_, kSmallFiles);
  if (!store) throw std::runtime_error(store.error().message);
  return *std::move(store);
}

msg::Reply Rig::ask(Instant at, ByteView frame) {
  clock_.advance(at - now());
  settle();
  client_->send_bytes(frame);
  settle();
  std::vector<msg::Reply> replies = client_->take_replies();
  if (replies.size() != 1) throw std::runtime_error("a request did not get one reply");
  return std::move(replies[0]);
}

void Rig::settle() {
  for (int round = 0; round < kRoundsToSettle; ++round) {
    client_->pump();
    gateway_.take_requests();
    engine_.step();
    USHER_CHECK(journal_.step().ok());
    USHER_CHECK(housekeeper_.step().ok());
    reader_.step();
    replies_.step();
    gateway_.flush();
  }
}

Result<void> Rig::start(Sequence durable) {
  snapshot_up_to_ = durable;
  return {};
}

std::optional<Result<msg::Snapshot>> Rig::poll() {
  const auto report =
      persistence::take_snapshot(disk_, clock_, disk_random_, snapshot_up_to_, kKeepHistory);
  if (!report) return report.error();
  return msg::Snapshot{.sequence = report->sequence, .bytes = report->bytes};
}

}  // namespace usher::compatibility
