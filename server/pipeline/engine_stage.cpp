#include "server/pipeline/engine_stage.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "engine/access/guard.hpp"
#include "engine/state.hpp"
#include "engine/venue_rules.hpp"
#include "schemas/cpp/event_cursor.hpp"
#include "schemas/cpp/version.hpp"
#include "server/logging.hpp"
#include "server/pipeline/prepared_import.hpp"

namespace usher::server {

EngineStage::EngineStage(Pipeline& pipeline, engine::StatePtr state,
                         const engine::EngineLimits& limits, const Uuid& store, const Clock& clock,
                         Random& random, engine::FiledPages& filed_pages,
                         const MetricsReporter& metrics, Replica* replica)
    : pipeline_(pipeline),
      requests_(pipeline.requests, 1),
      batches_(pipeline.batches, 0),
      snapshot_orders_(pipeline.snapshot_orders, "snapshot_orders"),
      folder_reads_(pipeline.folder_reads, "folder_reads"),
      deferred_(pipeline),
      engine_(std::move(state)),
      limits_(limits),
      store_(store),
      clock_(clock, engine::summarize(engine_.state()).last_decided_at),
      serving_since_(clock_.read()),
      started_at_(serving_since_ - clock_moved()),
      random_(random),
      filed_pages_(filed_pages),
      metrics_(metrics),
      replica_(replica),
      pressure_(pipeline, replica),
      waiters_(pipeline.limits.waiters, pipeline.limits.waiters_per_connection),
      event_polls_(waiters_, pipeline.showing_venues, store),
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
  if (observer_) observer_({context, batch.records});
  // A worker's answer may fill a batch, so under load the two take turns at going first.
  const bool answers_first = batches_.position() % 2 == 0;
  if (answers_first) collect_answers(batch);
  // Requests wait for the carrying, which is brief, rather than be refused.
  if (!leads_ || !engine_.is_carrying_deadlines()) run_requests(context, batch);
  if (!answers_first) collect_answers(batch);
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
  const bool has_more = is_behind || has_requests() || deferred_.can_resume() ||
                        (leads_ && engine_.has_follow_ups(context.now)) ||
                        snapshot_orders_.has_answers() || folder_reads_.has_answers();
  return {.published = batches_.publish(),
          .sent_snapshot = snapshot_orders_.publish(),
          .sent_read = folder_reads_.publish(),
          .sent_call = deferred_.publish(),
          .wait = has_more ? Duration(0) : std::max(next_due - context.now, Duration(0))};
}

bool EngineStage::follow_leader(Batch& batch) {
  std::optional<CommittedRun> run;
  const bool has_more = replica_->inbox.use([&](std::deque<CommittedRun>& inbox) {
    if (inbox.empty()) return false;
    run = std::move(inbox.front());
    inbox.pop_front();
    return !inbox.empty();
  });
  if (run) {
    // The leader's archive file is not on this disk. The next snapshot writes one.
    const auto on_filing = [this](const engine::State&, Sequence) {
      pipeline_.snapshot_wanted_at = engine::summarize(state()).sequence + 1;
      return Result<void>();
    };
    USHER_CHECK(run->first == batch.first);
    if (const auto replayed = engine_.follow(run->first, run->records, on_filing); !replayed) {
      log_and_die("the shard's log cannot be replayed: " + replayed.error().message);
    }
    USHER_CHECK(engine::summarize(state()).sequence == run->last);
    batch.records = std::move(run->records);
  }
  const Duration offset = replica_->time_offset;
  clock_.restart(offset == Replica::kUnheard ? std::nullopt : std::optional(offset + clock_moved()),
                 engine::summarize(state()).last_decided_at);
  return has_more;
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
                          .filed_pages = &filed_pages_};
  pressure_.describe(requests_.available(), engine::memory_use(state()), context);
  if (replica_ != nullptr) context.directory = &deferred_;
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

  std::array<engine::KeyedHash, 2 * kRequestsAhead> devices{};
  std::size_t prefetched = 1;
  std::size_t done = 0;
  most_promised_ = promised_bytes(engine::memory_use(state()));
  while (done < count) {
    if (done + kSlotsAhead < count) requests_[done + kSlotsAhead].prefetch();
    for (; prefetched < std::min(count, done + kRequestsAhead + 1); ++prefetched) {
      const gateway::RequestSlot& ahead = requests_[prefetched];
      devices[prefetched % devices.size()] =
          ahead.is_request() ? engine_.prefetch(ahead.frame()) : engine::KeyedHash::none;
    }
    context.device = devices[done % devices.size()];
    gateway::RequestSlot& slot = requests_[done++];
    take(slot, context, batch);
    slot.release();
    if (std::max(batch.records.size(), batch.replies.size()) >= limits.batch_bytes) break;
  }
  requests_.advance(done);
  resume_deferred(context, batch);
}

