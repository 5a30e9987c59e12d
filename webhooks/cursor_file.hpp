#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.hpp"

namespace usher::webhooks {

// Both take an absolute path, and what they do is durable once they return. A crash leaves the
// file's old text or the new.
Result<void> replace_file(const std::string& path, std::string_view text);
Result<void> sync_folder_of(const std::string& path);

// A sender's place in the feed of events, as one line in a file. While this object lives, no other
// can open the file: it holds a lock on PATH.lock, since the file itself is replaced at each save.
// For one thread.
class CursorFile {
 public:
  // The file may be absent or empty. One that holds anything but a cursor is refused, and so is
  // never overwritten.
  static Result<std::unique_ptr<CursorFile>> open(const std::string& path);

  CursorFile(const CursorFile&) = delete;
  CursorFile& operator=(const CursorFile&) = delete;
  ~CursorFile();

  const std::string& path() const { return path_; }
  // What the file holds; empty if nothing was ever saved.
  const std::string& cursor() const { return cursor_; }

  // Durable once it returns. A crash meanwhile leaves the old cursor or the new one.
  Result<void> save(const std::string& cursor);

 private:
  explicit CursorFile(std::string path) : path_(std::move(path)) {}

  Result<void> lock();
  Result<void> load();

  std::string path_;
  std::string cursor_;
  int lock_fd_ = -1;
};

}  // namespace usher::webhooks
