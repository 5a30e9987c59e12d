// All that the stages share. Each stage is an object with a step() that belongs to one thread:
//
//   Gateway ─ requests ─▶ EngineStage ─ batches ─▶ JournalStage ─ batches ─▶ ReplyStage ─▶ Gateway
//                            │  ▲
//                            ▼  │ work items: snapshots, reads of the data folder, etcd's map
//                MaintenanceStage, ReaderStage, DirectoryStage
//
// The stages neither sleep nor wake each other, so one thread can run them all in any order.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/sequence.hpp"
#include "base/threads/ring.hpp"
#include "gateway/link.hpp"
#include "gateway/request_slot.hpp"
#include "schemas/cpp/codec.hpp"
#include "schemas/cpp/venue_scope.hpp"
#include "schemas/messages.hpp"
#include "server/feeds/showing_venues.hpp"
#include "server/metrics/meters.hpp"
#include "server/pipeline/directory_stage.hpp"
#include "server/settings.hpp"

namespace usher::server {

// A request that is too slow for the engine's thread. The engine stage hands it to a worker on
// another thread, goes on with later requests, and sends the worker's reply in a batch.
struct WorkItem {
  // For the worker. It encodes the reply, so that the engine's thread has only to copy it.
  void answer(msg::Encoder& encoder, msg::Status outcome, msg::Answer body) {
    status = outcome;
    const ByteView frame = encoder.encode(msg::Reply{request.id, outcome, std::move(body)});
    reply.assign(frame.begin(), frame.end());
  }

  gateway::ConnectionId connection;
  msg::Request request;
  // The last decision made before the request. It may not be durable yet.
  Sequence sequence = 0;
  msg::VenueScope venues = {};

  msg::Status status = msg::Status::ok;
  Bytes reply;
};

// Placed by the engine stage (0), answered by a worker (1), collected by the engine stage (2).
using WorkRing = Ring<WorkItem, 3>;

// The engine stage's two ends of a WorkRing.
class WorkQueue {
 public:
  // The ring must outlive it. `limit` is the name of the ring's capacity, for refusals.
  WorkQueue(WorkRing& ring, const char* limit)
      : placed_(ring, 0), answered_(ring, 2), capacity_(ring.capacity()), limit_(limit) {}

  // False if the ring is full.
  bool place(gateway::ConnectionId connection, const msg::Request& request, Sequence sequence,
             msg::VenueScope venues) {
    if (placed_.available() == 0) return false;
    placed_[0] = {connection, request, sequence, venues};
    placed_.advance();
    return true;
  }
  std::size_t room() const { return placed_.available(); }
  std::size_t capacity() const { return capacity_; }
  // Hands over what was placed. True if the worker should be woken.
  bool publish() { return placed_.publish(); }

  // Why place() failed.
  msg::Refusal refusal() const {
    return {.message = "too many requests of this kind are waiting",
            .limit = limit_,
            .allowed = capacity_};
  }

  bool has_answers() const { return answered_.available() > 0; }
  // Gives the oldest answered item to `send`, and frees it. There must be one.
  void collect(auto&& send) {
    send(std::as_const(answered_[0]));
    answered_[0] = {};
    answered_.advance();
    answered_.publish();
  }

 private:
  WorkRing::Cursor placed_;
  WorkRing::Cursor answered_;
  const std::size_t capacity_;
  const char* const limit_;
};

// What one step of the engine made. No reply leaves the server in any other way, and none leaves
// until the journal stage has passed its batch, even if that has no records.
struct alignas(kCacheLineBytes) Batch {
  // Replies in a row for one connection.
  struct Run {
    gateway::ConnectionId connection;
    std::uint32_t count = 0;
    std::uint32_t bytes = 0;
  };

  // A part of `shared_frames`: a reply that many get, each under the id of their own request.
  struct SharedFrame {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    msg::Status status{};
  };
  struct SharedReply {
    gateway::ConnectionId connection;
    std::uint64_t id = 0;
    SharedFrame frame;
  };

  void add_reply(gateway::ConnectionId connection, ByteView frame);
  SharedFrame share(msg::Encoder& encoder, msg::Status status, msg::Answer body);
  // Keeps the buffers, unless they have grown beyond `kept_bytes`.
  void clear(std::size_t kept_bytes);
  std::size_t bytes() const { return records.size() + replies.size() + shared_frames.size(); }

  // With no records, `last` is the last decision before them and `first` is one more.
  Sequence first = 0;
  Sequence last = 0;
  // The request ring's position after its last request.
  std::uint64_t requests_end = 0;
  Bytes records;
  Bytes replies;
  std::vector<Run> runs;
  Bytes shared_frames;
  std::vector<SharedReply> shared_replies;
};

// Filled by the engine stage, made durable by the journal stage, sent by the reply stage.
using BatchRing = Ring<Batch, 3>;

// Stages owns it. Each ring position and each atomic has the one writer named here.
struct Pipeline {
  explicit Pipeline(const ServerSettings& settings)
      : limits(settings.pipeline),
        memory_limit_bytes(settings.memory_limit_bytes),
        min_free_disk_bytes(settings.store.min_free_bytes) {}

  const PipelineLimits limits;
  // 0 is none. It must not change while the stages run on threads.
  std::uint64_t memory_limit_bytes;
  const std::uint64_t min_free_disk_bytes;

  gateway::RequestRing requests{limits.request_slots};
  BatchRing batches{limits.batch_slots};
  // For the maintenance stage, and for the reader stage.
  WorkRing snapshot_orders{limits.snapshot_orders};
  WorkRing folder_reads{limits.folder_reads};
  DirectoryRing directory_calls{limits.directory_calls};

  // Raised by the engine stage and lowered by the reply stage.
  alignas(kCacheLineBytes) std::atomic<std::size_t> bytes_in_flight = 0;

  // Written by the journal stage. The bytes are those of the records since the start.
  alignas(kCacheLineBytes) std::atomic<Sequence> durable_sequence = 0;
  std::atomic<std::uint64_t> journal_bytes = 0;

  // Written by the maintenance stage.
  alignas(kCacheLineBytes) std::atomic<Sequence> snapshot_sequence = 0;
  std::atomic<std::uint64_t> resident_bytes = 0;
  std::atomic<bool> disk_low = false;

  // Set by the engine stage: a snapshot that reaches this decision is due.
  std::atomic<Sequence> snapshot_wanted_at = 0;

  // Raised by each HealthCheck. The engine stage then makes a batch, even an empty one, and says
  // how many batches and how many checks that makes.
  alignas(kCacheLineBytes) std::atomic<std::uint64_t> checks_asked = 0;
  std::atomic<std::uint64_t> check_batches = 0;
  std::atomic<std::uint64_t> checks_made = 0;

  // Filled by the engine stage, for the reader stage.
  ShowingVenues showing_venues;

  Meters meters;
};

}  // namespace usher::server
