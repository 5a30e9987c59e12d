// Every kind of decision, and its record in the journal. A decision is a plain value, so any
// thread may read or write one. The handles that it may carry from decide() to apply() are good
// only in that state and until its next decision, and are not stored.
#pragma once

#include "base/large_variant.hpp"
#include "engine/change_sets/change_sets.hpp"
#include "engine/clock/clock_moves.hpp"
#include "engine/closing/closure.hpp"
#include "engine/fairness/bans.hpp"
#include "engine/filing/filings.hpp"
#include "engine/handovers/handovers.hpp"
#include "engine/history/remembering.hpp"
#include "engine/moves/moves.hpp"
#include "engine/orders/order_decisions.hpp"
#include "engine/orders/swap.hpp"
#include "engine/paying/alerts.hpp"
#include "engine/paying/attempts.hpp"
#include "engine/payments/payment_decisions.hpp"
#include "engine/plan_changes/plan_change.hpp"
#include "engine/plans/plan.hpp"
#include "engine/pricing/price_lists.hpp"
#include "engine/productions/productions.hpp"
#include "engine/queues/waiting_room.hpp"
#include "engine/seasons/seasons.hpp"
#include "engine/showings/showing.hpp"
#include "engine/showings/showing_changes.hpp"
#include "engine/tickets/tickets.hpp"
#include "engine/visits/visits.hpp"
#include "engine/vouchers/vouchers.hpp"
#include "engine/waitlists/waitlists.hpp"

namespace usher::engine {

// Each kind is declared by its feature, with a kType and USHER_DECISION. A kind may gain fields at
// the end of its list, and apply() must then accept their defaults.
struct DecisionKinds {
  using Variant = std::variant<
      PlanImported, ShowingAdded, OrderLocked, OrderBooked, OrderRenewed, OrderCheckedOut,
      OrderReleased, OrderExpired, OrderCancelled, OrderForgotten, OrderSwapped, OrderSold,
      OrderPaid, PaymentUnmatched, OrderRefunded, TicketsRefunded, RefundSettled, PaymentForgotten,
      SeatsBlocked, SeatsUnblocked, SeatsAllocated, AllocationEnded, ShowingUpdated,
      ShowingCancelled, RemainderRefunded, ShowingWoundUp, ShowingFrozen, ShowingFiled,
      OrderArchived, ShowingArchived, SecretMade, OrderReminded, OrderCheckedIn, OrderSteppedOut,
      OrderCompleted, OrderNoShow, TicketScanned, TicketUnscanned, TicketReissued, BanAdded,
      BanLifted, OffenderForgotten, QueueJoined, BuyersAdmitted, QueueDropped, ClockMoved,
      DeadlinesCarried, ShowingReopened, FilingMade, TicketsHandedOver, ExchangePaid, VouchersAdded,
      VoucherRevoked, SeasonAdded, TicketsGivenBack, TicketsReclaimed, WaitlistJoined, WaitlistLeft,
      WaitlistTrimmed, ProductionPut, ProductionRetired, PriceListPut, ChangesStaged,
      ChangeSetClosed, ChangeSetStepped, ChangeSetForgotten, TicketsMoved, StayExtended,
      PlanReplaced, TicketExited, AttemptPut, AttemptForgotten, AlertRaised, AlertCleared,
      PaymentDeclined>;
};

}  // namespace usher::engine

extern template class usher::LargeVariant<usher::engine::DecisionKinds>;

namespace usher::engine {

// One state change.
using Decision = LargeVariant<DecisionKinds>;

// Makes the decision the state's next, and returns the order that it is about, if any is left.
// After an error the state must be thrown away.
Result<OrderHandle> apply_next(State& state, Instant at, const Decision& decision,
                               bool is_of_format1 = false);

void write_record(Instant at, const Decision& decision, Bytes& records);

// Gives `decision` the kind with that number. If it has that kind already, it keeps its fields.
Result<void> make_decision(std::uint32_t type, Decision& decision);

class Reader;
// Reads one record, of either format, into `decision` and returns its time.
Result<Instant> read_record(Reader& reader, Decision& decision);

}  // namespace usher::engine
