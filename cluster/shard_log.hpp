// A shard's log in etcd: how it is written, read and trimmed.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/clock.hpp"
#include "cluster/etcd/etcd.hpp"
#include "cluster/keys.hpp"
#include "cluster/settings.hpp"
#include "persistence/journal/log.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

// A shard's log. A leader's commit goes to etcd and then to the local journal; a standby's is in
// etcd already. An error means that the engine has been deposed. A failure of the disk ends the
// process. The journal's thread drives it.
class SharedLog final : public persistence::Log {
 public:
  // The replica and the clock must outlive it.
  SharedLog(std::unique_ptr<persistence::Log> local, std::unique_ptr<Etcd> etcd, Keys keys,
            const ClusterSettings& settings, server::Replica& replica, Clock& clock);

  // Any thread may call these two. The owner's value is set before the engine first decides, and
  // emptied only when all that it decided has been committed.
  void set_owner(std::string owner) { owner_.set(std::move(owner)); }
  // How long the call to the disk that is under way has taken.
  std::chrono::nanoseconds disk_stall() const;

  std::size_t commit_bytes() const override { return local_->commit_bytes(); }
  Result<void> begin_append(Sequence first, Sequence last, ByteView records) override;
  Result<bool> poll() override;
  Result<void> seal() override;
  bool is_shared() const override { return true; }
  Result<void> confirm() override;

 private:
  Result<void> replicate(const std::string& owner, Sequence first, Sequence last, ByteView records);
  // Repeats it until etcd answers, or for as long as the patience lasts.
  Result<Transacted> insist(const Transaction& transaction);
  auto on_disk(auto&& call);

  const std::unique_ptr<persistence::Log> local_;
  const std::unique_ptr<Etcd> etcd_;
  const Keys keys_;
  const Duration patience_;
  const std::size_t part_bytes_;
  server::Replica& replica_;
  Clock& clock_;
  server::Guarded<std::string> owner_;
  std::atomic<std::chrono::nanoseconds> on_disk_since_{};
};

// Turns the entries of a shard's log, a page at a time, into runs of whole commits, for a standby.
// A Member owns it.
class LogReader {
 public:
  // `last` is the last decision that the engine has.
  LogReader(Keys keys, Sequence last) : keys_(std::move(keys)), last_(last) {}

  Sequence last() const { return last_; }
  // Goes on after decisions that came another way.
  void skip_to(Sequence last);

  // Read it in one transaction with the head.
  KeyStep next_page() const;
  // On a slow link a large page would time out for ever.
  void fit_pages(bool was_read);

  // Adds to `runs`. False if what comes next has been trimmed. An error is damage.
  Result<bool> take(const std::vector<StoredKey>& page, Sequence head,
                    std::deque<server::CommittedRun>& runs);

 private:
  static constexpr std::int64_t kMostPageEntries = 64;

  Keys keys_;
  std::int64_t page_entries_ = kMostPageEntries;
  Sequence last_;
  // The parts so far of a commit that has more.
  server::CommittedRun partial_;
  std::uint32_t next_part_ = 0;
};

// Keeps etcd small, for the leader. A Member owns it.
class Trimmer {
 public:
  explicit Trimmer(Keys keys) : keys_(std::move(keys)) {}

  // Call it about once a second, with the boot clock.
  Result<void> step(Etcd& etcd, const std::string& owner, Sequence durable,
                    std::chrono::nanoseconds now);

 private:
  // The last decision that was durable five seconds ago.
  Sequence old_enough(Sequence durable, std::chrono::nanoseconds now);

  Keys keys_;
  std::deque<std::pair<std::chrono::nanoseconds, Sequence>> recent_;
  Sequence aged_ = 0;
  Sequence trimmed_ = 0;
  std::chrono::nanoseconds compacted_at_{0};
};

}  // namespace usher::cluster
