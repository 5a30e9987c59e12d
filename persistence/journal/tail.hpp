// What lies after the journal's last valid frame: nothing, a torn write, or signs of damage.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "persistence/journal/journal_reader.hpp"

namespace usher::persistence {

struct Tail {
  // The blocks that are not zeros; at most a frame's worth.
  std::uint64_t torn_offset = 0;
  Bytes torn;
  // A later segment that was prepared and never used.
  std::optional<std::uint64_t> unused_segment;
};

// Takes a reader that has come to its end, and changes nothing. It is an error if the journal
// cannot have ended there: a later frame exists, more than a frame is garbled, or a segment is
// missing.
Result<Tail> examine_tail(Disk& disk, const StoreIdentity& store, const JournalReader& reader);

std::string describe_tear(const Disk& disk, const JournalReader& reader, const Tail& tail);

// The name under which the torn bytes are saved aside.
std::string torn_file_name(const JournalReader& reader, const Tail& tail);

// Saves and zeroes what is torn, and makes sure that the last frame is on the disk and not only in
// the page cache.
Result<void> repair_tail(Disk& disk, const StoreIdentity& store, const JournalReader& reader,
                         const Tail& tail);

}  // namespace usher::persistence
