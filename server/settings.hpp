// What a server is told when it starts, as plain values. docs/reference/settings.md has their
// flags.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "base/tls.hpp"
#include "engine/limits.hpp"
#include "gateway/limits.hpp"
#include "gateway/tokens.hpp"
#include "persistence/options.hpp"

namespace usher::server {

struct PipelineLimits {
  // Both are powers of two.
  std::size_t request_slots = 4096;
  // Few, so that their buffers stay in the cache.
  std::size_t batch_slots = 32;
  // TakeSnapshot requests that may wait at once, a power of two. More are answered `busy`.
  std::size_t snapshot_orders = 64;
  // The same for requests that read the data folder, and the most data in the answer to one.
  std::size_t folder_reads = 32;
  std::size_t folder_read_bytes = std::size_t{512} << 10;
  // Requests that may wait at once for events or for seats to change. More are answered `busy`.
  std::size_t waiters = 32'768;
  std::size_t waiters_per_connection = 1024;
  // Clients that may wait at once for the directory of shards, a power of two, and the memory for
  // their requests meanwhile. More are answered `busy`.
  std::size_t directory_calls = 1024;
  std::size_t deferred_bytes = std::size_t{32} << 20;
  // A batch ends at this many requests, or once its records or its replies have this many bytes.
  std::size_t batch_requests = 256;
  std::size_t batch_bytes = std::size_t{64} << 10;
  // The engine waits while this many bytes of records and replies have yet to leave the ring.
  std::size_t bytes_in_flight = std::size_t{32} << 20;
  // New locks are shed once the request ring has been three quarters full for this long.
  Duration burst_time{50};
};

struct JournalSettings {
  // Disks throttle past a few thousand syncs a second, and then stall for far longer than a sync
  // takes. So, once a burst is spent, commits start at least this far apart unless a full one
  // is waiting. 0 commits always at once.
  std::chrono::microseconds sync_gap{400};
  std::uint32_t sync_burst = 32;
  Duration seal_after = std::chrono::seconds(1);
};

// A snapshot is due when either of the first two is met and something has changed. 0 turns one off.
struct SnapshotSchedule {
  Duration every = std::chrono::minutes(10);
  std::uint64_t journal_bytes = std::uint64_t{1} << 30;
  Duration retry_after = std::chrono::minutes(1);
};

// The HTTP endpoint for metrics and the health check.
struct MetricsSettings {
  // Empty for no endpoint.
  std::string host;
  std::uint16_t port = 0;
  // A health check that has not come back after this long has failed.
  Duration health_time = std::chrono::seconds(2);
  // Past this, the oldest connection is closed.
  std::size_t connections = 16;
  std::uint32_t header_bytes = 8192;
  // For a client to send its request, and again to take the response.
  Duration client_time = std::chrono::seconds(5);
};

// Who may connect, and how. These are the settings that can change while the server runs.
struct Access {
  // With none, whoever connects is an admin.
  std::vector<gateway::Token> tokens;
  // With it, the port takes nothing but TLS.
  std::optional<TlsContext> tls;
};

struct ServerSettings {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;

  bool pin_engine = true;
  // The last of the allowed processors, unless given.
  std::optional<unsigned> engine_cpu;
  // The gateway, engine and journal threads never sleep. Each needs a core of its own.
  bool busy_poll = false;

  // Start although the wall clock is more than a year past the journal.
  bool accept_clock = false;
  // Of promised memory: see pressure.hpp. 0 means no limit.
  std::uint64_t memory_limit_bytes = 0;

  gateway::GatewayLimits gateway;
  engine::EngineLimits engine;
  PipelineLimits pipeline;
  JournalSettings journal;
  SnapshotSchedule snapshots;
  persistence::StoreOptions store;
  Access access;
  MetricsSettings metrics;
};

}  // namespace usher::server
