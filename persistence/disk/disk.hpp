// Every system call that persistence makes is behind File and Disk.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace usher::persistence {

// An open file. One thread uses it at a time, and it must not outlive its Disk. It stays usable
// when its name is changed or removed.
class File {
 public:
  virtual ~File() = default;

  // Returns how many bytes it read, which is fewer than asked for only at the end of the file.
  virtual Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) = 0;
  // Readers see the bytes at once. Until sync(), a power cut may keep any of their sectors.
  virtual Result<void> write(std::uint64_t offset, ByteView bytes) = 0;
  // Makes the content and size durable. Never retry it: a second call may succeed although the
  // bytes were dropped.
  virtual Result<void> sync() = 0;
  virtual Result<std::uint64_t> size() = 0;
  // Asks that the next reads of synced bytes come from the device and not from memory.
  virtual void drop_cache() = 0;
};

enum class OpenMode {
  kRead,
  kWrite,   // and read; the file must exist
  kCreate,  // to write and read; the file must not exist
};

// One data folder, without subfolders. Errors name the file and the cause. Any thread may use it.
class Disk {
 public:
  virtual ~Disk() = default;

  // The folder as the user named it, for messages.
  virtual const std::string& folder() const = 0;
  std::string path(const std::string& name) const { return folder() + "/" + name; }

  // The names in the folder, sorted.
  virtual Result<std::vector<std::string>> list() = 0;
  virtual Result<std::unique_ptr<File>> open(const std::string& name, OpenMode mode) = 0;
  // Atomic. It replaces any file called `to`.
  virtual Result<void> rename(const std::string& from, const std::string& to) = 0;
  virtual Result<void> remove(const std::string& name) = 0;
  // Until this returns, a power cut may undo any creation, renaming or removal.
  virtual Result<void> sync_folder() = 0;
  virtual Result<std::uint64_t> free_bytes() = 0;
};

Result<bool> has_file(Disk& disk, const std::string& name);

// Files appear whole or not at all: each is written as a draft, synced, and then given its name.
//
// Lets `fill` write the file `draft` + ".tmp", then makes it durable as `name`. A failure removes
// the draft if it can.
Result<void> publish_file(Disk& disk, const std::string& draft, const std::string& name,
                          const std::function<Result<void>(File&)>& fill);

Result<void> publish_file(Disk& disk, const std::string& name, ByteView content);

// Whether the name begins as those of a store's files do.
bool has_own_prefix(std::string_view name);

// Whether this is one of our drafts, which a crash may have left behind.
bool is_draft(std::string_view name);

// Removes the drafts whose names begin with `prefix`. Nobody may be writing one of them.
Result<void> remove_drafts(Disk& disk, std::string_view prefix = {});

}  // namespace usher::persistence
