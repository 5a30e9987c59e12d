#include "client/cpp/routing/atlas.hpp"

#include <algorithm>
#include <utility>

namespace usher::client {
namespace {

constexpr std::chrono::seconds kMapLife{1};
constexpr std::chrono::seconds kFailureMemory{5};
constexpr std::chrono::seconds kLongestFailover{5};
constexpr std::size_t kMostRemembered = 100'000;

}  // namespace

std::shared_ptr<const msg::ShardMap> Atlas::map() const {
  const std::scoped_lock lock(mutex_);
  return map_;
}

void Atlas::learn(msg::ShardMap map) {
  const std::scoped_lock lock(mutex_);
  const auto same_store = [](const msg::Shard& one, const msg::Shard& other) {
    return one.store == other.store;
  };
  const auto [known, offered] = std::ranges::mismatch(map_->shards, map.shards, same_store);
  if (known != map_->shards.end()) {
    if (offered == map.shards.end()) return;
    // The shards have been set up anew.
    positions_.clear();
  }
  map_ = std::make_shared<const msg::ShardMap>(std::move(map));
  fresh_until_ = deadline_in(kMapLife);
}

bool Atlas::take_turn_to_refresh() {
  const std::scoped_lock lock(mutex_);
  if (Deadline::clock::now() < fresh_until_) return false;
  fresh_until_ = deadline_in(kMapLife);
  return true;
}

std::string Atlas::home() const {
  const std::scoped_lock lock(mutex_);
  return home_;
}

void Atlas::met(const std::string& shard) {
  const std::scoped_lock lock(mutex_);
  if (home_.empty()) home_ = shard;
}

bool Atlas::Trouble::lasts_until(Deadline time) const {
  return time < failed_at + kFailureMemory || !probe.expired();
}

bool Atlas::is_failing(const std::string& shard) const {
  const std::scoped_lock lock(mutex_);
  const auto found = troubles_.find(shard);
  return found != troubles_.end() && found->second.lasts_until(Deadline::clock::now());
}

void Atlas::note_failure(const std::string& shard, Deadline silent_since) {
  const std::scoped_lock lock(mutex_);
  const auto [found, is_new] = troubles_.try_emplace(shard);
  Trouble& trouble = found->second;
  const bool goes_on = !is_new && trouble.lasts_until(silent_since);
  trouble.failing_since = goes_on ? std::min(trouble.failing_since, silent_since) : silent_since;
  trouble.failed_at = Deadline::clock::now();
}

void Atlas::note_answer(const std::string& shard) {
  const std::scoped_lock lock(mutex_);
  troubles_.erase(shard);
}

Atlas::Turn Atlas::take_turn_to_call(const std::string& shard) {
  const std::scoped_lock lock(mutex_);
  const auto found = troubles_.find(shard);
  if (found == troubles_.end()) return {};
  Trouble& trouble = found->second;
  if (!trouble.probe.expired()) return {.may_call = false};
  const bool is_down = trouble.failed_at - trouble.failing_since >= kLongestFailover &&
                       trouble.lasts_until(Deadline::clock::now());
  if (!is_down) return {};
  Turn turn{.probe = std::make_shared<const bool>()};
  trouble.probe = turn.probe;
  return turn;
}

std::optional<std::size_t> Atlas::position_of(const Key& key) const {
  const std::scoped_lock lock(mutex_);
  const auto kind = positions_.find(key.index());
  if (kind == positions_.end()) return std::nullopt;
  const auto found = kind->second.find(key);
  return found == kind->second.end() ? std::nullopt : std::optional(found->second);
}

void Atlas::remember(Key key, std::size_t position) {
  const std::scoped_lock lock(mutex_);
  std::map<Key, std::size_t>& kind = positions_[key.index()];
  // Forgetting costs only a search.
  if (kind.size() == kMostRemembered) kind.clear();
  kind[std::move(key)] = position;
}

}  // namespace usher::client
