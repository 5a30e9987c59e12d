// All that the stages share. Each stage is an object with a step() that belongs to one thread:
//
//   Gateway ─ requests ─▶ EngineStage ─ batches ─▶ JournalStage ─ batches ─▶ ReplyStage ─▶ Gateway
//                            │  ▲
//                            ▼  │ errands: snapshot orders, folder reads
//                  Housekeeper, ReaderStage
//
// The stages neither sleep nor wake each other, so one thread can run them all in any order.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/bytes.hpp"
#include "base/ring.hpp"
#include "base/sequence.hpp"
#include "gateway/request_slot.hpp"
#include "schemas/messages.hpp"
#include "server/metrics/meters.hpp"
#include "server/pipeline/errand.hpp"
#include "server/settings.hpp"

namespace usher::server {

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

struct Pipeline {
  explicit Pipeline(const PipelineLimits& bounds)
      : limits(bounds),
        requests(bounds.request_slots),
        batches(bounds.batch_slots),
        snapshot_orders(bounds.snapshot_orders),
        folder_reads(bounds.folder_reads) {}

  const PipelineLimits limits;
  // Set before the first step. A memory limit of 0 is none.
  std::uint64_t memory_limit_bytes = 0;
  std::uint64_t min_free_disk_bytes = 0;

  gateway::RequestRing requests;
  BatchRing batches;
  // For the housekeeper, and for the reader stage.
  ErrandRing snapshot_orders;
  ErrandRing folder_reads;

  // Raised by the engine stage and lowered by the reply stage.
  alignas(kCacheLineBytes) std::atomic<std::size_t> bytes_in_flight = 0;

  // Written by the journal stage. The bytes are those of the records since the start.
  alignas(kCacheLineBytes) std::atomic<Sequence> durable_sequence = 0;
  std::atomic<std::uint64_t> journal_bytes = 0;

  // Written by the housekeeper.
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

  Meters meters;
};

}  // namespace usher::server
