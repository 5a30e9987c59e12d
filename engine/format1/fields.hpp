// The fields that each struct had in format 1, which is what 0.1.0 wrote. This table never changes.
#pragma once

#include <string_view>

#include "engine/orders/saved_order.hpp"
#include "engine/records/decision.hpp"
#include "engine/records/sections.hpp"

namespace usher::engine::format1 {

using Names = std::string_view;

// Empty for a struct that format 1 did not have.
template <class T>
inline constexpr Names kFields{};

// clang-format off
template <> inline constexpr Names kFields<StoredAdjustment> = "label amount";
template <> inline constexpr Names kFields<AllocationEnded> = "items allocation by";
template <> inline constexpr Names kFields<AllocationWindow> = "opens_at closes_at";
template <> inline constexpr Names kFields<CapacityChange> = "area capacity";
template <> inline constexpr Names kFields<BanAdded> = "target device until reason by";
template <> inline constexpr Names kFields<BanLifted> = "target by";
template <> inline constexpr Names kFields<BanTarget> = "is_device name";
template <> inline constexpr Names kFields<BuyersAdmitted> = "queue intake";
template <> inline constexpr Names kFields<Closure> =
    "cancelled_at frozen_by wound_up_at filed_at archived_at emptied cancelled_by";
template <> inline constexpr Names kFields<FreeDetail> = "key value";
template <> inline constexpr Names kFields<Intake> = "line_end expires_at credit";
template <> inline constexpr Names kFields<Layout> = "categories seats areas focus_x focus_y";
template <> inline constexpr Names kFields<QueueProgress> =
    "length lapsed_end intakes last_intake_at settled";
template <> inline constexpr Names kFields<KeyedHashes> = "device identity address";
template <> inline constexpr Names kFields<Offender> = "buyer strikes";
template <> inline constexpr Names kFields<OffenderForgotten> = "buyer";
template <> inline constexpr Names kFields<OrderArchived> = "order";
template <> inline constexpr Names kFields<OrderBooked> =
    "order adjustments fingerprint payment allocation split marks visit";
template <> inline constexpr Names kFields<OrderCancelled> = "order";
template <> inline constexpr Names kFields<OrderCheckedIn> = "order ends_at";
template <> inline constexpr Names kFields<OrderCheckedOut> = "order adjustments timing";
template <> inline constexpr Names kFields<OrderCompleted> = "order ended_at";
template <> inline constexpr Names kFields<OrderExpired> = "order strike";
template <> inline constexpr Names kFields<SavedExtras> =
    "adjustments checkout_adjustments payment allocation last_swap marks visit scans next_serial "
    "remind_at";
template <> inline constexpr Names kFields<OrderFacts> = "id version buyer total currency items";
template <> inline constexpr Names kFields<OrderForgotten> = "order";
template <> inline constexpr Names kFields<OrderLocked> =
    "order adjustments fingerprint expires_at allocation split marks";
template <> inline constexpr Names kFields<OrderNoShow> = "order strike";
template <> inline constexpr Names kFields<OrderRefunded> = "order refund fingerprint by";
template <> inline constexpr Names kFields<OrderReleased> = "order";
template <> inline constexpr Names kFields<OrderReminded> = "order state expires_at";
template <> inline constexpr Names kFields<OrderRenewed> = "order expires_at";
template <> inline constexpr Names kFields<OrderSold> = "order payment visit";
template <> inline constexpr Names kFields<OrderSteppedOut> = "order timing";
template <> inline constexpr Names kFields<OrderSwapped> =
    "order state expires_at replaced fingerprint";
template <> inline constexpr Names kFields<SavedPayment> =
    "reference order amount currency received_at accepted deadline archived_order";
template <> inline constexpr Names kFields<PaymentForgotten> = "payment";
template <> inline constexpr Names kFields<PaymentUnmatched> = "refund";
template <> inline constexpr Names kFields<PlanArea> = "name category capacity";
template <> inline constexpr Names kFields<PlanChanges> =
    "blocked allocations capacities seat_prices";
template <> inline constexpr Names kFields<PlanImported> = "plan_id name layout by";
template <> inline constexpr Names kFields<PlanSeat> =
    "id section row number category kind x y joins_next";
template <> inline constexpr Names kFields<PolicySetting> = "key value";
template <> inline constexpr Names kFields<PricedPlace> = "place price";
template <> inline constexpr Names kFields<QueueDropped> = "queue";
template <> inline constexpr Names kFields<QueueJoined> = "queue buyer drawn_place intake";
template <> inline constexpr Names kFields<QueueName> = "showing venue group";
template <> inline constexpr Names kFields<StoredRefund> =
    "sequence id payment order amount currency reason created_at settled_at by fingerprint "
    "showing";
template <> inline constexpr Names kFields<RefundFacts> =
    "id payment order amount currency reason showing";
template <> inline constexpr Names kFields<RefundSettled> = "refund by";
template <> inline constexpr Names kFields<RemainderRefunded> = "order refund by state";
template <> inline constexpr Names kFields<SavedAllocation> = "name window seats";
template <> inline constexpr Names kFields<SavedHeader> = "sequence at secret";
template <> inline constexpr Names kFields<SavedOrder> =
    "id created_by created_at state version deadline fingerprint buyer items refunded extras "
    "split serials";
template <> inline constexpr Names kFields<SavedPlan> = "id name layout";
template <> inline constexpr Names kFields<SavedQueue> = "name line";
template <> inline constexpr Names kFields<SavedQueueMember> = "buyer place";
template <> inline constexpr Names kFields<SavedShowing> = "added map_version plan_changes closure";
template <> inline constexpr Names kFields<Scan> = "serial id at";
template <> inline constexpr Names kFields<PriceChange> = "seat price";
template <> inline constexpr Names kFields<SeatsAllocated> = "items allocation window by";
template <> inline constexpr Names kFields<SeatsBlocked> = "items by";
template <> inline constexpr Names kFields<SeatsUnblocked> = "items by";
template <> inline constexpr Names kFields<Secret> = "for_marks for_tickets";
template <> inline constexpr Names kFields<SecretMade> = "secret";
template <> inline constexpr Names kFields<ShowingAdded> = "showing policy fingerprint by";
template <> inline constexpr Names kFields<ShowingArchived> = "showing";
template <> inline constexpr Names kFields<ShowingCancelled> = "showing by";
template <> inline constexpr Names kFields<ShowingDetails> =
    "name plan_id title venue hall group zone starts_at ends_at opens_at closes_at currency "
    "paused prices stages free_details local_day";
template <> inline constexpr Names kFields<ShowingFiled> = "showing";
template <> inline constexpr Names kFields<ShowingFrozen> = "showing by";
template <> inline constexpr Names kFields<SeatSelection> = "showing plan_id seats";
template <> inline constexpr Names kFields<ShowingTickets> = "showing plan_id tickets";
template <> inline constexpr Names kFields<ShowingUpdated> =
    "showing policy seat_prices capacities changed by";
template <> inline constexpr Names kFields<ShowingWoundUp> = "showing";
template <> inline constexpr Names kFields<Strike> = "venue offence count paused_until void_at";
template <> inline constexpr Names kFields<TicketFacts> = "order state expires_at serial ticket";
template <> inline constexpr Names kFields<TicketReissued> = "facts by";
template <> inline constexpr Names kFields<TicketScanned> = "facts scan by";
template <> inline constexpr Names kFields<TicketsRefunded> =
    "order refunded refund fingerprint by state visit";
template <> inline constexpr Names kFields<Timing> = "expires_at remind_at";
template <> inline constexpr Names kFields<Visit> =
    "times checked_in_at ended_at checked_in_from stepped_out_from";
template <> inline constexpr Names kFields<VisitPlan> = "times timing";
template <> inline constexpr Names kFields<VisitTimes> =
    "starts_at ends_at check_in_opens_at check_in_closes_at";
// clang-format on

}  // namespace usher::engine::format1
