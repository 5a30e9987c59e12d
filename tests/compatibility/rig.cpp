#include "tests/compatibility/rig.hpp"

#include <stdexcept>

#include "persistence/snapshots/snapshot.hpp"

namespace usher::compatibility {
namespace {

// Enough for the longest chain of stages, which is that of an archive.
constexpr int kRoundsToSettle = 40;

}  // namespace

Rig::Rig(testing::MemoryDisk& disk, Instant now)
    : disk_(disk),
      settings_{.journal = {.sync_gap = {}}},
      store_(open_store(now)),
      stages_(settings_, store_, *store_.log, clock_, engine_random_, *this),
      client_(testing::FakeClient::connect(stages_.gateway)) {}

persistence::Store Rig::open_store(Instant now) {
  clock_.advance(now - clock_.wall());
  auto store = persistence::open_store(disk_, clock_, disk_random_, kSmallFiles);
  if (!store) throw std::runtime_error(store.error().message);
  return *std::move(store);
}

msg::Reply Rig::ask(Instant at, ByteView frame) {
  if (at < now()) {
    clock_.step_wall(at - now() - server::EngineClock::kPatience);
    settle();
  }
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
    stages_.replies.take_requests();
    stages_.long_frames.step();
    stages_.engine.step();
    USHER_CHECK(stages_.journal.step().ok());
    USHER_CHECK(stages_.maintenance.step().ok());
    stages_.reader.step();
    stages_.replies.step();
    stages_.gateway.flush();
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
