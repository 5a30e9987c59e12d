#include "engine/closing/closure.hpp"

#include <fmt/format.h>

#include "engine/closing/closing.hpp"
#include "engine/memory/memory_count.hpp"
#include "engine/orders/claims.hpp"
#include "engine/orders/order_changes.hpp"
#include "engine/orders/saved_order.hpp"

namespace usher::engine {
namespace {

// Call it once, when the showing has been emptied.
void count_as_emptied(State& state, const StoredShowing& showing) {
  state.weight -= weight_of_stock(showing);
  state.plans.release(showing.details.plan_id);
}

// Changes a showing's closure, and keeps the lists of work in step. `change` returns false if the
// showing is not at the right stage.
Result<void> change_closure(State& state, const Name& name, auto&& change) {
  const ShowingHandle handle = state.showings.find(name);
  if (!handle || !change(state.showings[handle])) {
    return Error{fmt::format("showing {} is unknown or at another stage", name.view())};
  }
  Closure& closure = state.showings[handle].closure;
  // No change is allowed to one that was emptied before.
  if (closure.emptied) count_as_emptied(state, state.showings[handle]);
  closure.swept = {};
  state.closing.sweeps.erase(name);
  state.closing.unfiled.erase(closure.frozen_by);
  if (closure.is_winding_up() || (closure.is_filed() && !closure.is_archived())) {
    state.closing.sweeps.insert(name);
  }
  if (closure.is_frozen() && !closure.is_filed()) state.closing.unfiled[closure.frozen_by] = name;
  return {};
}

msg::Event closing_event(EventType type, const Name& showing) {
  return {.type = type, .showing = msg::EventShowing{std::string(showing)}};
}

}  // namespace

Result<void> apply(State& state, Stamp stamp, const ShowingCancelled& decision) {
  return change_closure(state, decision.showing, [&](StoredShowing& showing) {
    if (showing.closure.stops_sales()) return false;
    state.showings.leave_hall(showing);
    showing.closure.cancelled_at = stamp.at;
    showing.closure.cancelled_by = decision.by;
    return true;
  });
}

std::optional<msg::Event> event_of(const ShowingCancelled& cancelled) {
  return closing_event(EventType::showing_cancelled, cancelled.showing);
}

Result<void> apply(State& state, Stamp stamp, const ShowingWoundUp& decision) {
  return change_closure(state, decision.showing, [&](StoredShowing& showing) {
    const msg::Counts& counts = showing.stock.counts();
    if (!showing.closure.is_winding_up() || counts.locked + counts.sold > 0) return false;
    showing.closure.wound_up_at = stamp.at;
    return true;
  });
}

std::optional<msg::Event> event_of(const ShowingWoundUp& wound_up) {
  return closing_event(EventType::showing_wound_up, wound_up.showing);
}

Result<void> apply(State& state, Stamp stamp, const ShowingFrozen& decision) {
  return change_closure(state, decision.showing, [&](StoredShowing& showing) {
    Closure& closure = showing.closure;
    if (closure.is_frozen() || closure.is_winding_up() || showing.stock.counts().locked > 0) {
      return false;
    }
    closure.frozen_by = stamp.sequence;
    return true;
  });
}

Result<void> apply(State& state, Stamp stamp, const ShowingFiled& decision) {
  return change_closure(state, decision.showing, [&](StoredShowing& showing) {
    if (!showing.closure.is_frozen() || showing.closure.is_filed()) return false;
    showing.closure.filed_at = stamp.at;
    return true;
  });
}

Result<void> apply(State& state, Stamp stamp, const OrderArchived& decision) {
  const OrderHandle handle = state.orders.find(decision.order);
  const ShowingHandle home = handle ? archive_of(state, state.orders[handle]) : ShowingHandle{};
  if (!home || !state.showings[home].closure.is_filed()) {
    return Error{"the order to drop is not in an archive file"};
  }
  const StoredOrder& order = state.orders[handle];
  state.ledger.drop_refunds_of_unpaid(order.id);
  if (!order.payment().empty()) {
    USHER_TRY(state.ledger.outlive_order(order.payment(), pack_order(state, order), stamp.at));
  }
  USHER_TRY(give_up_places(state, handle, stamp.sequence));
  const ShowingList showings = showings_of(order);
  remove_order(state, handle);
  for (const ShowingHandle each : showings) {
    if (state.showings[each].closure.emptied) count_as_emptied(state, state.showings[each]);
  }
  return {};
}

Result<void> apply(State& state, Stamp stamp, const ShowingArchived& decision) {
  return change_closure(state, decision.showing, [&](StoredShowing& showing) {
    if (!showing.closure.is_filed() || showing.closure.is_archived()) return false;
    showing.closure.archived_at = stamp.at;
    showing.empty_if_archived();
    return true;
  });
}

std::optional<msg::Event> event_of(const ShowingArchived& archived) {
  return closing_event(EventType::showing_archived, archived.showing);
}

Result<void> restore_closure(State& state, const Name& name, const Closure& closure) {
  return change_closure(state, name, [&](StoredShowing& showing) {
    if ((closure.emptied && !closure.is_archived()) ||
        (closure.is_archived() && !closure.is_filed()) ||
        (closure.is_filed() && !closure.is_frozen()) ||
        (closure.is_frozen() && closure.is_winding_up())) {
      return false;
    }
    showing.closure = closure;
    if (closure.emptied) showing.empty_if_archived();
    return true;
  });
}

Result<void> apply(State& state, Stamp /*stamp*/, const ShowingReopened& decision) {
  const ShowingHandle handle = state.showings.find(decision.showing);
  if (!handle) return Error{"the showing to reopen does not exist"};
  StoredShowing& showing = state.showings[handle];
  if (showing.closure.wound_up_at == Instant() || showing.closure.is_frozen()) {
    return Error{"the showing to reopen is not wound up, or is archived"};
  }
  showing.closure = {};
  state.showings.schedule_allocation_ends(showing);
  return state.showings.take_hall(showing);
}

std::optional<msg::Event> event_of(const ShowingReopened& reopened) {
  return closing_event(EventType::showing_reopened, reopened.showing);
}

}  // namespace usher::engine
