// Reads the records and snapshot chunks of format 1, which 0.1.0 wrote. They have no lengths, and
// a struct is its fields alone. Nothing writes this format.
#pragma once

#include "engine/records/decision.hpp"
#include "engine/records/encoding.hpp"

namespace usher::engine::format1 {

// Whether the bytes begin with a record or a chunk of format 1.
inline bool begins(ByteView bytes) { return !bytes.empty() && bytes[0] != kBlockTag; }

// As read_record(). Fields that came later get their defaults.
Result<Instant> read_one_record(Reader& records, Decision& decision);

// Gives the same entries as a chunk of today's format.
Result<void> convert_chunk(ByteView chunk, Bytes& converted);

}  // namespace usher::engine::format1
