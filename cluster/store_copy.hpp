// Reads a running server's store over the protocol: for a backup, or for a standby that starts or
// has fallen behind. Each call blocks.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "client/cpp/client.hpp"
#include "persistence/store_draft.hpp"
#include "server/pipeline/replica.hpp"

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

// They put the marker file of an unfinished backup in place, and take it away.
Result<void> mark_unfinished(persistence::Disk& folder);
Result<void> mark_finished(persistence::Disk& folder);

// Both remove the folder's store, and the second puts one without decisions in its place. A crash
// leaves the marker file of an unfinished backup.
Result<void> empty_folder(persistence::Disk& folder);
Result<void> begin_empty_store(persistence::Disk& folder, Clock& clock, Random& random,
                               const persistence::StoreIdentity& store);

// A connection to another engine of the shard, to read what etcd no longer has. For one thread.
class Peer {
 public:
  // `ask` reaches that engine.
  explicit Peer(AskServer ask) : ask_(std::move(ask)) {}

  // After a failure that is no refusal, it is of no further use.
  client::Client::Outcome ask(msg::Operation operation) { return ask_(std::move(operation)); }

  // Some whole commits' worth of the decisions after `last`, and no further than the peer has.
  Result<server::CommittedRun, client::Failure> read_after(Sequence last);

 private:
  AskServer ask_;
  // What the peer is known to have on disk.
  Sequence durable_ = 0;
};

}  // namespace usher::cluster
