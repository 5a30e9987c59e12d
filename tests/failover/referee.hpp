#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cluster/keys.hpp"
#include "server/pipeline/engine_stage.hpp"
#include "tests/failover/etcd/simulated_etcd.hpp"
#include "tests/simulation/law_watch.hpp"

namespace usher::failover {

// Watches etcd, the engines and the buyers, and remembers the first broken law. The shard's history
// is whatever the head in etcd has passed, and everything else is held against that.
class Referee {
 public:
  // One server, from the opening of its folder until it is thrown away. It leads at most once.
  struct Life {
    struct Uncommitted {
      model::Step step;
      Sequence reached = 0;
    };

    std::string address;
    std::size_t folder = 0;
    // The last decision that its engine has, and the last of those that is known to be history.
    Sequence reached = 0;
    Sequence agreed = 0;
    bool has_led = false;
    // When etcd last had it as the owner.
    Time owned_until = Time::min();
    std::deque<Uncommitted> uncommitted;
  };

  Referee(const Scheduler& scheduler, EtcdStore& etcd, cluster::Keys keys, Tally& tally,
          bool tells_story);

  // Returns the number of a folder that has held nothing yet.
  std::size_t add_folder();
  // Whether the history survives without it. If so, it is given up.
  bool try_losing_folder(std::size_t number);

  // Before the shard is founded on that folder.
  void on_decided_alone(std::size_t folder, const model::Step& step, Sequence last);
  Life& on_start(std::string address, std::size_t folder, const engine::State& state);
  void on_engine_call(Life& life, bool leads, const server::EngineStage::Call& call,
                      const engine::State& state);
  void on_durable(const Life& life, Sequence durable);
  // For a request that only a leader's engine grants. No two requests have the same id.
  void on_reply_received(const msg::Reply& reply);
  void check_state(const Life& life, const engine::State& state);

  void fail(const std::string& why);
  // A line of the story, if that is being told.
  void tell(const std::string& what) const;

  const std::optional<Error>& failure() const { return failure_; }
  Sequence head() const { return ends_.rbegin()->first; }
  // Of the history's records.
  std::uint64_t checksum() const;
  // Empty if nobody owns the shard.
  std::string owner() const { return owner_ != nullptr ? owner_->address : ""; }
  // How often a commit came from another server than the one before.
  std::uint64_t failovers() const { return failovers_; }

 private:
  struct Folder {
    Sequence holds = 0;
    Sequence most_held = 0;
    bool is_lost = false;
  };
  struct Decided {
    const Life* by = nullptr;
    Sequence saw = 0;
    Time at{0};
    msg::Status status{};
  };

  void on_etcd_change();
  void note_owner(const EtcdStore::Value* owner);
  void note_commit(Sequence last);
  void check_trimming();
  void enter(const model::Step& step, Sequence first);
  // The records after one commit, up to the end of another. None if those are not commits.
  std::optional<ByteView> history(Sequence after, Sequence last) const;

  const Scheduler& scheduler_;
  const EtcdStore::Values& etcd_;
  const cluster::Keys keys_;
  Tally& tally_;
  const bool tells_story_;
  simulation::LawWatch laws_;

  Bytes records_;
  // Where each commit ends in the records, by its last decision.
  std::map<Sequence, std::size_t> ends_{{0, 0}};
  Sequence trimmed_ = 0;
  std::vector<Folder> folders_;
  std::deque<Life> lives_;
  Life* owner_ = nullptr;
  std::int64_t owner_created_in_ = 0;
  const Life* last_to_commit_ = nullptr;
  std::uint64_t failovers_ = 0;
  std::map<std::uint64_t, Decided> unreceived_;
  std::optional<Error> failure_;
};

}  // namespace usher::failover
