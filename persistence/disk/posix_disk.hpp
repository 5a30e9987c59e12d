#pragma once

#include <memory>
#include <string>

#include "base/result.hpp"
#include "persistence/disk/disk.hpp"

namespace usher::persistence {

enum class FolderAccess {
  // Creates the folder if need be, and locks it until the Disk is destroyed or the process ends.
  // A second owner is refused. A forked child shares the lock until it calls exec.
  kOwner,
  // Takes no lock: for work that the owner has asked for, such as a snapshot.
  kBesideOwner,
  // Takes no lock, and refuses every change.
  kReadOnly,
};

// A folder of the real file system. The Disk is thread-safe, and no descriptor survives an exec.
Result<std::unique_ptr<Disk>> open_posix_disk(const std::string& folder, FolderAccess access);

}  // namespace usher::persistence
