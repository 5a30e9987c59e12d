// The engine stage as one of a shard's engines.

#include <algorithm>

#include <fmt/format.h>

#include "server/logging.hpp"
#include "server/pipeline/engine_stage.hpp"

namespace usher::server {

bool EngineStage::follow_leader(Batch& batch) {
  std::optional<CommittedRun> run;
  const bool has_more = replica_->inbox.use([&](std::deque<CommittedRun>& inbox) {
    if (inbox.empty()) return false;
    run = std::move(inbox.front());
    inbox.pop_front();
    return !inbox.empty();
  });
  if (run) {
    // The leader's archive file is not on this disk. The next snapshot writes one.
    const auto on_filing = [this](const engine::State&, Sequence) {
      pipeline_.snapshot_wanted_at = engine::summarize(state()).sequence + 1;
      return Result<void>();
    };
    USHER_CHECK(run->first == batch.first);
    if (const auto replayed = engine_.follow(run->first, run->records, on_filing); !replayed) {
      log_and_die("the shard's log cannot be replayed: " + replayed.error().message);
    }
    USHER_CHECK(engine::summarize(state()).sequence == run->last);
    batch.records = std::move(run->records);
  }
  const Duration offset = replica_->time_offset;
  clock_.restart(offset == Replica::kUnheard ? std::nullopt : std::optional(offset + clock_moved()),
                 engine::summarize(state()).last_decided_at);
  return has_more;
}

std::optional<msg::Reply> EngineStage::answer_for_shard(const msg::Request& request) const {
  const auto refusal = [&](msg::Status status, msg::Refusal facts) {
    return msg::Reply{request.id, status, std::move(facts)};
  };
  if (std::get_if<msg::GetShardMap>(&request.body) != nullptr) {
    return msg::Reply{.id = request.id, .body = replica_ ? replica_->map.get() : msg::ShardMap()};
  }
  if (!leads_ && std::get_if<msg::GetStatus>(&request.body) == nullptr) {
    if (!replica_->has_quorum) {
      return refusal(
          msg::Status::no_quorum,
          {.message = fmt::format("shard {} cannot reach a majority of etcd", replica_->shard),
           .retry_after_ms = 1000});
    }
    const std::string leader = replica_->leader.get();
    return refusal(
        msg::Status::not_leader,
        {.message = fmt::format("this is a standby of shard {}, whose leader is {}",
                                replica_->shard, leader.empty() ? "being elected" : leader),
         .leader = leader});
  }
  const auto* place = std::get_if<msg::PlaceVenue>(&request.body);
  if (place == nullptr) return std::nullopt;
  if (replica_ == nullptr) {
    return refusal(msg::Status::invalid_request,
                   {"this server runs without etcd, and has no shards"});
  }
  auto map = replica_->directory.place_venue(*place);
  if (!map) return refusal(map.error().status, map.error().facts);
  replica_->map.set(*map);
  return msg::Reply{.id = request.id, .body = *std::move(map)};
}

}  // namespace usher::server
