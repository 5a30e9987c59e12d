#pragma once

#include <memory>
#include <string>
#include <utility>

#include "base/result.hpp"

namespace usher::webhooks {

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
  int folder_fd_ = -1;
  int lock_fd_ = -1;
};

}  // namespace usher::webhooks
