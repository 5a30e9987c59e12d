#pragma once

#include <utility>

#include "tests/failover/scheduler.hpp"
#include "tests/support/memory_disk.hpp"

namespace usher::failover {

// A disk in memory whose syncs take time, so that other tasks run, and crashes come, between a
// write and its sync.
class SlowDisk final : public persistence::Disk {
 public:
  explicit SlowDisk(Scheduler& scheduler) : scheduler_(scheduler) {}

  // Call one of these after the process was killed.
  void restart_process() {
    is_syncing_ = false;
    disk_.restart_process();
  }
  void lose_power(Random& random) {
    restart_process();
    disk_.lose_power(random);
  }
  void stall_until(Time time) { stalled_until_ = time; }

  // The journal and the preparer of segments sync under one mutex, and a task that waited for it
  // would stop all others. So the second runs only between syncs, and takes no time.
  bool is_syncing() const { return is_syncing_; }
  auto in_no_time(auto&& work) {
    is_instant_ = true;
    auto result = work();
    is_instant_ = false;
    return result;
  }

  const std::string& folder() const override { return disk_.folder(); }
  Result<std::vector<std::string>> list() override { return disk_.list(); }
  Result<std::unique_ptr<persistence::File>> open(const std::string& name,
                                                  persistence::OpenMode mode) override {
    USHER_TRY_LET(file, disk_.open(name, mode));
    return std::unique_ptr<persistence::File>(std::make_unique<SlowFile>(*this, std::move(file)));
  }
  Result<void> rename(const std::string& from, const std::string& to) override {
    return disk_.rename(from, to);
  }
  Result<void> remove(const std::string& name) override { return disk_.remove(name); }
  Result<void> sync_folder() override {
    take_time();
    return disk_.sync_folder();
  }
  Result<std::uint64_t> free_bytes() override { return disk_.free_bytes(); }

 private:
  class SlowFile final : public persistence::File {
   public:
    SlowFile(SlowDisk& disk, std::unique_ptr<File> file) : disk_(disk), file_(std::move(file)) {}

    Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
      return file_->read(offset, into);
    }
    Result<void> write(std::uint64_t offset, ByteView bytes) override {
      return file_->write(offset, bytes);
    }
    Result<void> sync() override {
      disk_.take_time();
      return file_->sync();
    }
    Result<std::uint64_t> size() override { return file_->size(); }
    void drop_cache() override {}

   private:
    SlowDisk& disk_;
    const std::unique_ptr<File> file_;
  };

  void take_time() {
    if (is_instant_) return;
    is_syncing_ = true;
    scheduler_.sleep(scheduler_.up_to(std::chrono::milliseconds(2)));
    while (scheduler_.now() < stalled_until_) scheduler_.sleep(std::chrono::milliseconds(100));
    is_syncing_ = false;
  }

  Scheduler& scheduler_;
  testing::MemoryDisk disk_;
  Time stalled_until_{0};
  bool is_syncing_ = false;
  bool is_instant_ = false;
};

}  // namespace usher::failover
