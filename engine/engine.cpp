#include "engine/engine.hpp"

#include <chrono>

#include "engine/access/guard.hpp"
#include "engine/change_sets/change_set_steps.hpp"
#include "engine/closing/closing.hpp"
#include "engine/fairness/throttle.hpp"
#include "engine/filing/filed_lookup.hpp"
#include "engine/memory/memory_count.hpp"
#include "engine/orders/order_operations.hpp"
#include "engine/payments/sales.hpp"
#include "engine/plan_changes/resends.hpp"
#include "engine/productions/inheritance.hpp"
#include "engine/queues/admission.hpp"
#include "engine/requests/operations.hpp"
#include "engine/seasons/season_orders.hpp"
#include "engine/venue_rules.hpp"
#include "engine/waitlists/offers.hpp"
#include "schemas/copies.hpp"

namespace usher::engine {
namespace {

constexpr Duration kAbandonedMemory = std::chrono::hours(1);
constexpr Duration kAbandonedMemoryWhenShort = std::chrono::minutes(1);
constexpr Duration kLongestSleep{250};

// Returns the order that the decision is about, if any.
OrderHandle commit_alone(State& state, const Decision& decision, Instant now, Bytes& records) {
  const Result<OrderHandle> applied = apply_next(state, now, decision);
  // apply() checks again what decide() checked. If they disagree, stopping before anything is
  // written is the only safe course.
  if (!applied) check_failed(applied.error().message.c_str(), __FILE__, __LINE__);
  write_record(now, decision, records);
  return *applied;
}

[[gnu::noinline]] void block_freed_seats(State& state, Instant now, Bytes& records) {
  if (const auto blocked = take_due_blocks(state)) commit_alone(state, *blocked, now, records);
}

// The same, and nobody can take the seats that it frees before those that were to be are blocked.
OrderHandle commit(State& state, const Decision& decision, Instant now, Bytes& records) {
  const OrderHandle order = commit_alone(state, decision, now, records);
  if (!state.freed_to_block.empty()) block_freed_seats(state, now, records);
  return order;
}

void expire(State& state, OrderHandle order, const Context& context, Bytes& records) {
  commit(state, lapse_of(state, state.orders[order], context), context.now, records);
}

// The state is given its secret before such a request is decided.
bool needs_secret(const auto& /*request*/) { return false; }
bool needs_secret(const msg::Lock& request) { return has_hashed_fields(request); }
bool needs_secret(const msg::Book& request) { return has_hashed_fields(request); }
bool needs_secret(const msg::BookSeries& request) {
  return std::ranges::any_of(request.bookings, has_hashed_fields<msg::Book>);
}
bool needs_secret(const msg::AddBan& request) { return !request.device.empty(); }
bool needs_secret(const msg::GetTickets& /*request*/) { return true; }

}  // namespace

Engine::Engine(StatePtr state)
    : state_(std::move(state)), throttle_(std::make_unique<Throttle>()) {}
Engine::Engine(Engine&&) noexcept = default;
Engine& Engine::operator=(Engine&&) noexcept = default;
Engine::~Engine() = default;

msg::ReplyWriter Engine::begin_reply(std::uint64_t id, Status status) {
  frame_.clear();
  auto reply = frame_.begin_frame<msg::ReplyWriter>();
  reply.id(id);
  reply.status(status);
  return reply;
}

ReplyFrame Engine::refusal(std::uint64_t id, const Refused& refused) {
  msg::write(*refused.facts, begin_reply(id, refused.status).body_as<msg::Refusal>());
  return {refused.status, frame_.end_frame()};
}

[[gnu::noinline]] std::optional<ReplyFrame> Engine::turn_away(const msg::Request& request,
                                                              const Context& context,
                                                              Bytes& records) {
  const Checked<void> allowed = check_access(*state_, request.body, context);
  if (allowed) return std::nullopt;
  const auto* booking = std::get_if<msg::Book>(&request.body);
  if (booking == nullptr) return refusal(request.id, allowed.error());

  const Verdict verdict = keep_payment_of_refused(*state_, *booking, allowed.error(), context);
  if (const auto* refused = std::get_if<Refused>(&verdict)) return refusal(request.id, *refused);
  if (const auto* decision = std::get_if<Decision>(&verdict)) {
    if (context.memory_overfull) return refusal(request.id, refuse_at_capacity(context));
    commit(*state_, *decision, context.now, records);
  }
  return refusal(request.id,
                 refuse_as_due(*state_, *state_->ledger.find_payment(booking->payment)));
}

template <class Op>
ReplyFrame Engine::run(const msg::Request& request, const Op& operation, const Context& context,
                       Bytes& records) {
  State& state = *state_;
  const std::uint64_t id = request.id;
  FiledLookup filed(state, context.filed_pages);
  if (const Checked<void> fetched = filed.fetch_for(operation); !fetched) {
    return refusal(id, fetched.error());
  }
  if (context.venues.is_limited()) [[unlikely]] {
    if (const auto reply = turn_away(request, context, records)) return *reply;
  }
  if constexpr (AsksForSeats<Op>) {
    const Checked<void> passed = throttle_->pass(state, operation, context);
    if (!passed) return refusal(id, passed.error());
  }
  if (!state.secret && needs_secret(operation)) {
    commit(state, SecretMade{make_secret(context.random)}, context.now, records);
  }
  using Answer = typename Op::Answer;
  [[maybe_unused]] msg::Reply& reply = replies_[msg::operation_type<Op>()];
  [[maybe_unused]] OrderHandle decided;
  if constexpr (requires { decide(state, operation, context); }) {
    for (std::uint32_t expiries = 0;; ++expiries) {
      Verdict verdict = decide(state, operation, context);
      if constexpr (HasItems<Op>) {
        if (const auto* refused = std::get_if<Refused>(&verdict);
            refused && is_unlike_first_try(refused->status)) {
          if (auto other = decide_in_former_plans(state, operation, context))
            verdict = *std::move(other);
        }
      }
      if (const auto* refused = std::get_if<Refused>(&verdict)) return refusal(id, *refused);
      if constexpr (requires(Answer out) { answer_before(state, operation, out); }) {
        answer_before(state, operation, msg::reuse<Answer>(reply.body));
      }
      if constexpr (std::is_same_v<Answer, msg::BlockedShowings>)
        msg::reuse<Answer>(reply.body).changed = std::holds_alternative<Decision>(verdict);
      if (const auto* decision = std::get_if<Decision>(&verdict)) {
        if (context.memory_overfull && !was_promised_room(state, *decision)) {
          return refusal(id, refuse_at_capacity(context));
        }
        decided = commit(state, *decision, context.now, records);
      }
      if (const auto* together = std::get_if<Together>(&verdict)) {
        for (const Decision& each : together->decisions) commit(state, each, context.now, records);
      }
      const auto* overdue = std::get_if<ExpireFirst>(&verdict);
      const auto* offer = std::get_if<OfferFirst>(&verdict);
      if (overdue == nullptr && offer == nullptr) break;
      if (expiries == context.limits.expiries_per_request) return refusal(id, refuse_backlog());
      if (overdue != nullptr) {
        expire(state, overdue->order, context, records);
      } else {
        commit(state, make_offer(state, offer->showing, context), context.now, records);
      }
    }
  }
  if constexpr (std::is_same_v<Answer, msg::Order>) {
    const msg::OrderWriter out = begin_reply(id, Status::ok).template body_as<msg::Order>();
    if (decided) {
      answer_with_order(state, decided, out);
    } else if (const Answered answered = answer(state, operation, out); !answered) {
      return refusal(id, answered.error());
    }
    return {Status::ok, frame_.end_frame(), true};
  } else {
    Answer& out = msg::reuse<Answer>(reply.body);
    Answered answered;
    if constexpr (kVenueRule<Op> == VenueRule::filtered) {
      answered = answer(state, operation, context.now, context.venues, out);
    } else if constexpr (requires { answer(state, operation, context, out); }) {
      answered = answer(state, operation, context, out);
    } else {
      answered = answer(state, operation, context.now, out);
    }
    if constexpr (std::is_same_v<Op, msg::GetPlan>) {
      if (answered) answered = add_filed_seats(state, operation, context.filed_pages, out);
    }
    if (!answered) return refusal(id, answered.error());
    reply.id = id;
    return {Status::ok, encoder_.encode(reply)};
  }
}

ReplyFrame Engine::respond(const msg::Request& request, const Context& context, Bytes& records) {
  if (is_carrying_deadlines()) {
    return refusal(request.id, refuse_busy("the server's clock is being set", Duration(50)));
  }
  const auto dispatch = [&]<class Op>(const Op& operation) {
    if constexpr (msg::HandledBy<Op, msg::Handler::engine>) {
      return run(request, operation, context, records);
    } else {
      return refusal(request.id,
                     refuse(Status::unknown_operation, "the engine has no such operation"));
    }
  };
  return std::visit(dispatch, request.body);
}

const msg::Reply& Engine::handle(const msg::Request& request, const Context& context,
                                 Bytes& records) {
  const Result<void> decoded =
      msg::decode_reply(respond(request, context, records).frame, decoded_);
  USHER_CHECK(decoded.ok());
  return decoded_;
}

Instant Engine::advance(const Context& context, Bytes& records) {
  State& state = *state_;
  const Instant now = context.now;
  std::uint32_t budget = context.limits.timers_per_step;
  OrderBook& orders = state.orders;
  if (is_carrying_deadlines()) {
    commit(state, DeadlinesCarried{budget}, now, records);
    return now;
  }

  block_freed_seats(state, now, records);
  throttle_->rest(state, now);
  // Waiting rooms have a budget of their own, so that neither they nor a mass expiry hold up the
  // other.
  std::uint32_t rooms = budget;
  for (const Decision& step : queue_steps(state, now, rooms)) commit(state, step, now, records);
  while (const auto ended = next_allocation_end(state, now, budget)) {
    commit(state, *ended, now, records);
  }
  while (const OrderHandle order = orders.deadlines().next_due(orders, now, budget)) {
    budget -= std::min(budget, work_of(orders[order]) - 1);
    expire(state, order, context, records);
  }
  while (const auto refund = next_resale_refund(state, context, budget)) {
    commit(state, *refund, now, records);
  }
  while (const auto step = next_waitlist_step(state, context, budget)) {
    commit(state, *step, now, records);
  }
  while (const OrderHandle due = orders.next_to_remind(now, budget)) {
    const StoredOrder& order = orders[due];
    commit(state, OrderReminded{facts_of(state, order), order.state, order.deadline}, now, records);
  }
  while (const Offender* offender = state.strikes.next_to_forget(state.clock.steady(now), budget)) {
    commit(state, OffenderForgotten{Name(offender->buyer)}, now, records);
  }
  const Instant ended = now - (context.memory_short ? kAbandonedMemoryWhenShort : kAbandonedMemory);
  while (const OrderHandle order = orders.abandoned().next_due(orders, ended, budget)) {
    commit(state, OrderForgotten{orders[order].id}, now, records);
  }
  while (const auto step = next_closing_step(state, context, budget)) {
    commit(state, *step, now, records);
  }
  for (; budget > 0; --budget) {
    const StoredAttempt* attempt = state.attempts.next_to_forget(state.clock.steady(now));
    if (attempt == nullptr) break;
    commit(state, AttemptForgotten{attempt->id}, now, records);
  }
  while (const auto step = next_production_step(state, now, budget)) {
    commit(state, *step, now, records);
  }
  while (const auto steps = next_change_set_steps(state, now, budget)) {
    for (const Decision& step : steps->decisions) commit(state, step, now, records);
  }
  if (const auto filing = next_filing(state, context)) commit(state, *filing, now, records);
  if (free_filed(context) || budget == 0 || rooms == 0 || has_follow_ups(now)) return now;
  const Instant horizon =
      state.queues.rooms.empty() ? now + kLongestSleep : state.queues.next_round;
  return orders.deadlines().next_wake(now, horizon);
}

bool Engine::has_follow_ups(Instant now) const {
  return !state_->closing.sweeps.empty() || state_->change_sets.next_to_step() != nullptr ||
         state_->showings.productions().is_stirred() || state_->resales.next_to_pay() ||
         state_->waitlists.next_to_look_at(now) != nullptr;
}

void Engine::move_clock(Instant from, Instant to, Bytes& records) {
  commit(*state_, ClockMoved{from}, to, records);
}

bool Engine::is_carrying_deadlines() const { return state_->clock.carrying.has_value(); }

bool Engine::free_filed(const Context& context) {
  return state_->filings.free_written(state_->ledger, context.filed_through,
                                      context.limits.timers_per_step);
}

Result<void> Engine::follow(Sequence first, ByteView records, const BeforeFiling& before_filing) {
  return replay(*state_, first, records, UINT64_MAX, before_filing);
}

KeyedHash Engine::prefetch(ByteView frame) const {
  const Prefetcher::Hashes& hashes = prefetcher_.prefetch(*state_, msg::peek_keys(frame));
  if (hashes.buyer != 0) throttle_->prefetch(hashes.buyer);
  return hashes.device;
}

Duration Engine::expiry_lag(Instant now) const { return state_->orders.deadlines().lag(now); }

}  // namespace usher::engine