void EngineStage::take(gateway::RequestSlot& slot, engine::Context& context, Batch& batch) {
  if (!deferred_.is_behind(slot)) [[likely]] {
    dispatch(slot, context, batch);
    if (!deferred_.has_question()) [[likely]]
      return;
  }
  if (deferred_.keep(slot)) return;
  if (!slot.is_request()) return dispatch(slot, context, batch);
  respond({slot.connection, decoder_.decode(slot.frame()), context.now, batch}, msg::Status::busy,
          deferred_.refusal());
}

// They have a share of the batch of their own, so that neither they nor the ring starve the other.
void EngineStage::resume_deferred(engine::Context& context, Batch& batch) {
  const std::size_t most_bytes = batch.bytes() + pipeline_.limits.batch_bytes;
  context.device = engine::KeyedHash::none;
  for (std::size_t left = pipeline_.limits.batch_requests;
       left > 0 && deferred_.can_resume() && batch.bytes() < most_bytes; --left) {
    deferred_.resume([&](const gateway::RequestSlot& slot) { dispatch(slot, context, batch); });
  }
}

void EngineStage::collect_answers(Batch& batch) {
  for (WorkQueue* worker : {&snapshot_orders_, &folder_reads_}) {
    while (worker->has_answers() && batch.replies.size() < pipeline_.limits.batch_bytes) {
      worker->collect([&](const WorkItem& done) {
        pipeline_.meters.engine.requests.add(done.request.body.index(), done.status);
        batch.add_reply(done.connection, done.reply);
      });
    }
  }
}

Instant EngineStage::serve_waiters(Instant now, Batch& batch) {
  const Duration moved = clock_moved();
  const Instant steady = now - moved;
  return moved + std::min(event_polls_.step(folder_reads_, state(), steady, batch.last,
                                            pipeline_.durable_sequence),
                          seat_watches_.step(state(), steady, batch));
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
  meters.open_attempts.set(summary.open_attempts);
  meters.alerts.set(summary.alerts);
  meters.promised_bytes.set(promised_bytes(engine::memory_use(state())));
  meters.leads.set(leads_);
  meters.expiry_lag.set(leads_ ? engine_.expiry_lag(context.now) : Duration(0));
  meters.clock_skew.set(clock_.skew());
  meters.at_capacity.set(!context.at_capacity.empty());
}

void EngineStage::dispatch(const gateway::RequestSlot& slot, engine::Context& context,
                           Batch& batch) {
  using Kind = gateway::RequestSlot::Kind;
  using msg::HandledBy, msg::Handler;
  if (slot.kind == Kind::refusal) return batch.add_reply(slot.connection, slot.frame());
  if (slot.kind == Kind::hang_up) {
    waiters_.hang_up(slot.connection);
    return event_polls_.look_again();
  }
  context.caller = slot.token->name;
  context.role = slot.token->role;
  context.venues = msg::VenueScope(slot.token->venues);
  const Incoming in{slot.connection, decoder_.decode(slot.frame()), context.now, batch};
  if (!leads_ && msg::operation_info(in.request.body.index()).route != msg::ShardRoute::any) {
    return refuse_as_standby(in);
  }
  const auto handle = [&]<class Op>(const Op& operation) {
    if constexpr (HandledBy<Op, Handler::server> || HandledBy<Op, Handler::feeds>) {
      if (turns_away(in, context)) return;
      if constexpr (engine::kVenueRule<Op> == engine::VenueRule::filtered) {
        serve(in, operation, context.venues);
      } else {
        serve(in, operation);
      }
    } else if constexpr (HandledBy<Op, Handler::files>) {
      if (!turns_away(in, context)) hand_to(folder_reads_, in, context.venues);
    } else if constexpr (HandledBy<Op, Handler::snapshots>) {
      if (!turns_away(in, context)) hand_to(snapshot_orders_, in, context.venues);
    } else {
      decide(in, slot, context);
      if (std::is_same_v<Op, msg::ArchiveShowing> && context.venues.is_limited())
        ask_for_archive_files();
    }
  };
  std::visit(handle, in.request.body);
}

