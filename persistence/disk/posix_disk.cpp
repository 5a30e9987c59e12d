#include "persistence/disk/posix_disk.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "persistence/disk/page_buffer.hpp"

namespace usher::persistence {
namespace {

// The files hold buyers' names, so other users get nothing.
constexpr mode_t kFilePermissions = 0640;
constexpr mode_t kFolderPermissions = 0750;
constexpr int kFolderFlags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

Error system_error(const char* action, const std::string& path, int code = errno) {
  return {fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(code))};
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int get() const { return number_; }

 private:
  int number_;
};

class PosixFile final : public File {
 public:
  // `direct` is the same file opened with O_DIRECT, or closed.
  PosixFile(Descriptor descriptor, Descriptor direct, std::string path)
      : descriptor_(std::move(descriptor)), direct_(std::move(direct)), path_(std::move(path)) {}

  Result<std::size_t> read(std::uint64_t offset, std::span<std::uint8_t> into) override {
    std::size_t done = 0;
    while (done < into.size()) {
      const ssize_t got = ::pread(descriptor_.get(), into.data() + done, into.size() - done,
                                  static_cast<off_t>(offset + done));
      if (got == 0) break;
      if (got < 0 && errno != EINTR) return system_error("read", path_);
      if (got > 0) done += static_cast<std::size_t>(got);
    }
    return done;
  }

  Result<void> write(std::uint64_t offset, ByteView bytes) override {
    std::size_t done = 0;
    while (done < bytes.size()) {
      const ssize_t put = write_some(offset + done, bytes.subspan(done));
      if (put == 0) return system_error("write", path_, EIO);
      if (put < 0 && errno != EINTR) return system_error("write", path_);
      if (put > 0) done += static_cast<std::size_t>(put);
    }
    return {};
  }

  Result<void> sync() override {
    if (::fdatasync(descriptor_.get()) != 0) return system_error("sync", path_);
    return {};
  }

  Result<std::uint64_t> size() override {
    struct stat status{};
    if (::fstat(descriptor_.get(), &status) != 0) return system_error("inspect", path_);
    return static_cast<std::uint64_t>(status.st_size);
  }

  void drop_cache() override { ::posix_fadvise(descriptor_.get(), 0, 0, POSIX_FADV_DONTNEED); }

 private:
  static constexpr std::size_t kPageBytes = PageBuffer::kPageBytes;
  static constexpr std::size_t kMostDirectBytes = 256 * kPageBytes;

  // Whole pages go around the page cache, since finding fresh memory for each was the largest cost
  // of a commit. Readers do use the cache. Linux drops its copy of these pages before and after the
  // write, and if it ever fails to, JournalReader::next finds no valid frame and reads the device.
  ssize_t write_some(std::uint64_t offset, ByteView bytes) {
    const auto at = static_cast<off_t>(offset);
    if (direct_.get() >= 0 && offset % kPageBytes == 0 && bytes.size() % kPageBytes == 0) {
      const ByteView pages = aligned(bytes.first(std::min(bytes.size(), kMostDirectBytes)));
      const ssize_t put = ::pwrite(direct_.get(), pages.data(), pages.size(), at);
      // EINVAL means that the device wants another alignment, and that nothing was written.
      if (put >= 0 || errno != EINVAL) return put;
    }
    return ::pwrite(descriptor_.get(), bytes.data(), bytes.size(), at);
  }

  // The same bytes at the start of a page. A copy lasts until the next call.
  ByteView aligned(ByteView bytes) {
    if (reinterpret_cast<std::uintptr_t>(bytes.data()) % kPageBytes == 0) return bytes;
    if (copy_.size() < bytes.size()) copy_ = PageBuffer(bytes.size());
    std::ranges::copy(bytes, copy_.bytes().begin());
    return copy_.bytes().first(bytes.size());
  }

  Descriptor descriptor_;
  Descriptor direct_;
  PageBuffer copy_;
  std::string path_;
};

// Keeps a second owner out of a folder. It locks a file, since NFS shares between machines only the
// locks of files that are open for writing. It locks the folder too, as release 0.1.0 does, so each
// keeps the other out. The file is removed at the end, so that one made by root or in a folder that
// was named by mistake is in nobody's way.
class FolderLock {
 public:
  static constexpr const char* kFile = ".usher.lock";

  // The folder's descriptor must outlive it.
  explicit FolderLock(int folder) : folder_(folder) {}
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() {
    if (file_ && is_named(*file_)) ::unlinkat(folder_, kFile, 0);
  }

