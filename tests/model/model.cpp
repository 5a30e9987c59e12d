#include "tests/model/model.hpp"

#include <fmt/format.h>

#include "engine/decision.hpp"
#include "engine/encoding.hpp"
#include "tests/model/closing_steps.hpp"
#include "tests/model/rules.hpp"

namespace usher::model {
namespace {

constexpr Time kMinute = 60'000;

Result<void> follow_timer(World& world, const engine::OrderExpired& expired, const Step& step) {
  Order* order = world.order(expired.order.id.uuid);
  const Time now = to_ms(step.now);
  if (order == nullptr || !order->is_unpaid() || now < order->expires_at) {
    return Error{"an order expired that was not overdue"};
  }
  order->move_to(OrderState::expired, now);
  return {};
}

Result<void> follow_timer(World& world, const engine::OrderForgotten& forgotten, const Step& step) {
  // What fell due while memory was short may be cleared after it has ceased to be.
  const Time due_if_ended_by =
      std::max(to_ms(step.now) - 60 * kMinute, world.memory_short_at - kMinute);
  const auto erased = std::erase_if(world.orders, [&](const Order& order) {
    return order.id == forgotten.order.uuid &&
           (order.changed_at <= due_if_ended_by || is_in_filed_showing(world, order)) &&
           (order.state == OrderState::released || order.state == OrderState::expired);
  });
  if (erased != 1) return Error{"an order was forgotten that had to be kept"};
  return {};
}

Result<void> follow_timer(World& world, const engine::PaymentForgotten& forgotten,
                          const Step& step) {
  const std::string reference(forgotten.payment);
  const auto is_old = [&](Time time) { return time + kMinute * 60 * 24 * 30 <= to_ms(step.now); };
  const auto archived = std::erase_if(world.archived_orders, [&](const Order& order) {
    return order.payment == reference && is_old(order.changed_at);
  });
  const auto erased = std::erase_if(world.payments, [&](const msg::Payment& payment) {
    return payment.payment == reference && (!payment.accepted || archived == 1);
  });
  std::erase_if(world.refunds, [&](const Refund& refund) {
    return refund.details.payment == reference && refund.details.settled_at != 0 &&
           is_old(refund.details.settled_at);
  });
  if (erased != 1 || world.refunded(reference) != 0) {
    return Error{"a payment was forgotten that had to be kept"};
  }
  return {};
}

bool is_overdue(const Order& order, Time now) { return order.is_unpaid() && !order.holds_at(now); }

bool agrees(const Expected& expected, const msg::Reply& reply) {
  if (const auto* answer = std::get_if<msg::Answer>(&expected)) {
    return reply.status == Status::ok && reply.body == *answer;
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

// What must hold of any world, whatever the rules did to it.
Result<void> check_world(const World& world) {
  std::map<std::tuple<std::string, std::string, std::uint32_t>, std::uint32_t> holders;
  for (const Order& order : world.orders) {
    if (!order.is_unpaid() && !order.is_sold()) continue;
    for (const auto& [place, price, refunded] : order.tickets) {
      const Showing& showing = *world.showing(place.showing);
      const msg::Area* area = find_by(world.plan_of(showing).areas, place.area, &msg::Area::name);
      const std::uint32_t room =
          area ? showing.capacity_of(*area) : showing.keeper_of(place.seat) != "";
      if (!refunded && ++holders[{place.showing, place.area, place.seat}] > room) {
        return Error{
            fmt::format("a place in {} has two owners, or is blocked and has one", place.showing)};
      }
    }
  }
  for (const msg::Payment& payment : world.payments) {
    const std::int64_t back = world.refunded(payment.payment);
    if (payment.accepted ? back > payment.amount : back != payment.amount) {
      return Error{
          fmt::format("payment {} is neither a sale nor due back in full", payment.payment)};
    }
  }
  return {};
}

}  // namespace

Step::Step(const engine::Context& context, ByteView made)
    : now(context.now),
      caller(context.caller),
      limits(context.limits),
      memory_short(context.memory_short),
      filed_through(context.filed_through),
      records(made.begin(), made.end()) {
  if (context.at_capacity.empty()) return;
  at_capacity = {.limit = std::string(context.capacity_limit), .allowed = context.capacity_allowed};
}

Result<int> Model::follow_timers(const Step& step) {
  int others = 0;
  engine::Decision decision;
  for (engine::Reader reader(step.records); !reader.at_end(); ++sequence_) {
    const auto at = engine::read_record(reader, decision);
    USHER_TRY(at);
    if (*at != step.now) return Error{"a record does not carry the time of its decision"};
    USHER_TRY(std::visit(
        [&](const auto& kind) -> Result<void> {
          if constexpr (requires { follow_timer(world_, kind, step); }) {
            return follow_timer(world_, kind, step);
          } else {
            if constexpr (requires { follow_closing(world_, kind, step); }) {
              if (!step.request) return follow_closing(world_, kind, step);
            }
            ++others;
            return {};
          }
        },
        decision));
  }
  return others;
}

Result<void> Model::check_reply(const Step& step, int decisions, bool any_overdue) {
  const msg::Reply& reply = step.reply;
  const Call call{to_ms(step.now), step.caller, step.limits, step.at_capacity, reply, sequence_};
  if (reply.id != step.request->id) return Error{"a reply carries another request's id"};
  if (decisions > 0 && reply.status != Status::ok && reply.status != Status::refund_due) {
    return Error{"a refusal changed something"};
  }
  if (reply.status == Status::busy && any_overdue) return {};

  const Expected expected = std::visit(
      [&](const auto& operation) -> Expected {
        if constexpr (requires { expect(world_, operation, call); }) {
          return expect(world_, operation, call);
        } else {
          return only(Status::unknown_operation);
        }
      },
      step.request->body);
  if (!agrees(expected, reply)) {
    return Error{fmt::format("a wrong reply\n request: {}\n   reply: {} {}\nexpected: {}",
                             print(step.request->body), msg::name_of(reply.status),
                             print(reply.body), print_expected(expected))};
  }
  const auto* order = std::get_if<msg::Order>(&reply.body);
  if (order != nullptr && order->expires_at != 0 && order->expires_at <= call.now) {
    return Error{"a lock past its deadline was treated as live: " + print(step.request->body)};
  }
  return decisions > 0 ? check_world(world_) : Result<void>();
}

Result<void> Model::follow(const Step& step) {
  const auto has_overdue = [&] {
    return std::ranges::any_of(
        world_.orders, [&](const Order& order) { return is_overdue(order, to_ms(step.now)); });
  };
  if (step.memory_short) world_.memory_short_at = to_ms(step.now);
  const Sequence before = sequence_;
  const auto decisions = follow_timers(step);
  USHER_TRY(decisions);
  if (step.request) return check_reply(step, *decisions, has_overdue());
  if (*decisions > 0) return Error{"time alone made a decision that the model does not know"};
  // Looking at a timer of a later turn also costs budget, so one step need not expire anything.
  idle_steps_ = has_overdue() && sequence_ == before ? idle_steps_ + 1 : 0;
  if (idle_steps_ > world_.orders.size()) return Error{"a lock that is overdue does not end"};
  return {};
}

Result<void> Model::audit(engine::Engine& engine, const engine::Context& context) {
  if (engine::summarize(engine.state()).sequence != sequence_) {
    return Error{"the engine and the model are at different sequences"};
  }
  constexpr std::uint32_t kAll = 1000;
  std::vector<msg::Operation> questions{
      msg::ListShowings{.limit = kAll}, msg::ListOrders{.limit = kAll},
      msg::ListPayments{.limit = kAll}, msg::ListRefunds{.include_settled = true, .limit = kAll}};
  for (std::uint32_t id = 1; id <= world_.plans.size() + 1; ++id) {
    questions.emplace_back(msg::GetPlan{.plan_id = id});
  }
  for (const Showing& showing : world_.showings) {
    questions.emplace_back(msg::GetSeatMap{showing.details.name});
    questions.emplace_back(msg::GetSeatPrices{showing.details.name});
    questions.emplace_back(msg::ListAllocations{showing.details.name});
  }
  for (const msg::Payment& payment : world_.payments) {
    questions.emplace_back(msg::GetPayment{payment.payment});
  }
  for (msg::Operation& question : questions) {
    Step step(context, {});
    step.request = {.id = 1, .body = std::move(question)};
    step.reply = engine.handle(*step.request, context, step.records);
    USHER_TRY(follow(step));
  }
  return engine::check_invariants(engine.state());
}

}  // namespace usher::model