void EngineStage::decide(const Incoming& in, const gateway::RequestSlot& slot,
                         engine::Context& context) {
  const PreparedImport* prepared = prepared_import(slot);
  context.prepared_plan = prepared ? prepared->plan.get() : nullptr;
  const std::uint64_t room =
      prepared ? prepared->room_bytes : room_needed(in.request, slot.frame().size());
  if (pressure_.must_judge(most_promised_ + room)) {
    most_promised_ = promised_bytes(engine::memory_use(state()));
    pressure_.describe_room(most_promised_ + room, context);
  }
  Bytes& records = in.batch.records;
  const std::size_t recorded = records.size();
  const engine::ReplyFrame reply = engine_.respond(in.request, context, records);
  // No order promises anything near this, so far from the limit a sale need not count again.
  constexpr std::uint64_t kMostOrderBytes = 1 << 20;
  if (records.size() != recorded) {
    most_promised_ = reply.has_order ? most_promised_ + kMostOrderBytes
                                     : promised_bytes(engine::memory_use(state()));
  }
  if (deferred_.has_question()) [[unlikely]] {
    if (observer_) observer_({context, ByteView(records).subspan(recorded)});
    return;
  }
  if (observer_) {
    msg::Reply decoded;
    const Result<void> read = msg::decode_reply(reply.frame, decoded);
    USHER_CHECK(read.ok());
    observer_({context, ByteView(records).subspan(recorded), &in.request, &decoded});
  }
  pipeline_.meters.engine.requests.add(in.request.body.index(), reply.status);
  in.batch.add_reply(in.connection, reply.frame);
}

bool EngineStage::turns_away(const Incoming& in, const engine::Context& context) {
  const engine::Checked<void> allowed = engine::check_access(state(), in.request.body, context);
  if (!allowed) respond(in, allowed.error().status, *allowed.error().facts);
  return !allowed;
}

// A token for some venues cannot ask for the snapshot that writes them.
void EngineStage::ask_for_archive_files() {
  const auto& unfiled = state().closing.unfiled;
  if (!unfiled.empty() && unfiled.rbegin()->first > pipeline_.snapshot_wanted_at) {
    pipeline_.snapshot_wanted_at = unfiled.rbegin()->first;
  }
}

void EngineStage::hand_to(WorkQueue& worker, const Incoming& in, msg::VenueScope venues) {
  if (worker.place(in.connection, in.request, engine::summarize(state()).sequence, venues)) return;
  respond(in, msg::Status::busy, worker.refusal());
}

void EngineStage::refuse_as_standby(const Incoming& in) {
  msg::Refusal facts{.message = replica_->etcd_trouble()};
  if (!facts.message.empty()) {
    facts.retry_after_ms = 1000;
    return respond(in, msg::Status::no_quorum, std::move(facts));
  }
  facts.leader = replica_->leader.get();
  facts.message = fmt::format("this is a standby of shard {}, whose leader is {}", replica_->shard,
                              facts.leader.empty() ? "being elected" : facts.leader);
  respond(in, msg::Status::not_leader, std::move(facts));
}

