// The engine, as the fibers of one network thread share it under one token. Their calls are
// gathered, and another fiber of that thread pipelines each batch through an ordinary Client, which
// waits in the thread's event loop. So a batch costs one write, a few reads and no change of
// thread, and resending, routing and failover are the client's own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "web/engine/engine_pool.hpp"
#include "web/engine/store_memo.hpp"
#include "web/limits/request_places.hpp"
#include "web/tasks/fiber.hpp"
#include "web/tasks/worker_pool.hpp"

namespace usher::web {

// Each has threads of its own, so that a slow provider holds up no sale and no notification.
enum class Workers { usual, for_browsing, for_providers, for_notices };

// All that blocks on the engine. There is one for a gateway. Thread-safe.
struct EngineThreads {
  // The settings must outlive it.
  explicit EngineThreads(const WebSettings& given) : settings(given) {}

  const WebSettings& settings;
  EnginePool connections{settings};
  // For a network thread that opens a connection.
  WorkerPool name_lookups{16};
  WorkerPool provider_workers{settings.provider_workers()};
  WorkerPool notice_workers{settings.workers};

  // Among several shards, work that is known to be for one has that shard's own threads, so that a
  // shard that is down fills no other's.
  WorkerPool& pool(Workers which, std::optional<std::size_t> shard);
  bool has_several_shards() const;
  // As WorkerPool::finish, for them all.
  void finish();

 private:
  struct ShardWorkers {
    explicit ShardWorkers(std::size_t most)
        : usual(most), browsing(std::max<std::size_t>(most / 8, 1), /*niceness=*/5) {}

    WorkerPool usual;
    // Apart, so that what anyone may ask takes neither a worker nor a busy core from a sale.
    WorkerPool browsing;
  };

  std::mutex mutex_;
  std::map<std::optional<std::size_t>, ShardWorkers> by_shard_;
};

// It is on the stack of the fiber that waits for it.
struct RelayedCall {
  std::vector<msg::Operation> operations;
  // The stores whose plans the operations were made with. They go to no others.
  KnownStores assumed;

  std::vector<client::Outcome> outcomes;
  // It was not sent, because the engine has other stores.
  bool is_stale = false;
  // As Client::is_connected, after the call.
  bool is_connected = true;
  // Those of the engine that answered.
  KnownStores stores;

  // The shard that it was for, if that was known.
  std::optional<std::size_t> shard;

  Fiber* fiber = nullptr;
  client::Deadline too_late;
};

// For its network thread only. Calls that suspend are for fibers.
class SharedEngine : public std::enable_shared_from_this<SharedEngine> {
 public:
  // An empty token is the gateway's own.
  SharedEngine(EngineThreads& threads, FiberPool& fibers, std::string token)
      : threads_(threads), fibers_(fibers), token_(std::move(token)) {}

  const std::string& token() const { return token_; }
  StoreMemo& memo() { return memo_; }

  // Suspends until the call has its outcomes.
  void send(RelayedCall& call, Priority priority);
  // Suspends while a worker does the work with a client to itself. Gives the token's role, or why
  // the work was not begun.
  Result<msg::Role, client::Failure> on_worker(Workers workers, std::optional<std::size_t> shard,
                                               const std::function<void(client::Client&)>& work,
                                               std::optional<Duration> timeout = {});

  // Refuses calls that wait behind a shard that has fallen silent, but for a few. They hold places
  // that the other shards' buyers need.
  void shed_stalled();

  // The token's role, if the engine took the token within the last second.
  std::optional<msg::Role> recent_role() const;
  // Why not, if the engine refused it the last time.
  const client::Failure* token_refusal() const;

 private:
  // Calls that may wait for each other: those for one shard, with browsing apart.
  struct Lane {
    std::vector<RelayedCall*> waiting;
    int batches_under_way = 0;
    bool is_flush_posted = false;
    // When a batch last came back, or the first of those under way left.
    client::Deadline moved_at;

    // Whether those that wait should be sent now.
    bool has_batch() const;
  };
  struct CallBatch;

  // How many calls may wait in it just now.
  std::size_t room_in(const Lane& lane) const;
  void flush(Lane& lane);
  // It touches only the batch and what is thread-safe, so a worker may call it too.
  void deliver(CallBatch& batch) const;
  void learn_from(CallBatch& batch);
  void note(const Result<msg::Role, client::Failure>& role);

  EngineThreads& threads_;
  FiberPool& fibers_;
  const std::string token_;
  std::map<std::pair<std::size_t, bool>, Lane> lanes_;
  StoreMemo memo_;
  Result<msg::Role, client::Failure> role_ = engine_away();
  client::Deadline role_noted_at_;
};

// A network thread's, by token.
class SharedEngines {
 public:
  SharedEngines(EngineThreads& threads, FiberPool& fibers) : threads_(threads), fibers_(fibers) {}

  const std::shared_ptr<SharedEngine>& own() const { return own_; }
  // The one that is kept for the token, or else a new one.
  std::shared_ptr<SharedEngine> for_token(std::string_view token) const;
  // Call it once the engine has taken the token, so that made-up ones push out no real one.
  void keep(const std::shared_ptr<SharedEngine>& engine);
  // As SharedEngine's, for them all. Call it a few times a second.
  void shed_stalled();

 private:
  EngineThreads& threads_;
  FiberPool& fibers_;
  std::shared_ptr<SharedEngine> own_ = std::make_shared<SharedEngine>(threads_, fibers_, "");
  // The oldest is first.
  std::vector<std::shared_ptr<SharedEngine>> staff_;
};

}  // namespace usher::web
