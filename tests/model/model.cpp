#include "tests/model/model.hpp"

#include <boost/mp11/algorithm.hpp>
#include <fmt/format.h>

#include "engine/records/decision.hpp"
#include "engine/records/encoding.hpp"
#include "tests/model/closing_steps.hpp"
#include "tests/model/paying/paying.hpp"
#include "tests/model/promises.hpp"
#include "tests/model/timer_steps.hpp"
#include "tests/model/venues/venues.hpp"

namespace usher::model {
namespace {

bool agrees(const Expected& expected, const msg::Reply& reply) {
  if (const auto* answer = std::get_if<msg::Answer>(&expected)) {
    msg::Answer body = reply.body;
    if (auto* showing = std::get_if<msg::Showing>(&body)) std::ranges::fill(showing->warnings, "");
    return reply.status == Status::ok && body == *answer;
  }
  const auto* refusal = std::get_if<msg::Refusal>(&reply.body);
  if (refusal == nullptr || refusal->message.empty()) return false;
  msg::Refusal facts = *refusal;
  facts.message.clear();
  return std::ranges::any_of(std::get<Objections>(expected), [&](const Refused& refused) {
    return refused.status == reply.status && refused.facts == facts;
  });
}

std::string print_expected(const Expected& expected) {
  if (const auto* answer = std::get_if<msg::Answer>(&expected)) return "ok " + print(*answer);
  std::string text;
  for (const Refused& refused : std::get<Objections>(expected)) {
    text += fmt::format("{}{} {}", text.empty() ? "" : "\n      or: ", msg::name_of(refused.status),
                        print(msg::Answer(refused.facts)));
  }
  return text;
}

bool any_overdue(const World& world, Time now) {
  return std::ranges::any_of(world.orders, [&](const Order& each) { return each.is_overdue(now); });
}

// The order that the request is answered with, if it is past its deadline and that is still not
// recorded.
bool names_overdue_order(World& world, const msg::Operation& operation, Time now) {
  const auto is_overdue = [&](const auto& request) {
    const Order* order = nullptr;
    if constexpr (requires { request.new_order; }) {
      order = world.order(request.new_order);
    } else if constexpr (requires { world.order(request.order); }) {
      order = world.order(request.order);
    }
    return order != nullptr && order->is_overdue(now);
  };
  return !std::holds_alternative<msg::ListAttempts>(operation) && std::visit(is_overdue, operation);
}

// Whether the request may need memory that no lock was promised.
bool may_lack_room(World& world, const msg::Operation& operation, Time now) {
  if (const auto* checkout = std::get_if<msg::Checkout>(&operation)) {
    return checkout->adjustments.size() > 2;
  }
  if (const auto* payment = std::get_if<msg::Sell>(&operation)) {
    const Order* order = world.order(payment->order);
    const bool pays_lock =
        order != nullptr && order->is_unpaid() && payment->amount == left_to_pay(*order) &&
        (!order->from || can_complete_exchange(world, *order)) && payment->currency.empty() &&
        payment->reported_amount.empty() &&
        std::ranges::none_of(world.showings_of(*order),
                             [&](const Showing* each) { return each->has_closed(now); });
    return !pays_lock && world.payment(payment->payment) == nullptr;
  }
  return std::holds_alternative<msg::Book>(operation) ||
         std::holds_alternative<msg::BookSeries>(operation) ||
         std::holds_alternative<msg::StageChanges>(operation) ||
         std::holds_alternative<msg::BeginAttempt>(operation) ||
         std::holds_alternative<msg::RaiseAlert>(operation) ||
         std::holds_alternative<msg::DeclinePayment>(operation) ||
         std::holds_alternative<msg::Swap>(operation);
}

Result<void> check_limits_of(const World& world, const auto& decision, const Step& step) {
  // No limit applies to a move, and a failed payment gives an expired order no seats.
  if constexpr (std::is_same_v<decltype(decision), const engine::TicketsMoved&> ||
                std::is_same_v<decltype(decision), const engine::PaymentDeclined&>) {
    return {};
  } else if constexpr (requires { decision.sale; }) {
    return check_limits_of(world, decision.sale, step);
  } else if constexpr (requires { decision.order.items, decision.terms; }) {
    return check_seat_limits(world, decision.order, decision.terms, step);
  } else if constexpr (requires { decision.order.items; }) {
    return check_seat_limits(world, decision.order, std::nullopt, step);
  }
  return {};
}

Expected apply_rules(World& world, const msg::Operation& request, const Call& call) {
  return std::visit(
      [&](const auto& operation) -> Expected {
        if constexpr (requires { expect(world, operation, call); }) {
          return expect(world, operation, call);
        } else {
          return only(Status::unknown_operation);
        }
      },
      request);
}

bool has_reused_id(const Expected& expected) {
  const auto* objections = std::get_if<Objections>(&expected);
  return objections != nullptr && std::ranges::any_of(*objections, [](const Refused& each) {
           return each.status == Status::order_id_reused ||
                  each.status == Status::change_id_reused ||
                  each.status == Status::refund_id_reused;
         });
}

// A request that differs from the first under its id may only name its seats in another plan.
Expected expect_across_plans(World& world, msg::Operation request, const Call& call) {
  Expected expected = apply_rules(world, request, call);
  if (!has_reused_id(expected)) return expected;
  const auto for_each_known = [&](auto&& use) {
    const auto use_if_known = [&](auto& item) {
      if (const Showing* showing = world.showing(item.showing)) use(item, *showing);
    };
    std::visit([&](auto& operation) { for_each_item(operation, use_if_known); }, request);
  };
  Objections stale;
  std::size_t most_changes = 0;
  for_each_known([&](const auto& item, const Showing& showing) {
    if (item.plan_id != 0) object_to_stale_seats(world, showing, item.seats, item.plan_id, stale);
    most_changes = std::max(most_changes, showing.earlier_plans.size());
  });
  if (!stale.empty()) return stale;
  for (std::size_t undone = 0; undone < most_changes; ++undone) {
    for_each_known([&](auto& item, const Showing& showing) {
      if (undone >= showing.earlier_plans.size()) return;
      for (std::uint32_t& seat : item.seats) {
        seat = seat_across_change(world, showing, seat, true, undone).value_or(UINT32_MAX);
      }
    });
    if (Expected again = apply_rules(world, request, call); !has_reused_id(again)) return again;
  }
  return expected;
}

// The showing that a decision is about, if a step of a change set can make such a one.
std::string showing_changed_by(const auto& decision) {
  using Decision = std::decay_t<decltype(decision)>;
  using boost::mp11::mp_contains;
  using boost::mp11::mp_list;
  if constexpr (mp_contains<mp_list<engine::ShowingAdded, engine::ShowingUpdated>, Decision>()) {
    return std::string(decision.showing.name);
  } else if constexpr (mp_contains<mp_list<engine::ShowingCancelled, engine::ShowingReopened>,
                                   Decision>()) {
    return std::string(decision.showing);
  } else if constexpr (mp_contains<mp_list<engine::SeatsBlocked, engine::SeatsUnblocked>,
                                   Decision>()) {
    return std::string(decision.items.at(0).showing);
  }
  return "";
}

// Its seats, if they were all to be blocked once free. No request blocks such a seat.
std::vector<Place> awaited_blocks(const World& world, const engine::SeatsBlocked& blocked) {
  std::vector<Place> seats;
  for (const engine::SeatSelection& item : blocked.items) {
    const Showing* showing = world.showing(std::string(item.showing));
    for (const engine::Place seat : item.seats) {
      if (showing == nullptr || !showing->to_block.contains(seat.index())) return {};
      seats.push_back({showing->details.name, "", seat.index()});
    }
  }
  return seats;
}

}  // namespace

Step::Step(const engine::Context& context, ByteView made)
    : now(context.now),
      caller(context.caller),
      limits(context.limits),
      memory_short(context.memory_short),
      memory_overfull(context.memory_overfull),
      filed_through(context.filed_through),
      role(context.role),
      overloaded(context.overloaded),
      serving_since(context.serving_since),
      records(made.begin(), made.end()) {
  if (context.at_capacity.empty()) return;
  at_capacity = {.limit = std::string(context.capacity_limit), .allowed = context.capacity_allowed};
}

template <class Decision>
Result<void> Model::follow_record(const Decision& decision, const Step& step, Made& made) {
  if constexpr (std::is_same_v<Decision, engine::SeatsBlocked>) {
    if (std::vector<Place> seats = awaited_blocks(world_, decision); !seats.empty()) {
      if (made.decisions == 0) return block_freed(world_, seats);
      made.blocked = std::move(seats);
      return {};
    }
  }
  USHER_TRY(check_freed_are_blocked(world_));
  // The model makes the whole change when the set says that it has.
  if (!step.request && is_next_in_its_set(world_, showing_changed_by(decision))) return {};
  if constexpr (std::is_same_v<Decision, engine::SecretMade> ||
                std::is_same_v<Decision, engine::DeadlinesCarried>) {
    return {};
  } else if constexpr (std::is_same_v<Decision, engine::OrderCompleted>) {
    // Leaving, and the cancelling of a slot, complete a visit too.
    const Order* order = world_.order(decision.order.id.uuid);
    if (order != nullptr && order->is_overdue(to_ms(step.now))) {
      return follow_timer(world_, decision, step);
    }
  } else if constexpr (requires { follow_timer(world_, decision, step); }) {
    return follow_timer(world_, decision, step);
  } else if constexpr (requires { follow_unasked(world_, decision, step); }) {
    if (is_unasked(decision, step)) return follow_unasked(world_, decision, step);
  }
  if constexpr (requires { follow_closing(world_, decision, step); }) {
    if (!step.request) return follow_closing(world_, decision, step);
  }
  if constexpr (std::is_same_v<Decision, engine::QueueJoined>)
    made.drawn_place = decision.drawn_place;
  if constexpr (requires { decision.handover; }) made.refund_ids = ids_in(decision.handover.refund);
  if constexpr (requires { decision.refund->further; }) {
    if (decision.refund) made.refund_ids = ids_in(*decision.refund);
  }
  if constexpr (requires { decision.refund.further; }) made.refund_ids = ids_in(decision.refund);
  ++made.decisions;
  return check_limits_of(world_, decision, step);
}

Result<Model::Made> Model::follow_records(const Step& step) {
  Made made;
  engine::Decision decision;
  for (engine::Reader reader(step.records); !reader.at_end(); ++sequence_) {
    USHER_TRY_LET(at, engine::read_record(reader, decision));
    if (at != step.now) return Error{"a record does not carry the time of its decision"};
    USHER_TRY(
        std::visit([&](const auto& kind) { return follow_record(kind, step, made); }, decision));
  }
  return made;
}

Result<void> Model::check_reply(const Step& step, const Made& made) {
  const msg::Reply& reply = step.reply;
  const msg::Operation& request = step.request->body;
  const Call call{
      to_ms(step.now),   step.caller, step.limits,     step.at_capacity, reply,
      sequence_,         step.role,   step.overloaded, made.drawn_place, made.refund_ids,
      made.decisions > 0};
  if (reply.id != step.request->id) return Error{"a reply carries another request's id"};
  if (made.decisions > 0 && reply.status != Status::ok && reply.status != Status::refund_due) {
    return Error{"a refusal changed something"};
  }
  // A resent refund neither changes its order nor tells of it.
  const bool repeats_refund =
      made.decisions == 0 && std::holds_alternative<msg::Refund>(reply.body);
  if (reply.status == Status::ok && !repeats_refund &&
      names_overdue_order(world_, request, call.now)) {
    return Error{"an order past its deadline was treated as live: " + print(request)};
  }

  Expected expected = throttle(world_, request, call);
  if (std::get<Objections>(expected).empty()) {
    if (reply.status == Status::busy &&
        (any_overdue(world_, call.now) || owes_offer(world_, call.now)))
      return {};
    if (reply.status == Status::at_capacity && step.memory_overfull &&
        may_lack_room(world_, request, call.now))
      return {};
    expected = expect_across_plans(world_, request, call);
  }
  if (!agrees(expected, reply)) {
    return Error{fmt::format("a wrong reply\n request: {}\n   reply: {} {}\nexpected: {}",
                             print(request), msg::name_of(reply.status), print(reply.body),
                             print_expected(expected))};
  }
  USHER_TRY(block_freed(world_, made.blocked));
  USHER_TRY(check_freed_are_blocked(world_));
  return made.decisions > 0 ? check_world(world_) : Result<void>();
}

Result<void> Model::check_nothing_is_late(const Step& step) {
  // Admissions and reminders are made in rounds.
  constexpr Time kRound = 100;
  const Time now = to_ms(step.now);
  if (!step.records.empty() || !owes_admission(world_, now)) {
    admission_owed_since_.reset();
  } else if (!admission_owed_since_) {
    admission_owed_since_ = now;
  }
  const char* late = nullptr;
  if (now - admission_owed_since_.value_or(now) >= kRound) late = "an admission";
  if (owes_end_of_allocation(world_, now)) late = "the end of an allocation";
  if (owes_change_set_step(world_, now)) late = "a step of a change set";
  if (owes_inheritance(world_, now)) late = "a production's new title or details";
  if (owes_resale_refund(world_)) late = "the refund for a resale";
  if (step.records.empty() && owes_offer(world_, now)) late = "an offer";
  for (const Order& order : world_.orders) {
    if (order.is_owed_reminder(now - kRound)) late = "a reminder";
    if (order.is_overdue(now)) late = "the end of an order";
  }
  for (const KnownAttempt& attempt : world_.attempts) {
    if (attempt.is_stale(now)) late = "the forgetting of an attempt";
  }
  // Looking at a timer of a later turn also costs budget, so with a small one a step may be idle.
  const std::size_t timers =
      2 * world_.orders.size() + world_.queues.size() + world_.allocation_timers +
      world_.productions.size() + (world_.productions.empty() ? 0 : world_.showings.size()) +
      total_of(world_.showings, [](const Showing& each) { return std::ssize(each.waiters); });
  idle_steps_ = late != nullptr && step.records.empty() ? idle_steps_ + 1 : 0;
  if (idle_steps_ * step.limits.timers_per_step <= timers) return {};
  return Error{fmt::format("{} is due, and does not come", late)};
}

Result<void> Model::follow(const Step& step) {
  if (step.memory_short) world_.memory_short_at = to_ms(step.now);
  USHER_TRY_LET(made, follow_records(step));
  if (step.request) {
    if (made.decisions > 0) admission_owed_since_.reset();
    return check_reply(step, made);
  }
  if (made.decisions > 0) return Error{"time alone made a decision that the model does not know"};
  USHER_TRY(check_freed_are_blocked(world_));
  return check_nothing_is_late(step);
}

void Model::restart() {
  world_.buckets.clear();
  world_.guessers.clear();
  idle_steps_ = 0;
  admission_owed_since_.reset();
}

Result<void> Model::audit(engine::Engine& engine, const engine::Context& context) {
  if (engine::summarize(engine.state()).sequence != sequence_) {
    return Error{"the engine and the model are at different sequences"};
  }
  while (engine.is_carrying_deadlines()) {
    Step step(context, {});
    engine.advance(context, step.records);
    USHER_TRY(follow(step));
  }
  constexpr std::uint32_t kAll = 1000;
  std::vector<msg::Operation> questions{
      msg::ListShowings{.limit = kAll},    msg::ListOrders{.limit = kAll},
      msg::ListPayments{.limit = kAll},    msg::ListBans{.limit = kAll},
      msg::ListRoomDates{.limit = kAll},   msg::ListRefunds{.include_settled = true, .limit = kAll},
      msg::ListVouchers{.limit = kAll},    msg::ListSeasons{.limit = kAll},
      msg::ListProductions{.limit = kAll}, msg::ListPriceLists{.limit = kAll},
      msg::ListAttempts{.limit = kAll},    msg::ListAlerts{.limit = kAll},
      msg::ListPlans{.limit = kAll},       msg::ListHalls{.limit = kAll},
      msg::ListWaitlists{.limit = kAll}};
  for (const KnownAttempt& attempt : world_.attempts) {
    questions.emplace_back(msg::GetAttempt{attempt.details.attempt});
  }
  for (const auto& [id, set] : world_.change_sets) questions.emplace_back(msg::GetChangeSet{id});
  for (std::uint32_t id = 1; id <= world_.plans.size() + 1; ++id) {
    questions.emplace_back(msg::GetPlan{.plan_id = id});
  }
  for (const Showing& showing : world_.showings) {
    questions.emplace_back(msg::GetSeatMap{showing.details.name});
    questions.emplace_back(msg::GetAttendance{showing.details.name});
    questions.emplace_back(msg::GetSeatPrices{showing.details.name});
    questions.emplace_back(msg::ListAllocations{showing.details.name});
    questions.emplace_back(msg::GetWaitlist{.showing = showing.details.name, .limit = kAll});
    for (const auto& [name, window] : showing.allocations) {
      questions.emplace_back(msg::GetSeatMap{.showing = showing.details.name, .allocation = name});
    }
    if (!showing.has("admit_per_second") || showing.has_closed(to_ms(context.now))) continue;
    questions.emplace_back(msg::GetQueue{showing.details.name});
    for (const std::string& buyer : queue_for(world_, showing).buyers()) {
      questions.emplace_back(msg::GetQueuePlace{showing.details.name, buyer});
    }
  }
  for (const Order& order : world_.orders) {
    if (order.is_sold()) questions.emplace_back(msg::GetTickets{order.id});
    questions.emplace_back(msg::GetHistory{order.id});
  }
  for (const Order& order : world_.archived_orders)
    questions.emplace_back(msg::GetHistory{order.id});
  for (const msg::Payment& payment : world_.payments) {
    questions.emplace_back(msg::GetPayment{payment.payment});
  }
  for (msg::Operation& question : questions) {
    // Only the token that began a set can ask about it.
    engine::Context asking = context;
    const auto* about_set = std::get_if<msg::GetChangeSet>(&question);
    if (about_set != nullptr) asking.caller = world_.change_sets.at(about_set->set).by;
    Step step(asking, {});
    step.request = {.id = 1, .body = std::move(question)};
    step.reply = engine.handle(*step.request, asking, step.records);
    USHER_TRY(follow(step));
  }
  return engine::check_invariants(engine.state());
}

engine::StatePtr copy_by_snapshot(const engine::State& state, testing::FilingsInMemory& files) {
  files.write_unwritten(state);
  engine::StatePtr copy = engine::make_state(1);
  const auto load = [&](ByteView chunk) { return engine::load_state_chunk(*copy, chunk); };
  if (const auto saved = engine::save_state(state, load); !saved) {
    check_failed(saved.error().message.c_str(), __FILE__, __LINE__);
  }
  return copy;
}

}  // namespace usher::model
