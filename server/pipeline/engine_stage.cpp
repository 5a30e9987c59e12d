#include "server/pipeline/engine_stage.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "schemas/cpp/version.hpp"
#include "server/logging.hpp"
#include "server/reads/folder_reads.hpp"

namespace usher::server {

EngineStage::EngineStage(Pipeline& pipeline, engine::StatePtr state,
                         const engine::EngineLimits& limits, const Uuid& store, const Clock& clock,
                         Random& random, engine::FiledPages* filed_pages, Replica* replica)
    : pipeline_(pipeline),
      requests_(pipeline.requests, 1),
      batches_(pipeline.batches, 0),
      snapshot_orders_(pipeline.snapshot_orders, "snapshot_orders"),
      folder_reads_(pipeline.folder_reads, "folder_reads"),
      engine_(std::move(state)),
      limits_(limits),
      store_(store),
      clock_(clock, engine::summarize(engine_.state()).last_decided_at),
      serving_since_(clock_.read()),
      started_at_(serving_since_ - clock_moved()),
      random_(random),
      filed_pages_(filed_pages),
      replica_(replica),
      pressure_(pipeline, replica),
      waiters_(pipeline.limits.waiters, pipeline.limits.waiters_per_connection),
      event_polls_(waiters_, store),
      seat_watches_(waiters_, to_ms(started_at_)) {}

EngineStage::Step EngineStage::step() {
  if (batches_.available() == 0 || pipeline_.bytes_in_flight >= pipeline_.limits.bytes_in_flight) {
    return {.blocked = true, .wait = std::chrono::seconds(1)};
  }
  Batch& batch = batches_[0];
  batch.first = engine::summarize(state()).sequence + 1;
  // A standby's last step sets its clock, so the first that leads must do as much.
  const bool followed = replica_ != nullptr && !std::exchange(leads_, replica_->leads);
  const bool is_behind = (followed || !leads_) && follow_leader(batch);
  const Instant now = tell_time(batch);
  if (followed) serving_since_ = now;
  engine::Context context = make_context(now);
  if (replica_ != nullptr && leads_) replica_->time_offset = clock_.offset() - clock_moved();
  const std::uint64_t taken_before = requests_.position();
  const std::uint64_t checks = pipeline_.checks_asked;

  Instant next_due = do_due_work(context, batch);
  if (witness_) witness_({context, batch.records});
  // An errand's answer may fill a batch, so under load the two take turns at going first.
  const bool errands_first = batches_.position() % 2 == 0;
  if (errands_first) collect_errands(batch);
  // Requests wait for the carrying, which is brief, rather than be refused.
  if (!leads_ || !engine_.is_carrying_deadlines()) run_requests(context, batch);
  if (!errands_first) collect_errands(batch);
  batch.last = engine::summarize(state()).sequence;
  next_due = std::min(next_due, serve_waiters(context.now, batch));
  batch.requests_end = requests_.position();
  update_meters(context, batch);

  // A batch follows every run of requests, even an empty one: its arrival is what tells the
  // gateway's thread that the request ring has room again.
  const bool took_requests = requests_.position() != taken_before;
  const bool checked = checks != pipeline_.checks_made;
  if (took_requests || checked || batch.bytes() > 0) {
    pipeline_.bytes_in_flight += batch.bytes();
    batches_.advance();
  }
  if (checked) {
    pipeline_.check_batches = batches_.position();
    pipeline_.checks_made = checks;
  }
  requests_.publish();
  const bool has_more =
      is_behind || has_requests() || snapshot_orders_.has_answers() || folder_reads_.has_answers();
  return {.published = batches_.publish(),
          .ordered_snapshot = snapshot_orders_.publish(),
          .ordered_read = folder_reads_.publish(),
          .wait = has_more ? Duration(0) : std::max(next_due - context.now, Duration(0))};
}

Instant EngineStage::tell_time(Batch& batch) {
  const Instant now = clock_.read();
  if (!leads_ || engine_.is_carrying_deadlines()) return now;
  const std::optional<EngineClock::Move> move = clock_.move_if_due();
  if (!move) return now;
  log_warning(fmt::format("the wall clock was set, so engine time moves from {} to {}",
                          format_instant(move->from), format_instant(move->to)));
  if (!move->is_downtime) engine_.move_clock(move->from, move->to, batch.records);
  serving_since_ = move->to;
  return move->to;
}

engine::Context EngineStage::make_context(Instant now) {
  // A snapshot is written only after the archives of the showings that are frozen in it.
  engine::Context context{.now = now,
                          .random = random_,
                          .limits = limits_,
                          .filed_through = pipeline_.snapshot_sequence,
                          .serving_since = serving_since_,
                          .filed_pages = filed_pages_};
  pressure_.describe(requests_.available(), engine::memory_use(state()), context);
  if (replica_ != nullptr) context.directory = &replica_->directory;
  return context;
}

// Returns when there is more.
Instant EngineStage::do_due_work(const engine::Context& context, Batch& batch) {
  const Instant next_due = leads_                        ? engine_.advance(context, batch.records)
                           : engine_.free_filed(context) ? context.now
                                                         : context.now + std::chrono::seconds(1);
  const Sequence filing = engine::summarize(state()).last_filing;
  if (filing > pipeline_.snapshot_wanted_at) pipeline_.snapshot_wanted_at = filing;
  return next_due;
}

void EngineStage::run_requests(engine::Context& context, Batch& batch) {
  // The slot is fetched first, because prefetching for a request has to read it.
  constexpr std::size_t kSlotsAhead = 2 * engine::Prefetcher::kDistance;
  constexpr std::size_t kRequestsAhead = engine::Prefetcher::kDistance;
  const PipelineLimits& limits = pipeline_.limits;
  const std::size_t count = std::min(requests_.available(), limits.batch_requests);

  std::size_t prefetched = 1;
  std::size_t done = 0;
  while (done < count) {
    if (done + kSlotsAhead < count) requests_[done + kSlotsAhead].prefetch();
    for (; prefetched < std::min(count, done + kRequestsAhead + 1); ++prefetched) {
      if (requests_[prefetched].is_request()) engine_.prefetch(requests_[prefetched].frame());
    }
    gateway::RequestSlot& slot = requests_[done++];
    context.caller = slot.caller;
    context.role = slot.role;
    answer(slot, context, batch);
    slot.release();
    if (std::max(batch.records.size(), batch.replies.size()) >= limits.batch_bytes) break;
  }
  requests_.advance(done);
}

void EngineStage::answer(const gateway::RequestSlot& slot, engine::Context& context, Batch& batch) {
  using Kind = gateway::RequestSlot::Kind;
  if (slot.kind == Kind::refusal) return batch.add_reply(slot.connection, slot.frame());
  if (slot.kind == Kind::hang_up) {
    waiters_.hang_up(slot.connection);
    return event_polls_.look_again();
  }
  const msg::Request& request = decoder_.decode(slot.frame());
  // Not std::holds_alternative, which this standard library answers with a loop over all the types.
  const msg::OperationType type = request.body.index();
  if (!leads_ || type == msg::operation_type<msg::GetShardMap>() ||
      type == msg::operation_type<msg::PlaceVenue>()) {
    if (const auto reply = answer_for_shard(request))
      return add_reply(slot.connection, type, *reply, batch);
  }
  if (type == msg::operation_type<msg::TakeSnapshot>()) {
    place_errand(snapshot_orders_, slot.connection, request, batch);
  } else if (type == msg::operation_type<msg::ReadEvents>()) {
    read_events(slot.connection, request, context.now, batch);
  } else if (type == msg::operation_type<msg::WatchSeatMap>()) {
    watch_seats(slot.connection, request, context.now, batch);
  } else if (reads_folder(request.body)) {
    place_errand(folder_reads_, slot.connection, request, batch);
  } else if (type == msg::operation_type<msg::GetStatus>()) {
    add_reply(slot.connection, type, {.id = request.id, .body = status(context.now)}, batch);
  } else {
    pressure_.describe_room(
        promised_bytes(engine::memory_use(state())) + room_needed(request, slot.frame().size()),
        context);
    const std::size_t recorded = batch.records.size();
    const msg::Reply& reply = engine_.handle(request, context, batch.records);
    if (witness_) witness_({context, ByteView(batch.records).subspan(recorded), &request, &reply});
    add_reply(slot.connection, type, reply, batch);
  }
}

void EngineStage::place_errand(ErrandDesk& desk, gateway::ConnectionId connection,
                               const msg::Request& request, Batch& batch) {
  if (desk.place(connection, request, engine::summarize(state()).sequence)) return;
  add_reply(connection, request.body.index(), {request.id, msg::Status::busy, desk.refusal()},
            batch);
}

void EngineStage::collect_errands(Batch& batch) {
  for (ErrandDesk* desk : {&snapshot_orders_, &folder_reads_}) {
    while (desk->has_answers() && batch.replies.size() < pipeline_.limits.batch_bytes) {
      desk->collect([&](const Errand& done) {
        pipeline_.meters.engine.requests.add(done.request.body.index(), done.status);
        batch.add_reply(done.connection, done.reply);
      });
    }
  }
}

void EngineStage::add_reply(gateway::ConnectionId connection, msg::OperationType type,
                            const msg::Reply& reply, Batch& batch) {
  pipeline_.meters.engine.requests.add(type, reply.status);
  batch.add_reply(connection, encoder_.encode(reply));
}

void EngineStage::update_meters(const engine::Context& context, const Batch& batch) {
  const engine::StateSummary summary = engine::summarize(state());
  EngineMeters& meters = pipeline_.meters.engine;
  // Only the watchers of seat maps share replies.
  for (const Batch::SharedReply& reply : batch.shared_replies) {
    meters.requests.add(msg::operation_type<msg::WatchSeatMap>(), reply.frame.status);
  }
  meters.showings.set(summary.showings);
  meters.orders.set(summary.orders);
  meters.refunds_due.set(summary.refunds_due);
  meters.promised_bytes.set(promised_bytes(engine::memory_use(state())));
  meters.leads.set(leads_);
  meters.expiry_lag.set(leads_ ? engine_.expiry_lag(context.now) : Duration(0));
  meters.clock_skew.set(clock_.skew());
  meters.at_capacity.set(!context.at_capacity.empty());
}

msg::ServerStatus EngineStage::status(Instant now) const {
  const engine::StateSummary summary = engine::summarize(state());
  return {.role = replica_ == nullptr ? msg::ServerRole::single
                  : leads_            ? msg::ServerRole::leader
                                      : msg::ServerRole::standby,
          .sequence = summary.sequence,
          .server_version = std::string(release_version()),
          .store = store_,
          .now_at = to_ms(now),
          .clock_skew_ms = clock_.skew().count(),
          .started_at = to_ms(started_at_ + summary.clock_moved),
          .showings = summary.showings,
          .orders = summary.orders,
          .refunds_due = summary.refunds_due,
          .snapshot_sequence = pipeline_.snapshot_sequence,
          .resident_bytes = pipeline_.resident_bytes,
          .shard = replica_ ? replica_->shard : "",
          .leader = replica_ ? replica_->leader.get() : "",
          .plan_seats = limits_.plan_seats,
          .promised_bytes = promised_bytes(engine::memory_use(state())),
          .memory_limit_bytes = pipeline_.memory_limit_bytes};
}

}  // namespace usher::server
