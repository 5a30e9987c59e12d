#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/uuid.hpp"
#include "engine/engine.hpp"
#include "schemas/cpp/codec.hpp"
#include "server/feeds/event_polls.hpp"
#include "server/feeds/seat_watches.hpp"
#include "server/pipeline/engine_clock.hpp"
#include "server/pipeline/pipeline.hpp"
#include "server/pipeline/pressure.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::server {

// Runs requests and timers through the engine, and answers those that concern the server.
class EngineStage {
 public:
  struct Step {
    // There is a new batch for the journal stage.
    bool published = false;
    // There is a new order for the housekeeper.
    bool ordered_snapshot = false;
    // There is a new request for the reader stage.
    bool ordered_read = false;
    // Nothing can be done until the reply stage frees a batch.
    bool blocked = false;
    // The next step is due after this, or as soon as a request or an errand's answer arrives.
    Duration wait{0};
  };

  // One call of the engine. A turn of the timers has no request and no reply.
  struct Call {
    const engine::Context& context;
    ByteView records;
    const msg::Request* request = nullptr;
    const msg::Reply* reply = nullptr;
  };
  using Witness = std::function<void(const Call&)>;

  // All that it is given by reference or pointer must outlive it, but the limits and the id.
  EngineStage(Pipeline& pipeline, engine::StatePtr state, const engine::EngineLimits& limits,
              const Uuid& store, const Clock& clock, Random& random,
              engine::FiledPages* filed_pages = nullptr, Replica* replica = nullptr);

  // Makes at most one batch, all at one instant of engine time: due timers, then requests.
  Step step();

  // Lets the simulator's reference model follow the engine.
  void set_witness(Witness witness) { witness_ = std::move(witness); }

  bool has_requests() const { return requests_.available() > 0; }
  const engine::State& state() const { return engine_.state(); }

 private:
  // Reads the clock, and moves engine time if that is due.
  Instant tell_time(Batch& batch);
  // Engine time less this is steady: it never goes back, and measures waits.
  Duration clock_moved() const { return engine::summarize(state()).clock_moved; }
  engine::Context make_context(Instant now);
  Instant do_due_work(const engine::Context& context, Batch& batch);
  void run_requests(engine::Context& context, Batch& batch);
  void answer(const gateway::RequestSlot& slot, engine::Context& context, Batch& batch);
  void place_errand(ErrandDesk& desk, gateway::ConnectionId connection, const msg::Request& request,
                    Batch& batch);
  void collect_errands(Batch& batch);
  // In engine_stage_replica.cpp. The first replays one run, and says if more wait. The second
  // answers a standby's requests, and those about shards.
  bool follow_leader(Batch& batch);
  std::optional<msg::Reply> answer_for_shard(const msg::Request& request) const;
  // In engine_stage_waits.cpp: requests that wait for events, or for seats to change.
  void read_events(gateway::ConnectionId connection, const msg::Request& request, Instant now,
                   Batch& batch);
  void watch_seats(gateway::ConnectionId connection, const msg::Request& request, Instant now,
                   Batch& batch);
  std::optional<Waiter> admit(gateway::ConnectionId connection, const msg::Request& request,
                              std::int64_t wait_ms, Instant now, Batch& batch);
  Instant serve_waiters(Instant now, Batch& batch);

  void add_reply(gateway::ConnectionId connection, msg::OperationType type, const msg::Reply& reply,
                 Batch& batch);
  void update_meters(const engine::Context& context, const Batch& batch);
  msg::ServerStatus status(Instant now) const;

  Pipeline& pipeline_;
  gateway::RequestRing::Cursor requests_;
  BatchRing::Cursor batches_;
  ErrandDesk snapshot_orders_;
  ErrandDesk folder_reads_;

  engine::Engine engine_;
  const engine::EngineLimits limits_;
  const Uuid store_;
  EngineClock clock_;
  Instant serving_since_;
  const Instant started_at_;  // in steady time
  Random& random_;
  engine::FiledPages* const filed_pages_;
  Replica* const replica_;
  Pressure pressure_;
  // For the whole of a step.
  bool leads_ = true;
  Waiters waiters_;
  EventPolls event_polls_;
  SeatWatches seat_watches_;
  msg::RequestDecoder decoder_;
  msg::Encoder encoder_;
  Witness witness_;
};

}  // namespace usher::server
