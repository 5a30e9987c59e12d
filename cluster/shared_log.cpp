#include "cluster/shared_log.hpp"

#include <algorithm>
#include <thread>

#include "server/logging.hpp"

namespace usher::cluster {
namespace {

// A third of what etcd takes in one request by default.
constexpr std::size_t kPartBytes = std::size_t{512} << 10;
constexpr const char* kOwnerIsAnother = "its lease has ended, or another engine has the shard";

}  // namespace

SharedLog::SharedLog(std::unique_ptr<persistence::Log> local, Etcd etcd, Keys keys,
                     Duration patience, server::Replica& replica, const Clock& clock)
    : local_(std::move(local)),
      etcd_(std::move(etcd)),
      keys_(std::move(keys)),
      patience_(patience),
      replica_(replica),
      clock_(clock) {}

auto SharedLog::on_disk(auto&& call) {
  on_disk_since_ = clock_.boot();
  auto result = call();
  on_disk_since_ = std::chrono::nanoseconds(0);
  server::die_if_disk_failed(result);
  return result;
}

std::chrono::nanoseconds SharedLog::disk_stall() const {
  const std::chrono::nanoseconds since = on_disk_since_;
  return since.count() == 0 ? since : clock_.boot() - since;
}

Result<void> SharedLog::begin_append(Sequence first, Sequence last, ByteView records) {
  if (const std::string owner = owner_.get(); !owner.empty()) {
    USHER_TRY(replicate(owner, {.first = first, .last = last, .records = records}));
  }
  return on_disk([&] { return local_->begin_append(first, last, records); });
}

Result<bool> SharedLog::poll() {
  return on_disk([&] { return local_->poll(); });
}

Result<void> SharedLog::seal() {
  return on_disk([&] { return local_->seal(); });
}

Result<void> SharedLog::confirm() {
  const std::string owner = owner_.get();
  if (owner.empty()) return {};
  const auto done =
      insist({.expect = {{keys_.owner(), owner}}, .then = {KeyStep::get(keys_.head())}});
  USHER_TRY(done);
  // An engine that has just handed over owes only refusals that send its clients elsewhere.
  if (done->held || owner_.get().empty()) return {};
  return Error{kOwnerIsAnother};
}

// Parts count for nothing until the last has moved the head, and the next owner erases them.
Result<void> SharedLog::replicate(const std::string& owner, const LogEntry& commit) {
  const std::string new_head = std::to_string(commit.last);
  LogEntry entry = commit;
  entry.parts = static_cast<std::uint32_t>((commit.records.size() + kPartBytes - 1) / kPartBytes);
  for (; entry.part < entry.parts; ++entry.part) {
    const ByteView rest = commit.records.subspan(entry.part * kPartBytes);
    entry.records = rest.first(std::min(rest.size(), kPartBytes));
    Transaction append{
        .expect = {{keys_.owner(), owner}, {keys_.head(), std::to_string(commit.first - 1)}},
        .otherwise = {KeyStep::get(keys_.owner()), KeyStep::get(keys_.head())}};
    append.then.push_back(KeyStep::put(keys_.entry(entry.last, entry.part), encode_entry(entry)));
    if (entry.part + 1 == entry.parts) append.then.push_back(KeyStep::put(keys_.head(), new_head));
    const auto done = insist(append);
    USHER_TRY(done);
    // Only the owner moves the head, so an attempt that seemed to fail has been committed.
    if (!done->held && (done->value(0) != owner || done->value(1) != new_head)) {
      return Error{kOwnerIsAnother};
    }
  }
  return {};
}

Result<Transacted> SharedLog::insist(const Transaction& transaction) {
  constexpr Duration kPause{20};
  const auto give_up_at = clock_.boot() + patience_;
  while (true) {
    auto done = etcd_.transact(transaction);
    if (done || replica_.deposed || clock_.boot() >= give_up_at) return done;
    std::this_thread::sleep_for(kPause);
  }
}

}  // namespace usher::cluster