  Result<void> take(const std::string& folder) {
    const Error in_use{fmt::format(
        "the data folder {} is in use by another usher; stop that one, or choose another folder",
        folder)};
    if (::flock(folder_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return in_use;
    // Such a folder can be examined for a repair, and not harmed.
    if (::faccessat(folder_, ".", W_OK, AT_EACCESS) != 0) return {};
    const std::string path = folder + "/" + kFile;
    // Another turn is needed only if an owner has left, and removed the file, since it was opened.
    for (int turn = 0; turn < kMostTurns; ++turn) {
      Descriptor file(
          ::openat(folder_, kFile, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, kFilePermissions));
      if (file.get() < 0) return system_error("open", path);
      if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK ? in_use : system_error("lock", path);
      if (!is_named(file)) continue;
      file_.emplace(std::move(file));
      return {};
    }
    return in_use;
  }

 private:
  static constexpr int kMostTurns = 3;

  bool is_named(const Descriptor& file) const {
    struct stat held{};
    struct stat named{};
    return ::fstat(file.get(), &held) == 0 && ::fstatat(folder_, kFile, &named, 0) == 0 &&
           held.st_ino == named.st_ino;
  }

  int folder_;
  std::optional<Descriptor> file_;
};

class PosixDisk final : public Disk {
 public:
  PosixDisk(Descriptor descriptor, std::string folder, bool writable)
      : descriptor_(std::move(descriptor)), folder_(std::move(folder)), writable_(writable) {}

  Result<void> lock() { return lock_.take(folder_); }

  const std::string& folder() const override { return folder_; }

  Result<std::vector<std::string>> list() override {
    dirent** entries = nullptr;
    const int count = ::scandirat(descriptor_.get(), ".", &entries, nullptr, nullptr);
    if (count < 0) return system_error("list", folder_);
    std::vector<std::string> names;
    for (dirent* entry : std::span(entries, static_cast<std::size_t>(count))) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != ".." && name != FolderLock::kFile) names.emplace_back(name);
      std::free(entry);
    }
    std::free(static_cast<void*>(entries));
    std::ranges::sort(names);
    return names;
  }

  Result<std::unique_ptr<File>> open(const std::string& name, OpenMode mode) override {
    int flags = O_CLOEXEC | (mode == OpenMode::kRead ? O_RDONLY : O_RDWR);
    if (mode == OpenMode::kCreate) flags |= O_CREAT | O_EXCL;
    if (mode != OpenMode::kRead && !writable_) return system_error("write", path(name), EROFS);
    std::string where = path(name);
    Descriptor file(::openat(descriptor_.get(), name.c_str(), flags, kFilePermissions));
    if (file.get() < 0) return system_error(mode == OpenMode::kCreate ? "create" : "open", where);
    // Not every file system has O_DIRECT, and the file works without it.
    Descriptor direct(mode == OpenMode::kWrite
                          ? ::openat(descriptor_.get(), name.c_str(), flags | O_DIRECT)
                          : -1);
    return std::unique_ptr<File>(
        std::make_unique<PosixFile>(std::move(file), std::move(direct), std::move(where)));
  }

  Result<void> rename(const std::string& from, const std::string& to) override {
    const std::string where = path(from);
    if (!writable_) return system_error("rename", where, EROFS);
    if (::renameat(descriptor_.get(), from.c_str(), descriptor_.get(), to.c_str()) != 0) {
      return system_error("rename", where);
    }
    return {};
  }

  Result<void> remove(const std::string& name) override {
    const std::string where = path(name);
    if (!writable_) return system_error("remove", where, EROFS);
    if (::unlinkat(descriptor_.get(), name.c_str(), 0) != 0) return system_error("remove", where);
    return {};
  }

  Result<void> sync_folder() override {
    if (::fsync(descriptor_.get()) != 0) return system_error("sync", folder_);
    return {};
  }

  Result<std::uint64_t> free_bytes() override {
    struct statvfs status{};
    if (::fstatvfs(descriptor_.get(), &status) != 0) return system_error("inspect", folder_);
    return std::uint64_t{status.f_bavail} * status.f_frsize;
  }

 private:
  Descriptor descriptor_;
  FolderLock lock_{descriptor_.get()};
  std::string folder_;
  bool writable_;
};

// Makes each missing level and syncs its parent, or a power cut could take the whole store away.
Result<void> create_folders(const std::filesystem::path& folder) {
  std::filesystem::path level = folder.is_absolute() ? "" : ".";
  for (const auto& part : folder) {
    const std::string parent = level;
    level /= part;
    if (::access(level.c_str(), F_OK) == 0) continue;
    if (::mkdir(level.c_str(), kFolderPermissions) != 0 && errno != EEXIST) {
      return system_error("create the folder", level.native());
    }
    const Descriptor holder(::open(parent.c_str(), kFolderFlags));
    if (holder.get() < 0 || ::fsync(holder.get()) != 0) return system_error("sync", parent);
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Disk>> open_posix_disk(const std::string& folder, FolderAccess access) {
  if (folder.empty()) return Error{"the name of the data folder is empty"};
  if (access == FolderAccess::kOwner) USHER_TRY(create_folders(folder));
  Descriptor descriptor(::open(folder.c_str(), kFolderFlags));
  if (descriptor.get() < 0) return system_error("open the data folder", folder);
  auto disk =
      std::make_unique<PosixDisk>(std::move(descriptor), folder, access != FolderAccess::kReadOnly);
  if (access == FolderAccess::kOwner) USHER_TRY(disk->lock());
  return std::unique_ptr<Disk>(std::move(disk));
}

}  // namespace usher::persistence
