// Decisions as the public sees them. Events are a contract with consumers and records are a disk
// format, so each may change without the other.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "schemas/messages.hpp"

namespace usher::engine {

// Takes whole records, as replay() does, one at a time. It needs no state, and any thread may
// use one. After an error it must be thrown away.
class EventReader {
 public:
  // The bytes must outlive it.
  explicit EventReader(ByteView records);
  EventReader(const EventReader&) = delete;
  EventReader& operator=(const EventReader&) = delete;
  ~EventReader();

  // Reads the next record, and returns its time.
  Result<Instant> next();
  // The event of the record last read, without its sequence and cursor. None for housekeeping.
  std::optional<msg::Event> event() const;
  std::size_t unread_bytes() const;

 private:
  struct Record;
  std::unique_ptr<Record> record_;
};

}  // namespace usher::engine
