#include "tests/model/milestones.hpp"

#include <boost/mp11/algorithm.hpp>
#include <fmt/format.h>

#include "engine/records/decision.hpp"
#include "engine/records/encoding.hpp"
#include "schemas/cpp/enums.hpp"
#include "tests/model/timer_steps.hpp"

namespace usher::model {
namespace {

std::string decision_milestone(const auto& decision) {
  return fmt::format("decision {}", decision.kType.name);
}

std::string route_milestone(std::string_view route) {
  return fmt::format("a seat limit stops a {}", route);
}

// Something to meet in a reply's order, whose request is given too.
struct OrderSight {
  const char* name;
  bool (*is_in)(const msg::Order&, const msg::Operation&);
};

bool any_item_has(const msg::Order& order, auto msg::OrderItem::* list) {
  return std::ranges::any_of(order.items, [&](const auto& item) { return !(item.*list).empty(); });
}

template <class Request>
bool takes_places_set_aside(const msg::Order& order, const msg::Operation& operation) {
  const auto* request = std::get_if<Request>(&operation);
  return request != nullptr && !request->allocation.empty() &&
         any_item_has(order, &msg::OrderItem::area);
}

constexpr auto kOrderSights = std::to_array<OrderSight>({
    {"a ticket has a type",
     [](const msg::Order& order, const msg::Operation&) {
       return any_item_has(order, &msg::OrderItem::types);
     }},
    {"an order with fees is swapped",
     [](const msg::Order& order, const msg::Operation& request) {
       return order.fees > 0 && std::holds_alternative<msg::Swap>(request);
     }},
    {"a voucher takes something off",
     [](const msg::Order& order, const msg::Operation&) {
       return find_by(order.adjustments, "voucher", &msg::Adjustment::label) != nullptr;
     }},
    {"an allocation's standing place is taken",
     [](const msg::Order& order, const msg::Operation& request) {
       return takes_places_set_aside<msg::Lock>(order, request) ||
              takes_places_set_aside<msg::Book>(order, request);
     }},
    {"an order holds money of several payments",
     [](const msg::Order& order, const msg::Operation&) { return order.payments.size() > 1; }},
    {"a season is paid for",
     [](const msg::Order& order, const msg::Operation&) {
       return !order.season.empty() && order.paid > 0;
     }},
    {"an offer is bought",
     [](const msg::Order& order, const msg::Operation&) {
       return order.offer && order.state == OrderState::sold;
     }},
});

constexpr const char* kOfferByTimer = "a timer makes an offer";
constexpr const char* kOfferFirst = "an offer comes before a request";
constexpr const char* kPassedOver = "an entry lapses for a limit or a ban";
constexpr const char* kFurtherRefund = "a refund goes to several payments";
constexpr const char* kFoundByReference = "an order is found by its reference";

std::string refund_milestone(msg::RefundReason reason) {
  return fmt::format("a refund for the reason {}", msg::name_of(reason));
}

template <class Decision>
void note_selling(const Decision& decision, const Step& step, std::vector<std::string>& met) {
  if constexpr (std::is_same_v<Decision, engine::OrderLocked>) {
    if (is_unasked(decision, step)) met.emplace_back(step.request ? kOfferFirst : kOfferByTimer);
  } else if constexpr (std::is_same_v<Decision, engine::WaitlistLeft>) {
    if (is_unasked(decision, step)) met.emplace_back(kPassedOver);
  } else if constexpr (requires { decision.handover; }) {
    if (decision.handover.refund.amount.minor > 0) note_selling(decision.handover, step, met);
  } else if constexpr (requires { decision.refund.further; }) {
    met.push_back(refund_milestone(decision.refund.reason));
    if (!decision.refund.further.empty()) met.emplace_back(kFurtherRefund);
  }
}

// Something to meet in a request, its answer and the decisions that it made.
struct VenueSight {
  const char* name;
  bool (*is_in)(const Step&, const std::vector<engine::Decision>&);
};

template <class T, class Variant>
bool is_such(const Variant& any, auto&& test) {
  const T* held = std::get_if<T>(&any);
  return held != nullptr && std::invoke(test, *held);
}

template <class T>
bool any_such(const std::vector<engine::Decision>& made, auto&& test) {
  return std::ranges::any_of(made, [&](const auto& each) { return is_such<T>(each, test); });
}

template <class T>
bool has_kind(const std::vector<engine::Decision>& made) {
  return any_such<T>(made, [](const T&) { return true; });
}

template <class T>
bool asks(const Step& step) {
  return step.request && std::holds_alternative<T>(step.request->body);
}

template <class T>
bool is_stepped(const Step& /*step*/, const std::vector<engine::Decision>& made) {
  return has_kind<T>(made) && has_kind<engine::ChangeSetStepped>(made);
}

template <class T>
bool comes_unasked(const Step& step, const std::vector<engine::Decision>& made) {
  return !has_kind<engine::ChangeSetStepped>(made) &&
         any_such<T>(made, [&](const T& each) { return is_unasked(each, step); });
}

bool has_two_plans(const msg::Order& order) {
  return std::ranges::any_of(order.refunded_items, [&](const msg::OrderItem& gone) {
    const auto* held = find_by(order.items, gone.showing, &msg::OrderItem::showing);
    return held != nullptr && held->plan_id != gone.plan_id;
  });
}

using Decisions = const std::vector<engine::Decision>&;

constexpr auto kVenueSights = std::to_array<VenueSight>({
    {"a showing catches up with its production", comes_unasked<engine::ShowingUpdated>},
    {"a silent set is dropped", comes_unasked<engine::ChangeSetClosed>},
    {"a buyer stays on without a check-in", comes_unasked<engine::OrderCheckedIn>},
    {"a set adds a showing", is_stepped<engine::ShowingAdded>},
    {"a set updates a showing", is_stepped<engine::ShowingUpdated>},
    {"a set cancels a showing", is_stepped<engine::ShowingCancelled>},
    {"a set reopens a showing", is_stepped<engine::ShowingReopened>},
    {"a set blocks seats", is_stepped<engine::SeatsBlocked>},
    {"a set unblocks seats", is_stepped<engine::SeatsUnblocked>},
    {"a set holds up another change",
     [](const Step& step, Decisions) {
       return step.reply.status == Status::busy &&
              (asks<msg::UpdateShowing>(step) || asks<msg::AddShowing>(step)) &&
              std::get<msg::Refusal>(step.reply.body).retry_after_ms == 1000;
     }},
    {"a dry run finds a clash",
     [](const Step& step, Decisions) {
       return is_such<msg::ChangeOutcomes>(step.reply.body, [](const auto& told) {
         return find_by(told.outcomes, Status::hall_clash, &msg::ChangeOutcome::status) != nullptr;
       });
     }},
    {"a showing copies a price list",
     [](const Step& step, Decisions made) {
       return step.request && !made.empty() &&
              is_such<msg::AddShowing>(step.request->body,
                                       [](const auto& add) { return !add.price_list.empty(); });
     }},
    {"a move refunds a difference",
     [](const Step&, Decisions made) {
       return any_such<engine::TicketsMoved>(made,
                                             [](auto& move) { return move.refund.has_value(); });
     }},
    {"a move blocks the old seats",
     [](const Step&, Decisions made) {
       return any_such<engine::TicketsMoved>(made, &engine::TicketsMoved::blocks_old);
     }},
    {"a move goes to another showing",
     [](const Step&, Decisions made) {
       return any_such<engine::TicketsMoved>(
           made, [](const auto& move) { return move.from[0].showing != move.to[0].showing; });
     }},
    {"a request frees a seat that is then blocked",
     [](const Step& step, Decisions made) {
       return step.request && !asks<msg::BlockSeats>(step) && has_kind<engine::SeatsBlocked>(made);
     }},
    {"a held seat goes to another in a new plan",
     [](const Step&, Decisions made) {
       return any_such<engine::PlanReplaced>(made, [](auto& plan) { return !plan.moves.empty(); });
     }},
    {"a held seat refuses a new plan",
     [](const Step& step, Decisions) {
       return is_such<msg::Refusal>(step.reply.body, [](auto& why) { return !why.orders.empty(); });
     }},
    {"an order has tickets in two plans",
     [](const Step& step, Decisions) {
       return is_such<msg::Order>(step.reply.body, has_two_plans);
     }},
    {"a ticket comes in again",
     [](const Step& step, Decisions) {
       return is_such<msg::Attendance>(step.reply.body, [](const msg::Attendance& count) {
         return total_of(count.gates, &msg::GateCount::entries) > count.admitted;
       });
     }},
    {"an extension is paid for",
     [](const Step& step, Decisions) {
       return is_such<msg::Order>(step.reply.body, [](const msg::Order& order) {
         return !order.extends.is_nil() && order.paid > 0;
       });
     }},
    {"a series books several days",
     [](const Step& step, Decisions made) {
       return asks<msg::BookSeries>(step) && step.reply.status == Status::ok && made.size() > 1;
     }},
});

void note_answer(const msg::Operation& request, const msg::Answer& answer,
                 std::vector<std::string>& met) {
  if (const auto* order = std::get_if<msg::Order>(&answer)) {
    for (const OrderSight& sight : kOrderSights) {
      if (sight.is_in(*order, request)) met.emplace_back(sight.name);
    }
  }
  const auto* search = std::get_if<msg::ListOrders>(&request);
  const auto* page = std::get_if<msg::OrderPage>(&answer);
  if (search != nullptr && page != nullptr && !search->reference.empty() && !page->orders.empty()) {
    met.emplace_back(kFoundByReference);
  }
}

}  // namespace

std::vector<std::string> milestones_of(const Step& step) {
  std::vector<std::string> met;
  std::vector<engine::Decision> made;
  for (engine::Reader reader(step.records); !reader.at_end();) {
    engine::Decision& decision = made.emplace_back();
    USHER_CHECK(engine::read_record(reader, decision).ok());
    met.push_back(std::visit([](const auto& kind) { return decision_milestone(kind); }, decision));
    std::visit([&](const auto& kind) { note_selling(kind, step, met); }, decision);
  }
  for (const VenueSight& sight : kVenueSights) {
    if (sight.is_in(step, made)) met.emplace_back(sight.name);
  }
  if (step.request) note_answer(step.request->body, step.reply.body, met);
  const auto* refusal = std::get_if<msg::Refusal>(&step.reply.body);
  if (!step.request || refusal == nullptr) return met;
  const msg::Operation& request = step.request->body;
  if (!refusal->limit.empty()) met.push_back("limit " + refusal->limit);
  if (find_by(kHolders, refusal->limit, [](const auto& each) { return each.first; }) != nullptr) {
    met.push_back(route_milestone(std::holds_alternative<msg::Swap>(request)   ? "swap"
                                  : std::holds_alternative<msg::Book>(request) ? "booking"
                                                                               : "lock"));
  }
  if (refusal->refund && refusal->refund->reason == msg::RefundReason::limit_exceeded) {
    met.push_back(route_milestone(std::holds_alternative<msg::Sell>(request) ? "late payment"
                                                                             : "paid booking"));
  }
  return met;
}

std::set<std::string> all_decisions() {
  std::set<std::string> all;
  boost::mp11::mp_for_each<engine::Decision::Variant>(
      [&](const auto& kind) { all.insert(decision_milestone(kind)); });
  all.erase(decision_milestone(engine::PaymentForgotten{}));
  return all;
}

std::set<std::string> all_limits() {
  std::set<std::string> all;
  for (const std::string limit :
       {"seats_per_buyer", "seats_per_device", "seats_per_identity", "seats_per_address",
        "admit_per_second", "locks_per_second", "abandon_limit", "ban", "overload", "overlap",
        "time_per_day", "no_show_limit", "cancel_before", "voucher_guesses", "uses",
        "uses_per_buyer", "refund_before", "refund_until", "transfer"}) {
    all.insert("limit " + limit);
  }
  return all;
}

std::set<std::string> all_routes() {
  std::set<std::string> all;
  for (const char* route : {"lock", "booking", "paid booking", "swap", "late payment"}) {
    all.insert(route_milestone(route));
  }
  return all;
}

std::set<std::string> all_ways_of_selling() {
  using enum msg::RefundReason;
  std::set<std::string> all{kOfferByTimer, kOfferFirst, kPassedOver, kFurtherRefund,
                            kFoundByReference};
  for (const OrderSight& sight : kOrderSights) all.insert(sight.name);
  for (const msg::RefundReason reason :
       {returned, exchanged, resold, exchange_failed, voucher_refused, choice_refused}) {
    all.insert(refund_milestone(reason));
  }
  return all;
}

std::set<std::string> all_ways_of_running_venues() {
  std::set<std::string> all;
  for (const VenueSight& sight : kVenueSights) all.insert(sight.name);
  return all;
}

}  // namespace usher::model
