#pragma once

#include <cstddef>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/sequence.hpp"

namespace usher::persistence {

// Where decisions become durable. One append is in flight at a time, and one thread drives it.
//
// An error from any call is final: what reached the disk is unknown, so no other reply may leave.
class Log {
 public:
  virtual ~Log() = default;

  // The most record bytes that one commit takes. A larger append works, but costs several.
  virtual std::size_t commit_bytes() const = 0;

  // Starts to append the whole records `first` to `last`, which follow those before. They survive
  // a crash all together or not at all. The bytes must stay as they are until poll() says true.
  virtual Result<void> begin_append(Sequence first, Sequence last, ByteView records) = 0;

  // Takes the append in flight one step further, and may block for one disk operation. True once
  // it is durable.
  virtual Result<bool> poll() = 0;

  // Marks all that has been appended as complete, so that later damage to it cannot pass for a
  // torn write. Call it when idle and at shutdown, with no append in flight. It blocks, and does
  // nothing if there has been no append since the last seal.
  virtual Result<void> seal() = 0;

  // Whether another writer may take the log over. If so, a reply that saw only durable decisions
  // may still be stale, until an append or a confirm() that began after it has succeeded.
  virtual bool is_shared() const { return false; }
  virtual Result<void> confirm() { return {}; }
};

}  // namespace usher::persistence
