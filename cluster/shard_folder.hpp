// Makes a data folder one of a shard's, and keeps it so.
#pragma once

#include <functional>

#include "cluster/etcd/etcd.hpp"
#include "cluster/keys.hpp"
#include "cluster/store_copy.hpp"
#include "persistence/store.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::cluster {

struct JoinFailure : Error {
  JoinFailure(Error error, bool by_etcd = false) : Error(std::move(error)), is_etcds(by_etcd) {}

  // A call to etcd failed, so another try may succeed.
  bool is_etcds;
};

// All that it is given must outlive it and the stores that it opens. Only the main thread uses it.
class ShardFolder {
 public:
  ShardFolder(persistence::Disk& disk, Keys keys, const persistence::StoreOptions& options,
              Clock& clock, Random& random)
      : disk_(disk), keys_(std::move(keys)), options_(options), clock_(clock), random_(random) {}

  // False if the folder has yet to join.
  Result<bool> read_membership();
  // Founds the shard on what the folder holds, or checks that it fits the shard. The identity is
  // what etcd has, or empty.
  Result<void, JoinFailure> join(std::string identity, Etcd& etcd, engine::Directory& directory);

  // The rest is for a folder that has joined. Its id tells its disk from the others, whatever
  // address its engine has today.
  const std::string& id() const { return id_; }
  Result<persistence::Store> open();
  // Refuses an identity from etcd that is not the one that the folder joined.
  Result<ShardIdentity> check_identity(std::string_view identity) const;
  // Throws away all that it holds. After a failure it is empty, and can be opened.
  Result<void> copy_from(Peer& peer, const std::function<bool()>& is_stopping);

 private:
  Result<void, JoinFailure> check_names_are_free(const engine::State& state, Etcd& etcd) const;
  Result<std::string, JoinFailure> found(const persistence::Store& store, Etcd& etcd,
                                         engine::Directory& directory);

  persistence::Disk& disk_;
  const Keys keys_;
  const persistence::StoreOptions options_;
  Clock& clock_;
  Random& random_;
  std::string id_;
  // Without its secret.
  ShardIdentity joined_;
};

}  // namespace usher::cluster
