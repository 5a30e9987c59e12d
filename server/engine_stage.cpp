#include "server/engine_stage.hpp"

#include <algorithm>
#include <utility>

#include "schemas/version.hpp"

namespace usher::server {

EngineStage::EngineStage(Pipeline& pipeline, engine::StatePtr state, const engine::Limits& limits,
                         const Uuid& store, const Clock& clock, Random& random)
    : pipeline_(pipeline),
      requests_(pipeline.requests, 1),
      batches_(pipeline.batches, 0),
      new_orders_(pipeline.snapshot_orders, 0),
      done_orders_(pipeline.snapshot_orders, 2),
      engine_(std::move(state)),
      limits_(limits),
      store_(store),
      clock_(clock, engine::summarize(engine_.state()).last_decided_at),
      started_at_(clock_.read()),
      random_(random) {}

EngineStage::Step EngineStage::step() {
  if (batches_.available() == 0 || pipeline_.bytes_in_flight >= pipeline_.limits.bytes_in_flight) {
    return {.blocked = true, .wait = std::chrono::seconds(1)};
  }
  Batch& batch = batches_[0];
  const engine::Context context = make_context();
  const std::uint64_t taken_before = requests_.position();

  batch.first = engine::summarize(state()).sequence + 1;
  const Instant next_due = engine_.advance(context, batch.records);
  answer_snapshot_orders(batch);
  run_requests(context, batch);
  batch.last = engine::summarize(state()).sequence;

  // A batch follows every run of requests, even an empty one: its arrival is what tells the
  // gateway's thread that the request ring has room again.
  const bool took_requests = requests_.position() != taken_before;
  if (took_requests || batch.bytes() > 0) {
    pipeline_.bytes_in_flight += batch.bytes();
    batches_.advance();
  }
  requests_.publish();
  return {.published = batches_.publish(),
          .ordered_snapshot = new_orders_.publish(),
          .wait = has_requests() ? Duration(0) : std::max(next_due - context.now, Duration(0))};
}

engine::Context EngineStage::make_context() {
  const MemoryLevel memory = pipeline_.memory;
  return {.now = clock_.read(),
          .random = random_,
          .limits = limits_,
          .memory_short = memory != MemoryLevel::ample,
          .at_capacity = capacity_problem(memory)};
}

std::string_view EngineStage::capacity_problem(MemoryLevel memory) {
  if (pipeline_.disk_low) return "the server's disk is nearly full";
  if (memory < MemoryLevel::full) {
    orders_when_full_.reset();
    return {};
  }
  // Forgotten orders leave room for new ones but need not lower resident memory. Going by that
  // alone, a server that was once full would stay so until restarted.
  const std::uint64_t orders = engine::summarize(state()).orders;
  if (!orders_when_full_) orders_when_full_ = orders;
  if (memory == MemoryLevel::full && orders < *orders_when_full_) return {};
  return "the server has reached its memory limit";
}

void EngineStage::run_requests(const engine::Context& context, Batch& batch) {
  // The slot is fetched first, because prefetching for a request has to read it.
  constexpr std::size_t kSlotsAhead = 8;
  constexpr std::size_t kRequestsAhead = 4;
  const PipelineLimits& limits = pipeline_.limits;
  const std::size_t count = std::min(requests_.available(), limits.batch_requests);

  std::size_t prefetched = 1;
  std::size_t done = 0;
  while (done < count) {
    if (done + kSlotsAhead < count) requests_[done + kSlotsAhead].prefetch();
    for (; prefetched < std::min(count, done + kRequestsAhead + 1); ++prefetched) {
      if (!requests_[prefetched].is_reply) engine_.prefetch(requests_[prefetched].frame());
    }
    gateway::RequestSlot& slot = requests_[done++];
    answer(slot, context, batch);
    slot.release();
    if (std::max(batch.records.size(), batch.replies.size()) >= limits.batch_bytes) break;
  }
  requests_.advance(done);
}

void EngineStage::answer(const gateway::RequestSlot& slot, const engine::Context& context,
                         Batch& batch) {
  if (slot.is_reply) {
    batch.add_reply(slot.connection, slot.frame());
    return;
  }
  const msg::Request& request = decoder_.decode(slot.frame());
  if (std::holds_alternative<msg::TakeSnapshot>(request.body)) {
    order_snapshot(slot.connection, request.id, batch);
  } else if (std::holds_alternative<msg::GetStatus>(request.body)) {
    batch.add_reply(slot.connection,
                    encoder_.encode(msg::Reply{.id = request.id, .body = status(context.now)}));
  } else {
    batch.add_reply(slot.connection,
                    encoder_.encode(engine_.handle(request, context, batch.records)));
  }
}

void EngineStage::order_snapshot(gateway::ConnectionId connection, std::uint64_t id, Batch& batch) {
  if (new_orders_.available() == 0) {
    const msg::Refusal refusal{.message = "too many requests are waiting for a snapshot",
                               .limit = "snapshot_orders",
                               .allowed = pipeline_.limits.snapshot_orders};
    batch.add_reply(connection, encoder_.encode(msg::Reply{id, msg::Status::busy, refusal}));
    return;
  }
  new_orders_[0] = {connection, engine::summarize(state()).sequence, {.id = id}};
  new_orders_.advance();
}

void EngineStage::answer_snapshot_orders(Batch& batch) {
  for (std::size_t left = done_orders_.available(); left > 0; --left) {
    batch.add_reply(done_orders_[0].connection, encoder_.encode(done_orders_[0].reply));
    done_orders_.advance();
  }
  done_orders_.publish();
}

msg::ServerStatus EngineStage::status(Instant now) const {
  const engine::StateSummary summary = engine::summarize(state());
  return {.role = msg::ServerRole::single,
          .sequence = summary.sequence,
          .server_version = std::string(release_version()),
          .store = store_,
          .now_at = to_ms(now),
          .clock_skew_ms = clock_.skew().count(),
          .started_at = to_ms(started_at_),
          .showings = summary.showings,
          .orders = summary.orders,
          .refunds_due = summary.refunds_due,
          .snapshot_sequence = pipeline_.snapshot_sequence,
          .resident_bytes = pipeline_.resident_bytes};
}

}  // namespace usher::server
