#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "base/clock.hpp"
#include "cluster/etcd/etcd.hpp"
#include "cluster/keys.hpp"
#include "persistence/journal/log.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

// A shard's log. A leader's commit goes to etcd and then to the local journal; a standby's is in
// etcd already. An error means that the engine has been deposed. A failure of the disk ends the
// process.
class SharedLog final : public persistence::Log {
 public:
  // The replica and the clock must outlive it.
  SharedLog(std::unique_ptr<persistence::Log> local, Etcd etcd, Keys keys, Duration patience,
            server::Replica& replica, const Clock& clock);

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
  Result<void> replicate(const std::string& owner, const LogEntry& commit);
  // Repeats it until etcd answers, or for as long as the patience lasts.
  Result<Transacted> insist(const Transaction& transaction);
  auto on_disk(auto&& call);

  const std::unique_ptr<persistence::Log> local_;
  Etcd etcd_;
  const Keys keys_;
  const Duration patience_;
  server::Replica& replica_;
  const Clock& clock_;
  server::Guarded<std::string> owner_;
  std::atomic<std::chrono::nanoseconds> on_disk_since_{};
};

}  // namespace usher::cluster
