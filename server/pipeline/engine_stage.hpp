#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "base/clock.hpp"
#include "base/random.hpp"
#include "base/uuid.hpp"
#include "engine/engine.hpp"
#include "schemas/cpp/codec.hpp"
#include "server/feeds/event_polls.hpp"
#include "server/feeds/seat_watches.hpp"
#include "server/metrics/metrics.hpp"
#include "server/pipeline/deferred_requests.hpp"
#include "server/pipeline/engine_clock.hpp"
#include "server/pipeline/pipeline.hpp"
#include "server/pipeline/pressure.hpp"
#include "server/pipeline/replica.hpp"

namespace usher::server {

// Runs requests and timers through the engine, and gives the other requests to the handlers that
// the schema names. It owns the state, and belongs to the engine's thread.
class EngineStage {
 public:
  struct Step {
    // There is a new batch for the journal stage.
    bool published = false;
    // There is a new request for the maintenance stage.
    bool sent_snapshot = false;
    // There is a new request for the reader stage.
    bool sent_read = false;
    // There is a new call for the directory stage.
    bool sent_call = false;
    // Nothing can be done until the reply stage frees a batch.
    bool blocked = false;
    // The next step is due after this, or as soon as a request or a worker's answer arrives.
    Duration wait{0};
  };

  // One call of the engine. A turn of the timers has no request and no reply.
  struct Call {
    const engine::Context& context;
    ByteView records;
    const msg::Request* request = nullptr;
    const msg::Reply* reply = nullptr;
  };
  using Observer = std::function<void(const Call&)>;

  // All that it is given by reference or pointer must outlive it, but the limits and the id.
  EngineStage(Pipeline& pipeline, engine::StatePtr state, const engine::EngineLimits& limits,
              const Uuid& store, const Clock& clock, Random& random,
              engine::FiledPages& filed_pages, const MetricsReporter& metrics, Replica* replica);

  // Makes at most one batch, all at one instant of engine time: due timers, then requests.
  Step step();

  // Lets the simulator's reference model follow the engine.
  void set_observer(Observer observer) { observer_ = std::move(observer); }

  bool has_requests() const { return requests_.available() > 0; }
  const engine::State& state() const { return engine_.state(); }

 private:
  // A request that is being handled, and where its reply goes.
  struct Incoming {
    gateway::ConnectionId connection;
    const msg::Request& request;
    Instant now;
    Batch& batch;
  };

  // Replays one run of the leader's decisions, and says if more wait.
  bool follow_leader(Batch& batch);
  // Reads the clock, and moves engine time if that is due.
  Instant tell_time(Batch& batch);
  // Engine time less this is steady: it never goes back, and measures waits.
  Duration clock_moved() const { return engine::summarize(state()).clock_moved; }
  engine::Context make_context(Instant now);
  Instant do_due_work(const engine::Context& context, Batch& batch);
  void run_requests(engine::Context& context, Batch& batch);
  // Runs a slot from the ring, or defers it.
  void take(gateway::RequestSlot& slot, engine::Context& context, Batch& batch);
  void resume_deferred(engine::Context& context, Batch& batch);
  void collect_answers(Batch& batch);
  Instant serve_waiters(Instant now, Batch& batch);
  void update_meters(const engine::Context& context, const Batch& batch);

  void dispatch(const gateway::RequestSlot& slot, engine::Context& context, Batch& batch);
  void decide(const Incoming& in, const gateway::RequestSlot& slot, engine::Context& context);
  // Refuses a request that reaches beyond the caller's venues. The engine does so for its own.
  bool turns_away(const Incoming& in, const engine::Context& context);
  void ask_for_archive_files();
  void hand_to(WorkQueue& worker, const Incoming& in, msg::VenueScope venues);
  void refuse_as_standby(const Incoming& in);
  // One for each operation whose handler is "server" or "feeds".
  void serve(const Incoming& in, const msg::GetStatus& request, msg::VenueScope venues);
  void serve(const Incoming& in, const msg::GetMetrics& request);
  void serve(const Incoming& in, const msg::GetShardMap& request, msg::VenueScope venues);
  void serve(const Incoming& in, const msg::PlaceVenue& request);
  void serve(const Incoming& in, const msg::ReadEvents& request, msg::VenueScope venues);
  void serve(const Incoming& in, const msg::WatchSeatMap& request);
  // Refuses the request if too many wait.
  std::optional<Waiter> admit(const Incoming& in, std::int64_t wait_ms);
  void respond(const Incoming& in, msg::Status status, msg::Answer body);
  void respond(const Incoming& in, const msg::Reply& reply);

  Pipeline& pipeline_;
  gateway::RequestRing::Cursor requests_;
  BatchRing::Cursor batches_;
  WorkQueue snapshot_orders_;
  WorkQueue folder_reads_;
  DeferredRequests deferred_;

  engine::Engine engine_;
  const engine::EngineLimits limits_;
  const Uuid store_;
  EngineClock clock_;
  Instant serving_since_;
  const Instant started_at_;  // in steady time
  Random& random_;
  engine::FiledPages& filed_pages_;
  const MetricsReporter& metrics_;
  Replica* const replica_;
  Pressure pressure_;
  // During a run of requests: no more memory than this is promised.
  std::uint64_t most_promised_ = 0;
  // For the whole of a step.
  bool leads_ = true;
  Waiters waiters_;
  EventPolls event_polls_;
  SeatWatches seat_watches_;
  msg::RequestDecoder decoder_;
  msg::Encoder encoder_;
  Observer observer_;
};

}  // namespace usher::server
