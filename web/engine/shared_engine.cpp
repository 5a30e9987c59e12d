#include "web/engine/shared_engine.hpp"

#include <iterator>

#include "base/crypto.hpp"
#include "client/cpp/routing/router.hpp"

namespace usher::web {
namespace {

constexpr std::size_t kMostStaffTokens = 64;

client::Failure waited_too_long() {
  return client::Failure::refused(msg::Status::busy, {"the request waited too long for its turn"});
}

client::Failure shard_is_silent() {
  return client::Failure::refused(msg::Status::busy, {"too many requests wait for this shard"});
}

}  // namespace

WorkerPool& EngineThreads::pool(Workers which, std::optional<std::size_t> shard) {
  if (which == Workers::for_providers) return provider_workers;
  if (which == Workers::for_notices) return notice_workers;
  if (!has_several_shards()) shard.reset();
  const std::scoped_lock lock(mutex_);
  ShardWorkers& own = by_shard_.try_emplace(shard, settings.workers).first->second;
  return which == Workers::for_browsing ? own.browsing : own.usual;
}

bool EngineThreads::has_several_shards() const {
  return settings.engine.atlas->map()->shards.size() > 1;
}

void EngineThreads::finish() {
  for (WorkerPool* one : {&name_lookups, &provider_workers, &notice_workers}) one->finish();
  for (auto& [shard, own] : by_shard_) {
    own.usual.finish();
    own.browsing.finish();
  }
}

struct SharedEngine::CallBatch {
  std::vector<RelayedCall*> calls;
  Result<msg::Role, client::Failure> role = engine_away();
  Result<std::vector<Uuid>, client::Failure> stores = engine_away();
};

// While the engine syncs one batch to disk it can decide the next, but a small one is not worth its
// system calls, and would wait for that sync anyway.
bool SharedEngine::Lane::has_batch() const {
  constexpr int kMostBatches = 3;
  constexpr std::size_t kLeastFurtherBatch = 8;
  if (batches_under_way == 0) return !waiting.empty();
  return batches_under_way < kMostBatches && waiting.size() >= kLeastFurtherBatch;
}

void SharedEngine::send(RelayedCall& call, Priority priority) {
  const client::Options& options = threads_.settings.engine;
  call.fiber = &Fiber::current();
  call.too_late = client::deadline_in(options.timeout);
  const std::optional<std::size_t> shard =
      call.operations.size() == 1
          ? client::Router::likely_position(*options.atlas, call.operations.front())
          : std::nullopt;
  if (shard) {
    Lane& lane = lanes_[{*shard, priority == Priority::browsing}];
    call.shard = shard;
    if (lane.waiting.size() >= room_in(lane)) return call.outcomes.assign(1, shard_is_silent());
    lane.waiting.push_back(&call);
    // By then the thread has read every request that is ready.
    if (lane.has_batch() && !std::exchange(lane.is_flush_posted, true)) {
      fibers_.post([self = shared_from_this(), &lane] {
        lane.is_flush_posted = false;
        self->flush(lane);
      });
    }
    call.fiber->suspend();
  } else {
    // A search among shards would hold up the others in a batch. Workers bound how many there are.
    CallBatch alone{{&call}};
    threads_.pool(Workers::usual, std::nullopt).run([&] { deliver(alone); });
    learn_from(alone);
  }
}

std::size_t SharedEngine::room_in(const Lane& lane) const {
  constexpr std::chrono::seconds kLongestSilence{1};
  const bool is_stalled = lane.batches_under_way > 0 && !lane.waiting.empty() &&
                          client::Deadline::clock::now() - lane.moved_at > kLongestSilence;
  if (!is_stalled || !threads_.has_several_shards()) return SIZE_MAX;
  // A shard's two lanes in all threads then hold an eighth of the places, for after a failover.
  const WebSettings& settings = threads_.settings;
  return std::max<std::size_t>(settings.max_queued / (16 * settings.threads), 1);
}

void SharedEngine::shed_stalled() {
  std::vector<RelayedCall*> shed;
  for (auto& [key, lane] : lanes_) {
    for (const std::size_t room = room_in(lane); lane.waiting.size() > room;
         lane.waiting.pop_back()) {
      shed.push_back(lane.waiting.back());
    }
  }
  for (RelayedCall* call : shed) {
    call->outcomes.assign(1, shard_is_silent());
    call->fiber->wake();
  }
}

void SharedEngine::flush(Lane& lane) {
  while (lane.has_batch()) {
    const auto end = lane.waiting.begin() + static_cast<std::ptrdiff_t>(std::min(
                                                lane.waiting.size(), EnginePool::kLargestBatch));
    std::vector<RelayedCall*> calls(lane.waiting.begin(), end);
    lane.waiting.erase(lane.waiting.begin(), end);
    if (lane.batches_under_way++ == 0) lane.moved_at = client::Deadline::clock::now();
    fibers_.start([self = shared_from_this(), &lane, calls = std::move(calls)]() mutable {
      CallBatch batch{std::move(calls)};
      self->deliver(batch);
      self->learn_from(batch);
      --lane.batches_under_way;
      lane.moved_at = client::Deadline::clock::now();
      // First, so that the engine has work while these replies are written.
      self->flush(lane);
      for (RelayedCall* call : batch.calls) call->fiber->resume();
    });
  }
}

void SharedEngine::deliver(CallBatch& batch) const {
  auto lease = threads_.connections.take(token_);
  if (lease) {
    batch.role = lease->role;
    batch.stores = lease->client->stores();
  } else {
    batch.role = lease.error();
    batch.stores = lease.error();
  }

  const client::Deadline now = client::Deadline::clock::now();
  std::vector<msg::Operation> operations;
  operations.reserve(batch.calls.size());
  for (RelayedCall* call : batch.calls) {
    const std::size_t count = call->operations.size();
    if (!batch.stores) {
      call->is_connected = false;
      call->outcomes.assign(count, batch.stores.error());
    } else if (!still_holds(call->assumed, *batch.stores)) {
      call->is_stale = true;
      call->outcomes.assign(count, engine_has_other_data());
    } else if (now >= call->too_late) {
      call->outcomes.assign(count, waited_too_long());
    } else {
      std::ranges::move(call->operations, std::back_inserter(operations));
    }
  }
  if (!lease) return;

  std::vector<client::Outcome> outcomes = lease->client->call_all(std::move(operations));
  const auto is_judged = [](const client::Outcome& one) {
    return one || !is_unjudged(one.error());
  };
  const bool is_connected =
      std::ranges::all_of(outcomes, is_judged) || lease->client->is_connected();
  threads_.connections.give_back(*std::move(lease));
  auto next = std::make_move_iterator(outcomes.begin());
  for (RelayedCall* call : batch.calls) {
    if (!call->outcomes.empty()) continue;
    const auto end = next + std::ssize(call->operations);
    call->outcomes.assign(std::exchange(next, end), end);
    call->is_connected = is_connected;
  }
}

void SharedEngine::learn_from(CallBatch& batch) {
  note(batch.role);
  if (!batch.stores) return;
  memo_.learn(*batch.stores);
  for (RelayedCall* call : batch.calls) call->stores = memo_.stores();
}

Result<msg::Role, client::Failure> SharedEngine::on_worker(
    Workers workers, std::optional<std::size_t> shard,
    const std::function<void(client::Client&)>& work, std::optional<Duration> timeout) {
  const client::Deadline too_late = client::deadline_in(threads_.settings.engine.timeout);
  Result<msg::Role, client::Failure> role = waited_too_long();
  threads_.pool(workers, shard).run([&] {
    if (client::Deadline::clock::now() >= too_late) return;
    auto lease = threads_.connections.take(token_, timeout);
    if (!lease) {
      role = lease.error();
      return;
    }
    role = lease->role;
    work(*lease->client);
    threads_.connections.give_back(*std::move(lease));
  });
  note(role);
  return role;
}

void SharedEngine::note(const Result<msg::Role, client::Failure>& role) {
  role_ = role;
  role_noted_at_ = client::Deadline::clock::now();
}

std::optional<msg::Role> SharedEngine::recent_role() const {
  const bool is_recent = client::Deadline::clock::now() - role_noted_at_ < std::chrono::seconds(1);
  return role_ && is_recent ? std::optional(*role_) : std::nullopt;
}

const client::Failure* SharedEngine::token_refusal() const {
  return !role_ && role_.error().is(msg::Status::unauthorized) ? &role_.error() : nullptr;
}

std::shared_ptr<SharedEngine> SharedEngines::for_token(std::string_view token) const {
  for (const std::shared_ptr<SharedEngine>& engine : staff_) {
    if (equal_in_constant_time(engine->token(), token)) return engine;
  }
  return std::make_shared<SharedEngine>(threads_, fibers_, std::string(token));
}

void SharedEngines::shed_stalled() {
  own_->shed_stalled();
  for (const std::shared_ptr<SharedEngine>& engine : staff_) engine->shed_stalled();
}

void SharedEngines::keep(const std::shared_ptr<SharedEngine>& engine) {
  const auto is_same = [&](const auto& kept) { return kept->token() == engine->token(); };
  if (std::ranges::any_of(staff_, is_same)) return;
  if (staff_.size() == kMostStaffTokens) staff_.erase(staff_.begin());
  staff_.push_back(engine);
}

}  // namespace usher::web
