#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/records/state_io.hpp"
#include "schemas/cpp/codec.hpp"
#include "server/feeds/waiters.hpp"
#include "server/pipeline/pipeline.hpp"

namespace usher::server {

// Answers WatchSeatMap on the engine's thread. In rounds, it compares each watched map with those
// that it sent before, so no decision has to tell it anything. An update is worked out and encoded
// once for all the watchers who know the same version. Its times are steady ones.
class SeatWatches {
 public:
  // The pause between rounds.
  static constexpr Duration kInterval{50};
  // A watcher who has missed more updates than this gets the whole map.
  static constexpr std::size_t kPastMaps = 16;
  // How long a showing's past maps are kept with nobody waiting.
  static constexpr Duration kIdleTime = std::chrono::seconds(5);

  // The waiters must outlive it. The epoch must differ from that of any earlier run.
  SeatWatches(Waiters& waiters, std::uint64_t epoch) : waiters_(waiters), epoch_(epoch) {}

  // It takes over the duty to let the waiter leave. An unknown map is refused at once.
  void add(const Waiter& waiter, const msg::WatchSeatMap& request, const engine::State& state,
           Instant now, Batch& batch);

  // Does a bounded part of a round, if one is due. Returns when to call it again.
  Instant step(const engine::State& state, Instant now, Batch& batch);

 private:
  struct Watcher {
    Waiter waiter;
    std::uint64_t known_version = 0;
  };
  struct PastMap {
    std::uint64_t version = 0;
    Bytes states;
  };
  // The names of a showing, and of one of its allocations or none.
  using Key = std::pair<std::string, std::string>;
  // One for each map that was watched lately.
  struct Channel {
    // The states are kept apart, since most updates leave them out.
    msg::SeatMap map;
    Bytes states;
    std::deque<PastMap> past;
    std::vector<Watcher> watchers;
    Instant used_at;
  };

  // False, with every watcher refused, if there is no such map.
  bool refresh(const Key& key, Channel& channel, const engine::State& state, Instant now,
               Batch& batch);
  void answer(Channel& channel, Instant now, Batch& batch);
  msg::SeatMapUpdate update_from(const Channel& channel, const Bytes* known) const;

  Waiters& waiters_;
  const std::uint64_t epoch_;
  msg::Encoder encoder_;
  std::map<Key, Channel> channels_;
  // The map with which an unfinished round goes on.
  std::optional<Key> resume_at_;
  Instant next_round_;
};

}  // namespace usher::server