void EngineStage::serve(const Incoming& in, const msg::GetStatus&, msg::VenueScope venues) {
  const engine::StateSummary summary = engine::summarize(state());
  msg::ServerStatus status{.role = replica_ == nullptr ? msg::ServerRole::single
                                   : leads_            ? msg::ServerRole::leader
                                                       : msg::ServerRole::standby,
                           .sequence = summary.sequence,
                           .server_version = std::string(release_version()),
                           .store = store_,
                           .now_at = to_ms(in.now),
                           .clock_skew_ms = clock_.skew().count(),
                           .started_at = to_ms(started_at_ + summary.clock_moved),
                           .snapshot_sequence = pipeline_.snapshot_sequence,
                           .shard = replica_ ? replica_->shard : "",
                           .leader = replica_ ? replica_->leader.get() : "",
                           .plan_seats = limits_.plan_seats,
                           .memory_limit_bytes = pipeline_.memory_limit_bytes};
  // These would tell of other venues' sales.
  if (!venues.is_limited()) {
    status.showings = summary.showings;
    status.orders = summary.orders;
    status.refunds_due = summary.refunds_due;
    status.resident_bytes = pipeline_.resident_bytes;
    status.promised_bytes = promised_bytes(engine::memory_use(state()));
  }
  respond(in, msg::Status::ok, std::move(status));
}

void EngineStage::serve(const Incoming& in, const msg::GetMetrics&) {
  respond(in, msg::Status::ok, metrics_.message());
}

void EngineStage::serve(const Incoming& in, const msg::GetShardMap&, msg::VenueScope venues) {
  msg::ShardMap map = replica_ ? replica_->map.get() : msg::ShardMap();
  std::erase_if(map.venues, [&](const msg::VenuePlace& place) { return !venues.has(place.venue); });
  respond(in, msg::Status::ok, std::move(map));
}

void EngineStage::serve(const Incoming& in, const msg::PlaceVenue& request) {
  if (replica_ == nullptr) {
    return respond(in, msg::Status::invalid_request,
                   msg::Refusal{"this server runs without etcd, and has no shards"});
  }
  auto map = deferred_.place_venue(request);
  if (deferred_.has_question()) return;
  if (!map) return respond(in, map.error().status, *map.error().facts);
  replica_->map.set(*map);
  respond(in, msg::Status::ok, *std::move(map));
}

void EngineStage::serve(const Incoming& in, const msg::ReadEvents& request,
                        msg::VenueScope venues) {
  if (!request.from_now) {
    const std::optional<Waiter> waiter = admit(in, request.wait_ms);
    if (waiter) event_polls_.add(*waiter, request, venues, pipeline_.durable_sequence);
  } else if (request.after.empty()) {
    // The journal stage holds the reply back until the cursor's decision is durable.
    const Sequence decided = engine::summarize(state()).sequence;
    respond(in, msg::Status::ok,
            msg::EventPage{.next = msg::event_cursor(store_, decided, in.now)});
  } else {
    respond(in, msg::Status::invalid_request,
            msg::Refusal{"give a cursor or ask for events from now, not both"});
  }
}

void EngineStage::serve(const Incoming& in, const msg::WatchSeatMap& request) {
  const std::optional<Waiter> waiter = admit(in, request.wait_ms);
  if (waiter) seat_watches_.add(*waiter, request, state(), in.now - clock_moved(), in.batch);
}

std::optional<Waiter> EngineStage::admit(const Incoming& in, std::int64_t wait_ms) {
  const auto waiter = waiters_.enter(in.connection, in.request.id, wait_ms, in.now - clock_moved());
  if (waiter) return *waiter;
  respond(in, msg::Status::busy, waiter.error());
  return std::nullopt;
}

void EngineStage::respond(const Incoming& in, msg::Status status, msg::Answer body) {
  respond(in, {in.request.id, status, std::move(body)});
}

void EngineStage::respond(const Incoming& in, const msg::Reply& reply) {
  pipeline_.meters.engine.requests.add(in.request.body.index(), reply.status);
  in.batch.add_reply(in.connection, encoder_.encode(reply));
}

}  // namespace usher::server
