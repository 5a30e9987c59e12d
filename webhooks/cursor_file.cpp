#include "webhooks/cursor_file.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/split.hpp"
#include "base/text_file.hpp"
#include "client/cpp/routing/merged_events.hpp"

namespace usher::webhooks {

Result<void> sync_folder_of(const std::string& path) {
  const std::string folder = std::filesystem::path(path).parent_path();
  const int fd = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0) return file_error("open the folder", folder);
  Result<void> synced;
  if (::fsync(fd) != 0) synced = file_error("sync the folder", folder);
  ::close(fd);
  return synced;
}

Result<void> replace_file(const std::string& path, std::string_view text) {
  const std::string draft = path + ".new";
  const int fd = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644);
  if (fd < 0) return file_error("create", draft);
  // A short write sets no errno, and has this cause.
  errno = ENOSPC;
  Result<void> written;
  if (::write(fd, text.data(), text.size()) != std::ssize(text) || ::fsync(fd) != 0) {
    written = file_error("write", draft);
  }
  ::close(fd);
  USHER_TRY(written);
  if (std::rename(draft.c_str(), path.c_str()) != 0) return file_error("replace", path);
  return sync_folder_of(path);
}

Result<std::unique_ptr<CursorFile>> CursorFile::open(const std::string& path) {
  namespace fs = std::filesystem;
  // Two names for one file must meet at one lock, and a save must not replace a link.
  std::error_code error;
  fs::path real = fs::absolute(path, error);
  if (!error) real = fs::weakly_canonical(real, error);
  if (error) return Error{fmt::format("cannot use '{}': {}", path, error.message())};
  if (fs::exists(real, error) && !fs::is_regular_file(real, error)) {
    return Error{path + " is not a regular file: name a file to keep the cursor in"};
  }
  std::unique_ptr<CursorFile> file(new CursorFile(real));
  USHER_TRY(file->lock());
  if (fs::exists(real, error)) USHER_TRY(file->load());
  return file;
}

CursorFile::~CursorFile() {
  if (lock_fd_ >= 0) ::close(lock_fd_);
}

Result<void> CursorFile::lock() {
  // A folder that will not do for saving is found now, and not after the first message.
  USHER_TRY(sync_folder_of(path_));
  const std::string lock_path = path_ + ".lock";
  lock_fd_ = ::open(lock_path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (lock_fd_ < 0) return file_error("create", lock_path);
  if (::flock(lock_fd_, LOCK_EX | LOCK_NB) == 0) return {};
  if (errno != EWOULDBLOCK) return file_error("lock", lock_path);
  return Error{path_ + " is in use by another `usher webhooks`: give each receiver its own file"};
}

Result<void> CursorFile::load() {
  USHER_TRY_LET(text, read_text_file(path_));
  cursor_ = trim(text);
  if (text.empty() || client::is_event_cursor(cursor_)) return {};
  return Error{path_ +
               " does not hold an event cursor: write one event's whole `cursor` in it and "
               "nothing else, or name a new file"};
}

Result<void> CursorFile::save(const std::string& cursor) {
  if (cursor == cursor_) return {};
  USHER_TRY(replace_file(path_, cursor + '\n'));
  cursor_ = cursor;
  return {};
}

}  // namespace usher::webhooks
