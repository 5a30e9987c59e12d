// Copies a running server's store into an empty folder, over the protocol: a backup, or the start
// of a standby.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "client/cpp/client.hpp"
#include "persistence/store_draft.hpp"

namespace usher::cluster {

// Sends one request to the server and waits for its answer.
using AskServer = std::function<client::Client::Outcome(msg::Operation)>;

struct Backup {
  Uuid source_store;
  // Of the copy, as it was read back.
  persistence::AuditReport audit;
  std::vector<std::string> warnings;
};

// A folder that is not empty is refused and left alone. `lost+found` does not count.
Result<void> check_backup_folder(persistence::Disk& folder);

// The folder must have passed that check. If the server removes a file before it has been fetched,
// the copy begins again from newer ones, a few times. A failure removes what was written, and a
// crash leaves a folder that no server starts on. What goes wrong on this side is a refusal with
// the status internal_error.
Result<Backup, client::Failure> take_backup(const AskServer& ask, persistence::Disk& folder,
                                            Clock& clock, Random& random,
                                            persistence::StoreId id = persistence::StoreId::kNew);

// Both remove the folder's store, and the second puts one without decisions in its place. A crash
// leaves the marker file of an unfinished backup.
Result<void> empty_folder(persistence::Disk& folder);
Result<void> begin_empty_store(persistence::Disk& folder, Clock& clock, Random& random,
                               const persistence::StoreIdentity& store);

}  // namespace usher::cluster
