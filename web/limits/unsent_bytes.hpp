// Bounds the memory of all replies and events that wait for their readers. Thread-safe.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>
#include <unordered_map>

#include "web/message.hpp"

namespace usher::web {

class UnsentBytes {
 public:
  static constexpr std::size_t kMostBytes = std::size_t{64} << 20;

  // Gives the same text, which counts until the last copy of the result has gone. That must be
  // before this object goes. Text that many hold counts once.
  SharedText hold(SharedText text);
  // The same, or null if it would pass the limit. A larger text is taken when it is the only one.
  SharedText try_hold(SharedText text);

  // Slow readers should then be given less time.
  bool is_tight() const { return bytes_ > kMostBytes / 2; }

 private:
  SharedText add(SharedText text, bool may_refuse);
  void remove(const std::string* text);

  std::mutex mutex_;
  std::unordered_map<const std::string*, std::size_t> holders_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace usher::web
