#pragma once

#include <cstdint>

#include "base/result.hpp"
#include "base/time.hpp"
#include "persistence/format.hpp"
#include "persistence/options.hpp"

namespace usher::persistence {

// Removes all but the newest two snapshots, then the segments that neither of them needs and that
// are past the history settings. With fewer than two snapshots the whole journal stays. Returns
// how many segments it removed. It is safe beside a running server.
Result<std::uint64_t> remove_expired_files(Disk& disk, const StoreIdentity& store, Instant now,
                                           const SnapshotOptions& options);

// Removes such segments whatever the settings, oldest first, until so many bytes are free or none
// is left. Returns how many. It is safe beside a snapshot, though either may then fail on a file
// that the other has removed.
Result<std::uint64_t> remove_history_for_room(Disk& disk, const StoreIdentity& store,
                                              std::uint64_t wanted_bytes);

}  // namespace usher::persistence
