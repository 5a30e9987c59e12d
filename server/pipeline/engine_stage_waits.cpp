// The engine stage's part in requests that wait for events, or for seats to change.

#include "schemas/cpp/event_cursor.hpp"
#include "server/pipeline/engine_stage.hpp"

namespace usher::server {

void EngineStage::read_events(gateway::ConnectionId connection, const msg::Request& request,
                              Instant now, Batch& batch) {
  const auto& read = std::get<msg::ReadEvents>(request.body);
  if (!read.from_now) {
    const std::optional<Waiter> waiter = admit(connection, request, read.wait_ms, now, batch);
    if (waiter) event_polls_.add(*waiter, read, pipeline_.durable_sequence);
    return;
  }
  // The gate holds the reply back until the cursor's decision is durable.
  const Sequence decided = engine::summarize(state()).sequence;
  msg::Reply reply{.id = request.id,
                   .body = msg::EventPage{.next = msg::event_cursor(store_, decided, now)}};
  if (!read.after.empty()) {
    reply.status = msg::Status::invalid_request;
    reply.body = msg::Refusal{.message = "give a cursor or ask for events from now, not both"};
  }
  add_reply(connection, request.body.index(), reply, batch);
}

void EngineStage::watch_seats(gateway::ConnectionId connection, const msg::Request& request,
                              Instant now, Batch& batch) {
  const auto& watch = std::get<msg::WatchSeatMap>(request.body);
  const std::optional<Waiter> waiter = admit(connection, request, watch.wait_ms, now, batch);
  if (waiter) seat_watches_.add(*waiter, watch, state(), now - clock_moved(), batch);
}

std::optional<Waiter> EngineStage::admit(gateway::ConnectionId connection,
                                         const msg::Request& request, std::int64_t wait_ms,
                                         Instant now, Batch& batch) {
  const auto waiter = waiters_.enter(connection, request.id, wait_ms, now - clock_moved());
  if (waiter) return *waiter;
  add_reply(connection, request.body.index(), {request.id, msg::Status::busy, waiter.error()},
            batch);
  return std::nullopt;
}

Instant EngineStage::serve_waiters(Instant now, Batch& batch) {
  const Duration moved = clock_moved();
  const Instant steady = now - moved;
  return moved +
         std::min(event_polls_.step(folder_reads_, steady, batch.last, pipeline_.durable_sequence),
                  seat_watches_.step(state(), steady, batch));
}

}  // namespace usher::server
