#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/random.hpp"
#include "persistence/disk/disk.hpp"

namespace usher::testing {

// A data folder in memory that knows what has reached the device and what is only in the page
// cache. It is deterministic, and not thread-safe.
class MemoryDisk final : public persistence::Disk {
 public:
  enum class Fault {
    // This operation and all later ones fail without effect, until the next restart.
    kCrash,
    // This operation alone fails. A write leaves its first half. A sync does as Linux does: the
    // bytes stay readable, but no later sync writes them unless they are written again.
    kError,
  };

  MemoryDisk() = default;
  // An independent copy, unsynced changes included.
  MemoryDisk(const MemoryDisk& other);
  MemoryDisk& operator=(const MemoryDisk&) = delete;

  const std::string& folder() const override { return folder_; }
  Result<std::vector<std::string>> list() override;
  Result<std::unique_ptr<persistence::File>> open(const std::string& name,
                                                  persistence::OpenMode mode) override;
  Result<void> rename(const std::string& from, const std::string& to) override;
  Result<void> remove(const std::string& name) override;
  Result<void> sync_folder() override;
  Result<std::uint64_t> free_bytes() override;

  // How many writes, syncs, creations, renamings and removals have been tried.
  std::uint64_t operations() const { return operations_; }
  // Lets that many more operations through, and strikes the one after.
  void fail_after(std::uint64_t operations, Fault fault);
  // Whether that fault has struck since the last restart.
  bool struck() const { return struck_; }
  // Files cannot grow beyond this in total.
  void set_capacity(std::uint64_t bytes) { capacity_bytes_ = bytes; }
  std::uint64_t used_bytes() const;

  // Both restarts clear any fault, and make the files that were open fail from then on.
  // The process dies, and the page cache lives on.
  void restart_process();
  // Keeps a random subset of the unsynced sectors, sizes and changes to the folder.
  void lose_power(Random& random);

  // For looking at files and damaging them. These are durable at once, and count as no operation.
  Bytes contents(const std::string& name) const;
  void put(const std::string& name, Bytes bytes);
  void erase(const std::string& name);
  // Every file as a reader would see it.
  std::map<std::string, Bytes> files() const;

 private:
  class OpenFile;
  struct Content {
    Bytes cached;
    Bytes durable;
    std::set<std::uint64_t> dirty_sectors;
  };
  using Names = std::map<std::string, std::shared_ptr<Content>>;
  // A creation has no `from`, and a removal no `to`.
  struct NameChange {
    std::string from;
    std::string to;
    std::shared_ptr<Content> content;

    void apply(Names& names) const;
  };

  Result<void> begin_operation(const std::string& name);
  Result<void> change_name(const std::string& from, const std::string& to);
  Error failure(const std::string& name, const char* cause) const;

  std::string folder_ = "data";
  Names names_;
  Names durable_names_;
  std::vector<NameChange> unsynced_changes_;
  std::uint64_t capacity_bytes_ = std::uint64_t{1} << 40;
  std::uint64_t operations_ = 0;
  std::uint64_t restarts_ = 0;
  std::optional<std::uint64_t> fault_at_;
  Fault fault_ = Fault::kCrash;
  bool struck_ = false;
  bool crashed_ = false;
};

}  // namespace usher::testing
