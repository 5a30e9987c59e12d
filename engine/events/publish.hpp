// One publish() for each kind of decision. A kind that lacks one does not compile.
#pragma once

#include <optional>

#include "engine/records/decision.hpp"

namespace usher::engine {

using msg::EventType;
using Published = std::optional<msg::Event>;

// order_events.cpp
Published publish(const OrderLocked&);
Published publish(const OrderBooked&);
Published publish(const OrderRenewed&);
Published publish(const OrderCheckedOut&);
Published publish(const OrderReleased&);
Published publish(const OrderExpired&);
Published publish(const OrderCancelled&);
Published publish(const OrderSwapped&);
Published publish(const OrderSold&);
Published publish(const OrderPaid&);
Published publish(const PaymentUnmatched&);
Published publish(const OrderRefunded&);
Published publish(const TicketsRefunded&);
Published publish(const RemainderRefunded&);
Published publish(const RefundSettled&);
Published publish(const OrderReminded&);
Published publish(const OrderCheckedIn&);
Published publish(const OrderSteppedOut&);
Published publish(const OrderCompleted&);
Published publish(const OrderNoShow&);
Published publish(const TicketScanned&);
Published publish(const TicketUnscanned&);
Published publish(const TicketReissued&);

// admin_events.cpp
Published publish(const PlanImported&);
Published publish(const ShowingAdded&);
Published publish(const ShowingUpdated&);
Published publish(const SeatsBlocked&);
Published publish(const SeatsUnblocked&);
Published publish(const SeatsAllocated&);
Published publish(const AllocationEnded&);
Published publish(const ShowingCancelled&);
Published publish(const ShowingWoundUp&);
Published publish(const ShowingReopened&);
Published publish(const ShowingArchived&);
Published publish(const BanAdded&);
Published publish(const BanLifted&);
Published publish(const QueueJoined&);
Published publish(const BuyersAdmitted&);

// Housekeeping.
inline Published publish(const SecretMade&) { return std::nullopt; }
inline Published publish(const ClockMoved&) { return std::nullopt; }
inline Published publish(const DeadlinesCarried&) { return std::nullopt; }
inline Published publish(const ShowingFrozen&) { return std::nullopt; }
inline Published publish(const ShowingFiled&) { return std::nullopt; }
inline Published publish(const OrderArchived&) { return std::nullopt; }
inline Published publish(const OrderForgotten&) { return std::nullopt; }
inline Published publish(const PaymentForgotten&) { return std::nullopt; }
inline Published publish(const FilingMade&) { return std::nullopt; }
inline Published publish(const OffenderForgotten&) { return std::nullopt; }
inline Published publish(const QueueDropped&) { return std::nullopt; }

}  // namespace usher::engine
