"""The messages and refusals of the protocol.

Made from schemas/*.fbs, which describe each field, by scripts/generate. Do not edit.
"""

# flake8: noqa: E501, F401
from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import UUID


from ._errors import Refused
from ._message import NO_ID, Message, OpenEnum, Request

__all__ = [
    "AddBan",
    "AddSeason",
    "AddShowing",
    "AddVoucher",
    "Adjustment",
    "Admission",
    "Alert",
    "AlertPage",
    "Allocation",
    "Allocations",
    "AlreadyScanned",
    "AlreadySettled",
    "ArchivePage",
    "ArchiveShowing",
    "Area",
    "AreaCounts",
    "AtCapacity",
    "Attempt",
    "AttemptPage",
    "AttemptState",
    "Attendance",
    "BackupContents",
    "Ban",
    "BanPage",
    "Banned",
    "BeginAttempt",
    "BeginBackup",
    "BestSeats",
    "BlockSeats",
    "BlockedShowings",
    "Book",
    "BookSeries",
    "Busy",
    "Cancel",
    "CancelShowing",
    "ChangeIdReused",
    "ChangeOutcome",
    "ChangeOutcomes",
    "ChangeSet",
    "ChangeSetState",
    "CheckChanges",
    "CheckIn",
    "Checkout",
    "ClearAlert",
    "CommitChanges",
    "Counts",
    "DeclinePayment",
    "DoorOnly",
    "DropChanges",
    "EndAttempt",
    "EndReason",
    "Event",
    "EventCapacity",
    "EventHandover",
    "EventItem",
    "EventMove",
    "EventOrder",
    "EventPage",
    "EventPayment",
    "EventPlan",
    "EventPlanChange",
    "EventQueue",
    "EventRefund",
    "EventRun",
    "EventShowing",
    "EventType",
    "EventVouchers",
    "Exchange",
    "Expired",
    "Extend",
    "Filing",
    "FilingPage",
    "ForeignCursor",
    "FrameTooLarge",
    "FurtherRefund",
    "GateCount",
    "GaugeValue",
    "GenerateVouchers",
    "GetAttempt",
    "GetAttendance",
    "GetChangeSet",
    "GetHistory",
    "GetMetrics",
    "GetOrder",
    "GetPayment",
    "GetPlan",
    "GetPriceList",
    "GetProduction",
    "GetQueue",
    "GetQueuePlace",
    "GetRoomDay",
    "GetSeason",
    "GetSeatMap",
    "GetSeatPrices",
    "GetShardMap",
    "GetShowing",
    "GetStatus",
    "GetTickets",
    "GetVoucher",
    "GetWaitlist",
    "GetWaitlistPlace",
    "GiveBack",
    "Hall",
    "HallClash",
    "HallPage",
    "HeldSeats",
    "HistoryEntry",
    "HistoryGone",
    "HistoryKind",
    "HistoryRewound",
    "HistoryTicket",
    "ImportPlan",
    "InternalError",
    "InvalidAmount",
    "InvalidPlan",
    "InvalidQuantity",
    "InvalidRequest",
    "Item",
    "JoinQueue",
    "JoinWaitlist",
    "JournalPiece",
    "Latency",
    "LatencyBucket",
    "Leave",
    "LeaveWaitlist",
    "LeavesGap",
    "LiftBan",
    "LimitExceeded",
    "ListAlerts",
    "ListAllocations",
    "ListAttempts",
    "ListBans",
    "ListFilings",
    "ListHalls",
    "ListOrders",
    "ListPayments",
    "ListPlans",
    "ListPriceLists",
    "ListProductions",
    "ListRefunds",
    "ListRoomDates",
    "ListSeasons",
    "ListShowings",
    "ListVouchers",
    "ListWaitlists",
    "Lock",
    "MalformedFrame",
    "Metrics",
    "Move",
    "MovedSeats",
    "NameInUse",
    "NoQuorum",
    "NoSeats",
    "NoSeatsTogether",
    "NotAdmitted",
    "NotInQueue",
    "NotLeader",
    "NotOnSale",
    "NotOwner",
    "NoteAttempt",
    "Order",
    "OrderHistory",
    "OrderIdReused",
    "OrderItem",
    "OrderPage",
    "OrderState",
    "Payment",
    "PaymentPage",
    "PaymentPart",
    "PaymentReused",
    "PlaceVenue",
    "PlacesHeld",
    "Plan",
    "PlanChanged",
    "PlanMatch",
    "PlanPage",
    "Point",
    "PriceDiffers",
    "PriceList",
    "PriceListPage",
    "Production",
    "ProductionPage",
    "ProductionState",
    "PutPriceList",
    "PutProduction",
    "Queue",
    "QueuePlace",
    "QueueState",
    "RaiseAlert",
    "RateLimited",
    "ReadArchive",
    "ReadEvents",
    "ReadJournal",
    "ReadSnapshot",
    "Reclaim",
    "Refund",
    "RefundDue",
    "RefundIdReused",
    "RefundOrder",
    "RefundPage",
    "RefundReason",
    "RefundState",
    "RefundedTicket",
    "Refusal",
    "RefusalCause",
    "ReissueTicket",
    "Release",
    "Renew",
    "ReopenShowing",
    "RepeatedSeat",
    "RequestCount",
    "RetireProduction",
    "RevokeVoucher",
    "Role",
    "RoomDate",
    "RoomDates",
    "RoomDatesPage",
    "RoomDay",
    "ScanTicket",
    "Season",
    "SeasonPage",
    "Seat",
    "SeatKind",
    "SeatMap",
    "SeatMapUpdate",
    "SeatPrice",
    "SeatPrices",
    "SeatState",
    "SeatTaken",
    "Sell",
    "ServerRole",
    "ServerStatus",
    "SettleRefund",
    "Shard",
    "ShardMap",
    "Showing",
    "ShowingChange",
    "ShowingCounts",
    "ShowingExists",
    "ShowingPage",
    "ShowingSeats",
    "ShowingState",
    "Slot",
    "SlowReader",
    "Snapshot",
    "SnapshotPiece",
    "SoldOut",
    "StageChanges",
    "StaleVersion",
    "Status",
    "StepOut",
    "Swap",
    "TakeSnapshot",
    "Ticket",
    "TicketRefunded",
    "Tickets",
    "TimedOut",
    "TlsRequired",
    "TooEarly",
    "TooLate",
    "TooManyConnections",
    "Transfer",
    "TypeCount",
    "TypePrice",
    "Unauthorized",
    "UnblockSeats",
    "UnknownAlert",
    "UnknownAllocation",
    "UnknownArea",
    "UnknownAttempt",
    "UnknownOperation",
    "UnknownOrder",
    "UnknownPayment",
    "UnknownPlan",
    "UnknownPriceList",
    "UnknownProduction",
    "UnknownRefund",
    "UnknownSeason",
    "UnknownSeat",
    "UnknownShowing",
    "UnknownTicket",
    "UnknownType",
    "UnknownVoucher",
    "UnpairedSeat",
    "UnscanTicket",
    "UnsupportedVersion",
    "UpdateShowing",
    "VenuePlace",
    "Voucher",
    "VoucherBatch",
    "VoucherPage",
    "VoucherUsedUp",
    "Waitlist",
    "WaitlistCounts",
    "WaitlistPage",
    "WaitlistPlace",
    "WaitlistState",
    "WatchSeatMap",
    "WrongShard",
    "WrongShowing",
    "WrongState",
]


class AttemptState(OpenEnum):
    open = 0
    closed = 1
    paid = 2


class ChangeSetState(OpenEnum):
    open = 0
    committed = 1
    dropped = 2


class EndReason(OpenEnum):
    timed_out = 0
    gave_up = 1
    showing_cancelled = 2
    refunded = 3
    returned = 4
    exchanged = 5
    transferred = 6
    no_show = 7
    left = 8
    stayed_out = 9
    time_over = 10
    not_checked_in = 11


class EventType(OpenEnum):
    plan_imported = 0
    showing_added = 1
    order_locked = 2
    order_booked = 3
    order_renewed = 4
    order_checked_out = 5
    order_released = 6
    order_expired = 7
    order_cancelled = 8
    order_sold = 9
    payment_unmatched = 10
    order_refunded = 11
    tickets_refunded = 12
    refund_settled = 13
    seats_blocked = 14
    seats_unblocked = 15
    seats_allocated = 16
    allocation_ended = 17
    showing_updated = 18
    showing_cancelled = 19
    remainder_refunded = 20
    showing_wound_up = 21
    showing_archived = 22
    order_swapped = 23
    order_checked_in = 24
    order_stepped_out = 25
    order_completed = 26
    order_no_show = 27
    payment_reminder = 28
    check_in_reminder = 29
    ticket_scanned = 30
    ticket_reissued = 31
    ban_added = 32
    ban_lifted = 33
    order_paid = 34
    ticket_unscanned = 35
    buyer_admitted = 36
    showing_reopened = 37
    order_exchanged = 38
    order_transferred = 39
    tickets_given_back = 40
    tickets_reclaimed = 41
    tickets_resold = 42
    vouchers_added = 43
    voucher_revoked = 44
    season_added = 45
    waitlist_joined = 46
    waitlist_offered = 47
    waitlist_left = 48
    production_put = 49
    production_retired = 50
    price_list_put = 51
    order_moved = 52
    order_extended = 53
    plan_changed = 54
    ticket_exited = 55
    alert_raised = 56
    alert_cleared = 57


class HistoryKind(OpenEnum):
    made = 0
    checked_out = 1
    paid = 2
    declined = 3
    payment_unmatched = 4
    refunded = 5
    refund_settled = 6
    swapped = 7
    moved = 8
    extended = 9
    exchanged = 10
    transferred = 11
    given_back = 12
    reclaimed = 13
    reissued = 14
    scanned = 15
    exited = 16
    scan_undone = 17
    checked_in = 18
    stepped_out = 19
    ended = 20


class OrderState(OpenEnum):
    locked = 0
    awaiting_payment = 1
    sold = 2
    released = 3
    expired = 4
    refunded = 5
    cancelled = 6
    no_show = 7
    checked_in = 8
    away = 9
    completed = 10
    exchanged = 11
    transferred = 12


class ProductionState(OpenEnum):
    coming = 0
    showing = 1
    retired = 2


class QueueState(OpenEnum):
    waiting = 0
    admitted = 1
    lapsed = 2
    sold_out = 3


class RefundReason(OpenEnum):
    requested = 0
    unknown_order = 1
    wrong_amount = 2
    second_payment = 3
    order_ended = 4
    late_payment = 5
    seat_taken = 6
    sold_out = 7
    not_on_sale = 8
    limit_exceeded = 9
    order_id_reused = 10
    showing_cancelled = 11
    no_seats_together = 12
    banned = 13
    not_admitted = 14
    returned = 15
    exchanged = 16
    resold = 17
    exchange_failed = 18
    voucher_refused = 19
    choice_refused = 20
    moved = 21


class RefundState(OpenEnum):
    due = 0
    paid_back = 1
    nothing = 2


class RefusalCause(OpenEnum):
    couple_seats = 0
    no_accessible_seats = 1


class Role(OpenEnum):
    read = 0
    door = 1
    sales = 2
    admin = 3


class SeatKind(OpenEnum):
    standard = 0
    accessible = 1
    couple = 2


class SeatState(OpenEnum):
    free = 0
    locked = 1
    sold = 2
    blocked = 3


class ServerRole(OpenEnum):
    single = 0
    leader = 1
    standby = 2


class ShowingState(OpenEnum):
    upcoming = 0
    selling = 1
    sold_out = 2
    ended = 3
    cancelled = 4
    paused = 5
    closed = 6
    archiving = 7
    archived = 8


class Status(OpenEnum):
    ok = 0
    malformed_frame = 1
    frame_too_large = 2
    unsupported_version = 3
    too_many_connections = 4
    unauthorized = 5
    unknown_operation = 6
    invalid_request = 7
    internal_error = 8
    busy = 9
    at_capacity = 10
    unknown_plan = 11
    unknown_showing = 12
    unknown_seat = 13
    unknown_area = 14
    unknown_order = 15
    unknown_payment = 16
    unknown_refund = 17
    no_seats = 18
    repeated_seat = 19
    invalid_quantity = 20
    invalid_amount = 21
    invalid_plan = 22
    showing_exists = 23
    seat_taken = 24
    sold_out = 25
    not_on_sale = 26
    limit_exceeded = 27
    not_owner = 28
    expired = 29
    wrong_state = 30
    order_id_reused = 31
    payment_reused = 32
    refund_id_reused = 33
    refund_due = 34
    history_gone = 35
    foreign_cursor = 36
    history_rewound = 37
    timed_out = 38
    slow_reader = 39
    tls_required = 40
    unknown_allocation = 41
    hall_clash = 42
    places_held = 43
    no_seats_together = 44
    unpaired_seat = 45
    stale_version = 46
    price_differs = 47
    rate_limited = 48
    banned = 49
    not_admitted = 50
    not_in_queue = 51
    too_early = 52
    too_late = 53
    door_only = 54
    unknown_ticket = 55
    already_scanned = 56
    ticket_refunded = 57
    wrong_showing = 58
    not_leader = 59
    no_quorum = 60
    wrong_shard = 61
    already_settled = 62
    change_id_reused = 63
    unreachable = 64
    outcome_unknown = 65
    unknown_type = 66
    unknown_voucher = 67
    voucher_used_up = 68
    leaves_gap = 69
    unknown_season = 70
    name_in_use = 71
    plan_changed = 72
    unknown_production = 73
    unknown_price_list = 74
    unknown_attempt = 75
    unknown_alert = 76


class WaitlistState(OpenEnum):
    waiting = 0
    offered = 1
    lapsed = 2
    bought = 3


@dataclass(frozen=True)
class Adjustment(Message):
    label: str = ""
    amount: Decimal = Decimal(0)

    _kinds = "string amount"


@dataclass(frozen=True)
class Admission(Message):
    scan: UUID = NO_ID
    showing: str = ""
    title: str = ""
    starts_at: datetime | None = None
    plan_id: int = 0
    seats: Sequence[str] = ()
    area: str = ""
    category: str = ""
    scanned_at: datetime | None = None
    type: str = ""
    gate: str = ""
    exit: bool = False

    _kinds = "uuid string string time uint [seat] string string time string string bool"
    _number = 30


@dataclass(frozen=True)
class Alert(Message):
    alert: UUID = NO_ID
    raised_at: datetime | None = None
    venue: str = ""
    provider: str = ""
    payment: str = ""
    refund: UUID = NO_ID
    message: str = ""

    _kinds = "uuid time string string string uuid string"
    _number = 51


@dataclass(frozen=True)
class AlertPage(Message):
    alerts: Sequence[Alert] = ()
    next: str = ""

    _kinds = "[Alert] string"
    _number = 52


@dataclass(frozen=True)
class Allocation(Message):
    name: str = ""
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    counts: Counts | None = None
    then_public: bool = False

    _kinds = "string time time Counts bool"


@dataclass(frozen=True)
class Allocations(Message):
    allocations: Sequence[Allocation] = ()
    plan_id: int = 0
    when_free: Sequence[str] = ()

    _kinds = "[Allocation] uint [seat]"
    _number = 21


@dataclass(frozen=True)
class ArchivePage(Message):
    showing: Showing | None = None
    orders: Sequence[Order] = ()
    payments: Sequence[Payment] = ()
    refunds: Sequence[Refund] = ()
    next: str = ""
    keys: Sequence[int] = ()
    records: bytes = b""

    _kinds = "Showing [Order] [Payment] [Refund] string [ulong] bytes"
    _number = 22


@dataclass(frozen=True)
class Area(Message):
    name: str = ""
    category: str = ""
    capacity: int = 0

    _kinds = "string string uint"


@dataclass(frozen=True)
class AreaCapacity(Message):
    area: str = ""
    capacity: int = 0

    _kinds = "string uint"


@dataclass(frozen=True)
class AreaCounts(Message):
    name: str = ""
    counts: Counts | None = None

    _kinds = "string Counts"


@dataclass(frozen=True)
class Attempt(Message):
    attempt: UUID = NO_ID
    state: AttemptState = AttemptState.open
    order: UUID = NO_ID
    buyer: str = ""
    venue: str = ""
    provider: str = ""
    way: str = ""
    amount: Decimal = Decimal(0)
    currency: str = ""
    created_at: datetime | None = None
    expires_at: datetime | None = None
    handle: str = ""
    wanted: bool = False
    payment: str = ""
    accepted: bool = False

    _kinds = "uuid AttemptState:ubyte uuid string string string string amount string time time string bool string bool"
    _number = 49


@dataclass(frozen=True)
class AttemptPage(Message):
    attempts: Sequence[Attempt] = ()
    next: str = ""

    _kinds = "[Attempt] string"
    _number = 50


@dataclass(frozen=True)
class Attendance(Message):
    showing: str = ""
    admitted: int = 0
    inside: int = 0
    to_come: int = 0
    gates: Sequence[GateCount] = ()

    _kinds = "string uint uint uint [GateCount]"
    _number = 48


@dataclass(frozen=True)
class BackupContents(Message):
    store: UUID = NO_ID
    sequence: int = 0
    snapshots: Sequence[int] = ()
    format_version: int = 0
    block_bytes: int = 0
    frame_bytes: int = 0

    _kinds = "uuid ulong [ulong] uint uint uint"
    _number = 14


@dataclass(frozen=True)
class Ban(Message):
    buyer: str = ""
    device: str = ""
    until_at: datetime | None = None
    reason: str = ""
    by: str = ""

    _kinds = "string string time string string"
    _number = 26


@dataclass(frozen=True)
class BanPage(Message):
    bans: Sequence[Ban] = ()
    next: str = ""

    _kinds = "[Ban] string"
    _number = 27


@dataclass(frozen=True)
class BestSeats(Message):
    count: int = 0
    category: str = ""
    section: str = ""
    min_price: Decimal | str = Decimal(0)
    max_price: Decimal | str | None = None
    accessible: int = 0
    allow_split: bool = False
    also_in: Sequence[str] = ()

    _kinds = "uint string string amount amount? uint bool [string]"


@dataclass(frozen=True)
class BlockedShowings(Message):
    showings: Sequence[ShowingCounts] = ()
    moved: Sequence[MovedSeats] = ()
    when_free: Sequence[HeldSeats] = ()
    changed: bool = False

    _kinds = "[ShowingCounts] [MovedSeats] [HeldSeats] bool"
    _number = 20


@dataclass(frozen=True)
class ChangeOutcome(Message):
    showing: str = ""
    status: Status = Status.ok
    changes: bool = False
    message: str = ""
    other: str = ""
    other_starts_at: datetime | None = None
    other_ends_at: datetime | None = None
    warnings: Sequence[str] = ()

    _kinds = "string Status:ushort bool string string time time [string]"


@dataclass(frozen=True)
class ChangeOutcomes(Message):
    outcomes: Sequence[ChangeOutcome] = ()

    _kinds = "[ChangeOutcome]"
    _number = 46


@dataclass(frozen=True)
class ChangeSet(Message):
    set: UUID = NO_ID
    state: ChangeSetState = ChangeSetState.open
    staged: int = 0
    left: int = 0

    _kinds = "uuid ChangeSetState:ubyte uint uint"
    _number = 47


@dataclass(frozen=True)
class Counts(Message):
    capacity: int = 0
    free: int = 0
    locked: int = 0
    sold: int = 0
    blocked: int = 0

    _kinds = "uint uint uint uint uint"


@dataclass(frozen=True)
class Event(Message):
    sequence: int = 0
    decided_at: datetime | None = None
    cursor: str = ""
    type: EventType = EventType.plan_imported
    by: str = ""
    order: EventOrder | None = None
    payment: EventPayment | None = None
    refund: EventRefund | None = None
    plan: EventPlan | None = None
    showing: EventShowing | None = None
    items: Sequence[EventItem] = ()
    ban: Ban | None = None
    queue: EventQueue | None = None
    handover: EventHandover | None = None
    vouchers: EventVouchers | None = None
    season: Season | None = None
    waitlist: WaitlistPlace | None = None
    production: Production | None = None
    price_list: PriceList | None = None
    plan_change: EventPlanChange | None = None
    gate: str = ""
    venue: str = ""
    alert: Alert | None = None

    _kinds = "ulong time string EventType:ushort string EventOrder EventPayment EventRefund EventPlan EventShowing [EventItem] Ban EventQueue EventHandover EventVouchers Season WaitlistPlace Production PriceList EventPlanChange string string Alert"


@dataclass(frozen=True)
class EventCapacity(Message):
    area: str = ""
    capacity: int = 0

    _kinds = "area uint"


@dataclass(frozen=True)
class EventHandover(Message):
    order: EventOrder | None = None
    currency: str = ""
    tickets: Sequence[RefundedTicket] = ()
    payments: Sequence[PaymentPart] = ()

    _kinds = "EventOrder string [RefundedTicket] [PaymentPart]"


@dataclass(frozen=True)
class EventItem(Message):
    showing: str = ""
    plan_id: int = 0
    seats: Sequence[str] = ()
    area: str | None = None
    quantity: int = 0
    prices: Sequence[Decimal] = ()
    shares: Sequence[Decimal] = ()
    types: Sequence[str] = ()
    fees: Sequence[Decimal] = ()

    _kinds = "string uint [seat] area? uint [amount] [amount] [string] [amount]"


@dataclass(frozen=True)
class EventMove(Message):
    old_id: str = ""
    new_id: str = ""
    order: UUID = NO_ID

    _kinds = "string string uuid"


@dataclass(frozen=True)
class EventOrder(Message):
    order: UUID = NO_ID
    state: OrderState = OrderState.locked
    version: int = 0
    buyer: str = ""
    items: Sequence[EventItem] = ()
    total: Decimal = Decimal(0)
    currency: str = ""
    expires_at: datetime | None = None
    added_adjustments: Sequence[Adjustment] = ()
    removed_items: Sequence[EventItem] = ()
    added_items: Sequence[EventItem] = ()
    reference: str = ""
    voucher: int | None = None
    season: str = ""
    from_order: UUID = NO_ID
    credit: Decimal | None = None
    extends: UUID = NO_ID

    _kinds = "uuid OrderState:ubyte uint string [EventItem] amount string time [Adjustment] [EventItem] [EventItem] string uint? string uuid amount? uuid"


@dataclass(frozen=True)
class EventPage(Message):
    events: Sequence[Event] = ()
    next: str = ""
    behind: int = 0

    _kinds = "[Event] string ulong"
    _number = 17


@dataclass(frozen=True)
class EventPayment(Message):
    payment: str = ""
    order: UUID = NO_ID
    amount: Decimal = Decimal(0)
    currency: str = ""
    accepted: bool = False
    provider: str = ""
    method: str = ""
    till: str = ""
    reported_amount: str = ""

    _kinds = "string uuid amount string bool string string string string"


@dataclass(frozen=True)
class EventPlan(Message):
    name: str = ""
    plan_id: int = 0
    seat_count: int = 0

    _kinds = "string uint uint"


@dataclass(frozen=True)
class EventPlanChange(Message):
    old_plan_id: int = 0
    seat_runs: Sequence[EventRun] = ()
    area_runs: Sequence[EventRun] = ()
    moves: Sequence[EventMove] = ()

    _kinds = "uint [EventRun] [EventRun] [EventMove]"


@dataclass(frozen=True)
class EventQueue(Message):
    buyer: str = ""
    showing: str = ""
    venue: str = ""
    group: str = ""
    expires_at: datetime | None = None

    _kinds = "string string string string time"


@dataclass(frozen=True)
class EventRefund(Message):
    refund: UUID = NO_ID
    payment: str = ""
    order: UUID = NO_ID
    amount: Decimal = Decimal(0)
    currency: str = ""
    reason: RefundReason = RefundReason.requested
    tickets: Sequence[RefundedTicket] = ()
    kept: Decimal = Decimal(0)
    asked: bool = False
    reported_amount: str = ""
    further: Sequence[FurtherRefund] = ()

    _kinds = "uuid string uuid amount string RefundReason:ubyte [RefundedTicket] amount bool string [FurtherRefund]"


@dataclass(frozen=True)
class EventRun(Message):
    old_index: int = 0
    new_index: int = 0
    count: int = 0

    _kinds = "uint uint uint"


@dataclass(frozen=True)
class EventShowing(Message):
    name: str = ""
    plan_id: int = 0
    title: str = ""
    venue: str = ""
    hall: str = ""
    group: str = ""
    zone: str = ""
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    currency: str = ""
    prices: Sequence[Decimal] = ()
    policy: Mapping[str, str] = field(default_factory=dict)
    paused: bool = False
    stages: Sequence[datetime | None] = ()
    details: Mapping[str, str] = field(default_factory=dict)
    changed: Sequence[str] = ()
    seat_prices: Sequence[SeatPrice] = ()
    capacities: Sequence[EventCapacity] = ()
    types: Sequence[TypePrice] = ()
    staff_types: Sequence[str] = ()
    ticket_fees: Sequence[Adjustment] = ()
    order_fees: Sequence[Adjustment] = ()
    production: str = ""

    _kinds = "string uint string string string string string time time time time string [amount] {Setting} bool [time] {Setting} [string] [SeatPrice] [EventCapacity] [TypePrice] [string] [Adjustment] [Adjustment] string"


@dataclass(frozen=True)
class EventVouchers(Message):
    first: Voucher | None = None
    count: int = 0

    _kinds = "Voucher uint"


@dataclass(frozen=True)
class Filing(Message):
    filed_at: datetime | None = None
    archive: int = 0
    payments: Sequence[Payment] = ()

    _kinds = "time ulong [Payment]"


@dataclass(frozen=True)
class FilingPage(Message):
    filings: Sequence[Filing] = ()
    next: str = ""

    _kinds = "[Filing] string"
    _number = 32


@dataclass(frozen=True)
class FurtherRefund(Message):
    refund: UUID = NO_ID
    payment: str = ""
    amount: Decimal = Decimal(0)

    _kinds = "uuid string amount"


@dataclass(frozen=True)
class GateCount(Message):
    gate: str = ""
    entries: int = 0
    exits: int = 0

    _kinds = "string uint uint"


@dataclass(frozen=True)
class GaugeValue(Message):
    name: str = ""
    value: float = 0.0

    _kinds = "string double"


@dataclass(frozen=True)
class Hall(Message):
    venue: str = ""
    hall: str = ""
    plan: str = ""
    zone: str = ""
    currency: str = ""
    last_starts_at: datetime | None = None
    room: str = ""

    _kinds = "string string string string string time string"


@dataclass(frozen=True)
class HallPage(Message):
    halls: Sequence[Hall] = ()
    next: str = ""

    _kinds = "[Hall] string"
    _number = 55


@dataclass(frozen=True)
class HeldSeats(Message):
    showing: str = ""
    plan_id: int = 0
    seats: Sequence[str] = ()

    _kinds = "string uint [seat]"


@dataclass(frozen=True)
class HistoryEntry(Message):
    kind: HistoryKind = HistoryKind.made
    at: datetime | None = None
    amount: Decimal | None = None
    currency: str = ""
    reported_amount: str = ""
    payment: str = ""
    provider: str = ""
    method: str = ""
    till: str = ""
    by: str = ""
    refund: UUID = NO_ID
    reason: RefundReason | None = None
    refund_state: RefundState | None = None
    settled_at: datetime | None = None
    kept: Decimal | None = None
    to_payer: bool | None = None
    tickets: Sequence[HistoryTicket] = ()
    new_tickets: Sequence[HistoryTicket] = ()
    other_order: UUID = NO_ID
    by_transfer: bool | None = None
    to: str = ""
    gate: str = ""
    undone: bool | None = None
    end_reason: EndReason | None = None
    showing: str = ""

    _kinds = "HistoryKind:ubyte time amount? string string string string string string string uuid RefundReason:ubyte? RefundState:ubyte? time amount? bool? [HistoryTicket] [HistoryTicket] uuid bool? string string bool? EndReason:ubyte? string"


@dataclass(frozen=True)
class HistoryTicket(Message):
    showing: str = ""
    plan_id: int = 0
    seats: Sequence[str] = ()
    area: str | None = None

    _kinds = "string uint [seat] area?"


@dataclass(frozen=True)
class Item(Message):
    showing: str = ""
    seats: Sequence[str] = ()
    area: str = ""
    quantity: int = 0
    best: BestSeats | None = None
    plan_id: int = 0

    _kinds = "string [seat] string uint BestSeats uint"


@dataclass(frozen=True)
class JournalPiece(Message):
    first: int = 0
    last: int = 0
    total_bytes: int = 0
    data: bytes = b""

    _kinds = "ulong ulong ulong bytes"
    _number = 16


@dataclass(frozen=True)
class Latency(Message):
    count: int = 0
    sum_seconds: float = 0.0
    buckets: Sequence[LatencyBucket] = ()

    _kinds = "ulong double [LatencyBucket]"


@dataclass(frozen=True)
class LatencyBucket(Message):
    le_seconds: float = 0.0
    count: int = 0

    _kinds = "double ulong"


@dataclass(frozen=True)
class Metrics(Message):
    read_at: datetime | None = None
    requests_total: int = 0
    requests: Sequence[RequestCount] = ()
    latency: Latency | None = None
    gauges: Sequence[GaugeValue] = ()
    endpoint_port: int = 0

    _kinds = "time ulong [RequestCount] Latency [GaugeValue] uint"
    _number = 33


@dataclass(frozen=True)
class MovedSeats(Message):
    showing: str = ""
    plan_id: int = 0
    seats: Sequence[str] = ()
    from_allocation: str = ""

    _kinds = "string uint [seat] string"


@dataclass(frozen=True)
class Order(Message):
    order: UUID = NO_ID
    state: OrderState = OrderState.locked
    version: int = 0
    buyer: str = ""
    items: Sequence[OrderItem] = ()
    total: Decimal = Decimal(0)
    currency: str = ""
    created_at: datetime | None = None
    expires_at: datetime | None = None
    adjustments: Sequence[Adjustment] = ()
    payment: str = ""
    paid: Decimal = Decimal(0)
    refunded: Decimal = Decimal(0)
    refunded_items: Sequence[OrderItem] = ()
    split: bool = False
    check_in_opens_at: datetime | None = None
    check_in_closes_at: datetime | None = None
    checked_in_at: datetime | None = None
    ended_at: datetime | None = None
    to_pay: Decimal = Decimal(0)
    counter: bool = False
    reference: str = ""
    voucher: str = ""
    season: str = ""
    fees: Decimal = Decimal(0)
    from_order: UUID = NO_ID
    credit: Decimal = Decimal(0)
    passed_on: Decimal = Decimal(0)
    payments: Sequence[PaymentPart] = ()
    given_back_items: Sequence[OrderItem] = ()
    offer: bool = False
    extends: UUID = NO_ID
    refund_due: Decimal | None = None
    paid_back: Decimal | None = None
    end_reason: EndReason | None = None
    archived: bool | None = None

    _kinds = "uuid OrderState:ubyte uint string [OrderItem] amount string time time [Adjustment] string amount amount [OrderItem] bool time time time time amount bool string string string amount uuid amount amount [PaymentPart] [OrderItem] bool uuid amount? amount? EndReason:ubyte? bool?"
    _number = 9


@dataclass(frozen=True)
class OrderHistory(Message):
    order: Order | None = None
    history: Sequence[HistoryEntry] = ()
    history_cut: bool = False

    _kinds = "Order [HistoryEntry] bool"
    _number = 53


@dataclass(frozen=True)
class OrderItem(Message):
    showing: str = ""
    plan_id: int = 0
    seats: Sequence[str] = ()
    area: str = ""
    quantity: int = 0
    prices: Sequence[Decimal] = ()
    shares: Sequence[Decimal] = ()
    refunded: Sequence[Decimal] = ()
    types: Sequence[str] = ()
    fees: Sequence[Decimal] = ()
    passed_on: Sequence[Decimal] = ()

    _kinds = "string uint [seat] string uint [amount] [amount] [amount] [string] [amount] [amount]"


@dataclass(frozen=True)
class OrderPage(Message):
    orders: Sequence[Order] = ()
    next: str = ""

    _kinds = "[Order] string"
    _number = 10


@dataclass(frozen=True)
class Payment(Message):
    payment: str = ""
    order: UUID = NO_ID
    amount: Decimal = Decimal(0)
    currency: str = ""
    received_at: datetime | None = None
    accepted: bool = False
    refunds: Sequence[Refund] = ()
    provider: str = ""
    method: str = ""
    till: str = ""
    by: str = ""
    reported_amount: str = ""
    venue: str = ""

    _kinds = (
        "string uuid amount string time bool [Refund] string string string string string string"
    )
    _number = 13


@dataclass(frozen=True)
class PaymentPage(Message):
    payments: Sequence[Payment] = ()
    next: str = ""

    _kinds = "[Payment] string"
    _number = 23


@dataclass(frozen=True)
class PaymentPart(Message):
    payment: str = ""
    amount: Decimal = Decimal(0)

    _kinds = "string amount"


@dataclass(frozen=True)
class Plan(Message):
    name: str = ""
    plan_id: int = 0
    seat_count: int = 0
    categories: Sequence[str] = ()
    areas: Sequence[Area] = ()
    focus: Point | None = None
    seats: Sequence[Seat] = ()

    _kinds = "string uint uint [string] [Area] Point [Seat]"
    _number = 5


@dataclass(frozen=True)
class PlanMatch(Message):
    plan: str = ""
    matched: int = 0
    removed: int = 0
    added: int = 0

    _kinds = "string uint uint uint"


@dataclass(frozen=True)
class PlanPage(Message):
    plans: Sequence[Plan] = ()
    next: str = ""

    _kinds = "[Plan] string"
    _number = 54


@dataclass(frozen=True)
class Point(Message):
    x: float = 0.0
    y: float = 0.0

    _kinds = "float float"


@dataclass(frozen=True)
class Price(Message):
    category: str = ""
    amount: Decimal = Decimal(0)

    _kinds = "string amount"


@dataclass(frozen=True)
class PriceList(Message):
    name: str = ""
    venue: str = ""
    currency: str = ""
    prices: Mapping[str, Decimal] = field(default_factory=dict)
    types: Sequence[TypePrice] = ()
    staff_types: Sequence[str] = ()
    ticket_fees: Sequence[Adjustment] = ()
    order_fees: Sequence[Adjustment] = ()

    _kinds = "string string string {Price} [TypePrice] [string] [Adjustment] [Adjustment]"
    _number = 44


@dataclass(frozen=True)
class PriceListPage(Message):
    price_lists: Sequence[PriceList] = ()
    next: str = ""

    _kinds = "[PriceList] string"
    _number = 45


@dataclass(frozen=True)
class Production(Message):
    production: str = ""
    state: ProductionState = ProductionState.coming
    title: str = ""
    length: timedelta = timedelta(0)
    details: Mapping[str, str] = field(default_factory=dict)
    from_at: datetime | None = None
    until_at: datetime | None = None

    _kinds = "string ProductionState:ubyte string duration {Setting} time time"
    _number = 42


@dataclass(frozen=True)
class ProductionPage(Message):
    productions: Sequence[Production] = ()
    next: str = ""

    _kinds = "[Production] string"
    _number = 43


@dataclass(frozen=True)
class Queue(Message):
    showing: str = ""
    group: str = ""
    admit_per_second: int = 0
    drawn: bool = False
    waiting: int = 0
    admitted: int = 0
    joined: int = 0
    showing_state: ShowingState = ShowingState.upcoming

    _kinds = "string string uint bool ulong ulong ulong ShowingState:ubyte"
    _number = 25


@dataclass(frozen=True)
class QueuePlace(Message):
    showing: str = ""
    buyer: str = ""
    state: QueueState = QueueState.waiting
    drawn: bool = False
    ahead: int = 0
    estimated_wait: timedelta = timedelta(0)
    opens_at: datetime | None = None
    expires_at: datetime | None = None
    showing_state: ShowingState = ShowingState.upcoming

    _kinds = "string string QueueState:ubyte bool ulong duration time time ShowingState:ubyte"
    _number = 24


@dataclass(frozen=True)
class Refund(Message):
    refund: UUID = NO_ID
    payment: str = ""
    order: UUID = NO_ID
    amount: Decimal = Decimal(0)
    currency: str = ""
    reason: RefundReason = RefundReason.requested
    created_at: datetime | None = None
    settled_at: datetime | None = None
    by: str = ""
    showing: str = ""
    tickets: Sequence[RefundedTicket] = ()
    kept: Decimal = Decimal(0)
    settled_by: str = ""
    reported_amount: str = ""
    further: Sequence[FurtherRefund] = ()
    venue: str = ""
    buyer: str = ""
    for_showing: str = ""

    _kinds = "uuid string uuid amount string RefundReason:ubyte time time string string [RefundedTicket] amount string string [FurtherRefund] string string string"
    _number = 11


@dataclass(frozen=True)
class RefundPage(Message):
    refunds: Sequence[Refund] = ()
    next: str = ""

    _kinds = "[Refund] string"
    _number = 12


@dataclass(frozen=True)
class RefundedTicket(Message):
    showing: str = ""
    plan_id: int = 0
    seats: Sequence[str] = ()
    area: str | None = None
    price: Decimal = Decimal(0)
    share: Decimal = Decimal(0)
    amount: Decimal = Decimal(0)
    taken: bool = False
    used: bool = False
    type: str = ""
    passed_on: Decimal = Decimal(0)

    _kinds = "string uint [seat] area? amount amount amount bool bool string amount"


@dataclass(frozen=True)
class Refusal(Message):
    message: str = ""
    showing: str = ""
    plan_id: int = 0
    seats: Sequence[str] = ()
    area: str = ""
    limit: str = ""
    allowed: int = 0
    retry_after: timedelta = timedelta(0)
    refund: Refund | None = None
    scanned_at: datetime | None = None
    leader: str = ""
    shard: str = ""
    shard_count: int = 0
    available: int = 0
    held: int = 0
    version: int = 0
    orders: Sequence[str] = ()
    cause: RefusalCause | None = None

    _kinds = "string string uint [seat] string string ulong duration Refund time string string uint uint uint uint [string] RefusalCause:ubyte?"
    _number = 1


@dataclass(frozen=True)
class RequestCount(Message):
    operation: str = ""
    status: str = ""
    count: int = 0

    _kinds = "string string ulong"


@dataclass(frozen=True)
class RoomDate(Message):
    date: str = ""
    title: str = ""
    zone: str = ""
    plan: str = ""

    _kinds = "string string string string"


@dataclass(frozen=True)
class RoomDates(Message):
    venue: str = ""
    room: str = ""
    dates: Sequence[RoomDate] = ()

    _kinds = "string string [RoomDate]"


@dataclass(frozen=True)
class RoomDatesPage(Message):
    rooms: Sequence[RoomDates] = ()
    next: str = ""

    _kinds = "[RoomDates] string"
    _number = 34


@dataclass(frozen=True)
class RoomDay(Message):
    room: str = ""
    date: str = ""
    zone: str = ""
    slots: Sequence[Slot] = ()

    _kinds = "string string string [Slot]"
    _number = 28


@dataclass(frozen=True)
class Season(Message):
    name: str = ""
    venue: str = ""
    plan_id: int = 0
    showings: Sequence[str] = ()
    currency: str = ""
    prices: Mapping[str, Decimal] = field(default_factory=dict)
    opens_at: datetime | None = None

    _kinds = "string string uint [string] string {Price} time"
    _number = 38


@dataclass(frozen=True)
class SeasonPage(Message):
    seasons: Sequence[Season] = ()
    next: str = ""

    _kinds = "[Season] string"
    _number = 39


@dataclass(frozen=True)
class Seat(Message):
    id: str = ""
    section: str = ""
    row: str = ""
    number: str = ""
    category: str = ""
    kind: SeatKind = SeatKind.standard
    x: float = 0.0
    y: float = 0.0
    joins_next: bool = False

    _kinds = "string string string string string SeatKind:ubyte float float bool"


@dataclass(frozen=True)
class SeatMap(Message):
    showing: str = ""
    plan_id: int = 0
    version: int = 0
    seat_count: int = 0
    states: Mapping[str, SeatState] = field(default_factory=dict)
    counts: Counts | None = None
    areas: Sequence[AreaCounts] = ()

    _kinds = "string uint ulong uint states Counts [AreaCounts]"
    _number = 8


@dataclass(frozen=True)
class SeatMapUpdate(Message):
    map: SeatMap | None = None
    epoch: int = 0
    whole: bool = False
    changed_seats: Sequence[str] = ()
    changed_states: Sequence[SeatState] = ()

    _kinds = "SeatMap ulong bool [seat] [SeatState:ubyte]"
    _number = 18


@dataclass(frozen=True)
class SeatMove(Message):
    old_id: str = ""
    new_id: str = ""

    _kinds = "string string"


@dataclass(frozen=True)
class SeatPrice(Message):
    seats: Sequence[str] = ()
    amount: Decimal | None = None

    _kinds = "[seat] amount?"


@dataclass(frozen=True)
class SeatPrices(Message):
    showing: str = ""
    plan_id: int = 0
    currency: str = ""
    prices: Sequence[SeatPrice] = ()
    next_seat: int = 0

    _kinds = "string uint string [SeatPrice] uint"
    _number = 19


@dataclass(frozen=True)
class ServerStatus(Message):
    role: ServerRole = ServerRole.single
    sequence: int = 0
    server_version: str = ""
    store: UUID = NO_ID
    now_at: datetime | None = None
    clock_skew: timedelta = timedelta(0)
    started_at: datetime | None = None
    showings: int = 0
    orders: int = 0
    refunds_due: int = 0
    snapshot_sequence: int = 0
    resident_bytes: int = 0
    shard: str = ""
    leader: str = ""
    plan_seats: int = 0
    promised_bytes: int = 0
    memory_limit_bytes: int = 0

    _kinds = "ServerRole:ubyte ulong string uuid time duration time ulong ulong ulong ulong ulong string string uint ulong ulong"
    _number = 3


@dataclass(frozen=True)
class Setting(Message):
    key: str = ""
    value: str = ""

    _kinds = "string string"


@dataclass(frozen=True)
class Shard(Message):
    name: str = ""
    store: UUID = NO_ID
    leader: str = ""
    addresses: Sequence[str] = ()

    _kinds = "string uuid string [string]"


@dataclass(frozen=True)
class ShardMap(Message):
    shards: Sequence[Shard] = ()
    venues: Sequence[VenuePlace] = ()

    _kinds = "[Shard] [VenuePlace]"
    _number = 31


@dataclass(frozen=True)
class Showing(Message):
    name: str = ""
    state: ShowingState = ShowingState.upcoming
    plan: str = ""
    plan_id: int = 0
    title: str = ""
    venue: str = ""
    hall: str = ""
    group: str = ""
    zone: str = ""
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    currency: str = ""
    prices: Mapping[str, Decimal] = field(default_factory=dict)
    policy: Mapping[str, str] = field(default_factory=dict)
    counts: Counts | None = None
    paused: bool = False
    stages: Mapping[str, datetime | None] = field(default_factory=dict)
    details: Mapping[str, str] = field(default_factory=dict)
    priced_seats: int = 0
    cancelled_at: datetime | None = None
    wound_up_at: datetime | None = None
    archived_at: datetime | None = None
    archive: int = 0
    warnings: Sequence[str] = ()
    types: Sequence[TypePrice] = ()
    staff_types: Sequence[str] = ()
    ticket_fees: Sequence[Adjustment] = ()
    order_fees: Sequence[Adjustment] = ()
    production: str = ""
    plan_match: PlanMatch | None = None

    _kinds = "string ShowingState:ubyte string uint string string string string string time time time time string {Price} {Setting} Counts bool {Stage} {Setting} uint time time time ulong [string] [TypePrice] [string] [Adjustment] [Adjustment] string PlanMatch"
    _number = 6


@dataclass(frozen=True)
class ShowingChange(Message):
    add: AddShowing | None = None
    update: UpdateShowing | None = None
    cancel: CancelShowing | None = None
    reopen: ReopenShowing | None = None
    block: ShowingSeats | None = None
    when_free: bool = False
    unblock: ShowingSeats | None = None

    _kinds = "AddShowing UpdateShowing CancelShowing ReopenShowing ShowingSeats bool ShowingSeats"


@dataclass(frozen=True)
class ShowingCounts(Message):
    showing: str = ""
    counts: Counts | None = None

    _kinds = "string Counts"


@dataclass(frozen=True)
class ShowingPage(Message):
    showings: Sequence[Showing] = ()
    next: str = ""

    _kinds = "[Showing] string"
    _number = 7


@dataclass(frozen=True)
class ShowingSeats(Message):
    showing: str = ""
    seats: Sequence[str] = ()
    area: str = ""
    quantity: int = 0
    plan_id: int = 0

    _kinds = "string [seat] string uint uint"


@dataclass(frozen=True)
class Slot(Message):
    showing: str = ""
    state: ShowingState = ShowingState.upcoming
    plan_id: int = 0
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    states: Mapping[str, SeatState] = field(default_factory=dict)
    counts: Counts | None = None

    _kinds = "string ShowingState:ubyte uint time time states Counts"


@dataclass(frozen=True)
class Snapshot(Message):
    sequence: int = 0
    bytes: int = 0

    _kinds = "ulong ulong"
    _number = 4


@dataclass(frozen=True)
class SnapshotPiece(Message):
    total_bytes: int = 0
    data: bytes = b""

    _kinds = "ulong bytes"
    _number = 15


@dataclass(frozen=True)
class Stage(Message):
    category: str = ""
    opens_at: datetime | None = None

    _kinds = "string time"


@dataclass(frozen=True)
class Ticket(Message):
    code: str = ""
    showing: str = ""
    plan_id: int = 0
    seats: Sequence[str] = ()
    area: str = ""
    price: Decimal = Decimal(0)
    scanned_at: datetime | None = None
    share: Decimal = Decimal(0)
    type: str = ""

    _kinds = "string string uint [seat] string amount time amount string"


@dataclass(frozen=True)
class Tickets(Message):
    order: UUID = NO_ID
    currency: str = ""
    tickets: Sequence[Ticket] = ()

    _kinds = "uuid string [Ticket]"
    _number = 29


@dataclass(frozen=True)
class TypeCount(Message):
    type: str = ""
    count: int = 0

    _kinds = "string uint"


@dataclass(frozen=True)
class TypePrice(Message):
    type: str = ""
    category: str = ""
    amount: Decimal | None = None

    _kinds = "string string amount?"


@dataclass(frozen=True)
class VenuePlace(Message):
    venue: str = ""
    shard: str = ""

    _kinds = "string string"


@dataclass(frozen=True)
class Voucher(Message):
    code: str = ""
    number: int = 0
    venue: str = ""
    showings: Sequence[str] = ()
    off_share: int = 0
    off_amount: Decimal = Decimal(0)
    currency: str = ""
    allocation: str = ""
    presale: bool = False
    uses: int = 0
    uses_per_buyer: int = 0
    from_at: datetime | None = None
    until_at: datetime | None = None
    used: int = 0
    revoked: bool = False
    created_at: datetime | None = None

    _kinds = "string uint string [string] uint amount string string bool uint uint time time uint bool time"
    _number = 35


@dataclass(frozen=True)
class VoucherBatch(Message):
    batch: UUID = NO_ID
    codes: Sequence[str] = ()

    _kinds = "uuid [string]"
    _number = 36


@dataclass(frozen=True)
class VoucherPage(Message):
    vouchers: Sequence[Voucher] = ()
    next: str = ""

    _kinds = "[Voucher] string"
    _number = 37


@dataclass(frozen=True)
class Waitlist(Message):
    showing: str = ""
    waiting: int = 0
    offered: int = 0
    lapsed: int = 0
    bought: int = 0
    entries: Sequence[WaitlistPlace] = ()
    next: str = ""

    _kinds = "string ulong ulong ulong ulong [WaitlistPlace] string"
    _number = 41


@dataclass(frozen=True)
class WaitlistCounts(Message):
    showing: str = ""
    waiting: int = 0
    offered: int = 0
    lapsed: int = 0
    bought: int = 0

    _kinds = "string ulong ulong ulong ulong"


@dataclass(frozen=True)
class WaitlistPage(Message):
    waitlists: Sequence[WaitlistCounts] = ()
    next: str = ""

    _kinds = "[WaitlistCounts] string"
    _number = 56


@dataclass(frozen=True)
class WaitlistPlace(Message):
    showing: str = ""
    buyer: str = ""
    state: WaitlistState = WaitlistState.waiting
    quantity: int = 0
    category: str = ""
    area: str = ""
    ahead: int = 0
    joined_at: datetime | None = None
    order: UUID = NO_ID
    expires_at: datetime | None = None

    _kinds = "string string WaitlistState:ubyte uint string string ulong time uuid time"
    _number = 40


@dataclass(frozen=True)
class Welcome(Message):
    protocol_version: int = 0
    server_version: str = ""
    store: UUID = NO_ID
    role: Role = Role.read
    max_frame_bytes: int = 0
    shard: str = ""
    routes: bool = False
    venues: Sequence[str] = ()

    _kinds = "uint string uuid Role:ubyte uint string bool [string]"
    _number = 2


@dataclass(frozen=True)
class AddBan(Request[Ban]):
    buyer: str = ""
    device: str = ""
    until_at: datetime | None = None
    reason: str = ""

    _kinds = "string string time string"
    _number = 41
    _role = Role.admin
    _changes = True
    _answer = Ban


@dataclass(frozen=True)
class AddSeason(Request[Season]):
    season: str = ""
    showings: Sequence[str] = ()
    prices: Mapping[str, Decimal | str] = field(default_factory=dict)
    opens_at: datetime | None = None

    _kinds = "string [string] {Price} time"
    _number = 65
    _role = Role.admin
    _changes = True
    _answer = Season


@dataclass(frozen=True)
class AddShowing(Request[Showing]):
    name: str = ""
    plan: str = ""
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    zone: str = ""
    title: str = ""
    venue: str = ""
    hall: str = ""
    group: str = ""
    prices: Mapping[str, Decimal | str] = field(default_factory=dict)
    currency: str = ""
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    preset: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)
    stages: Mapping[str, datetime | None] = field(default_factory=dict)
    details: Mapping[str, str] = field(default_factory=dict)
    strict: bool = False
    types: Sequence[TypePrice] = ()
    staff_types: Sequence[str] = ()
    ticket_fees: Sequence[Adjustment] = ()
    order_fees: Sequence[Adjustment] = ()
    production: str = ""
    price_list: str = ""

    _kinds = "string string time time string string string string string {Price} string time time string {Setting} {Stage} {Setting} bool [TypePrice] [string] [Adjustment] [Adjustment] string string"
    _number = 6
    _role = Role.admin
    _changes = True
    _answer = Showing


@dataclass(frozen=True)
class AddVoucher(Request[Voucher]):
    code: str = ""
    venue: str = ""
    showings: Sequence[str] = ()
    off_share: int = 0
    off_amount: Decimal | str = Decimal(0)
    currency: str = ""
    allocation: str = ""
    presale: bool = False
    uses: int = 0
    uses_per_buyer: int = 0
    from_at: datetime | None = None
    until_at: datetime | None = None

    _kinds = "string string [string] uint amount string string bool uint uint time time"
    _number = 58
    _role = Role.admin
    _changes = True
    _answer = Voucher


@dataclass(frozen=True)
class ArchiveShowing(Request[Showing]):
    showing: str = ""

    _kinds = "string"
    _number = 34
    _role = Role.admin
    _changes = True
    _answer = Showing


@dataclass(frozen=True)
class BeginAttempt(Request[Attempt]):
    order: UUID | str = NO_ID
    buyer: str = ""
    attempt: UUID | str = NO_ID
    provider: str = ""
    way: str = ""

    _kinds = "uuid string uuid string string"
    _number = 90
    _role = Role.sales
    _changes = True
    _answer = Attempt


@dataclass(frozen=True)
class BeginBackup(Request[BackupContents]):
    _kinds = ""
    _number = 23
    _role = Role.admin
    _changes = False
    _answer = BackupContents


@dataclass(frozen=True)
class BlockSeats(Request[BlockedShowings]):
    items: Sequence[ShowingSeats] = ()
    allocation: str = ""
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    then_public: bool | None = None
    when_free: bool = False

    _kinds = "[ShowingSeats] string time time bool? bool"
    _number = 30
    _role = Role.admin
    _changes = True
    _answer = BlockedShowings


@dataclass(frozen=True)
class Book(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    items: Sequence[Item] = ()
    adjustments: Sequence[Adjustment] = ()
    payment: str = ""
    amount: Decimal | str = Decimal(0)
    currency: str = ""
    allocation: str = ""
    device: str = ""
    identity: str = ""
    address: str = ""
    free_only: bool = False
    counter: bool = False
    provider: str = ""
    method: str = ""
    till: str = ""
    reported_amount: str = ""
    types: Sequence[TypeCount] = ()
    voucher: str = ""
    reference: str = ""
    season: str = ""
    staff: bool = False

    _kinds = "uuid string [Item] [Adjustment] string amount string string string string string bool bool string string string string [TypeCount] string string string bool"
    _number = 11
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class BookSeries(Request[OrderPage]):
    bookings: Sequence[Book] = ()

    _kinds = "[Book]"
    _number = 89
    _role = Role.sales
    _changes = True
    _answer = OrderPage


@dataclass(frozen=True)
class Cancel(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    items: Sequence[Item] = ()
    change: UUID | str = NO_ID

    _kinds = "uuid string [Item] uuid"
    _number = 15
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class CancelShowing(Request[Showing]):
    showing: str = ""

    _kinds = "string"
    _number = 33
    _role = Role.admin
    _changes = True
    _answer = Showing


@dataclass(frozen=True)
class CheckChanges(Request[ChangeOutcomes]):
    venue: str = ""
    changes: Sequence[ShowingChange] = ()

    _kinds = "string [ShowingChange]"
    _number = 81
    _role = Role.admin
    _changes = False
    _answer = ChangeOutcomes


@dataclass(frozen=True)
class CheckIn(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    remote: bool = False
    version: int = 0
    change: UUID | str = NO_ID

    _kinds = "uuid string bool uint uuid"
    _number = 44
    _role = Role.door
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class Checkout(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    adjustments: Sequence[Adjustment] = ()

    _kinds = "uuid string [Adjustment]"
    _number = 13
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class ClearAlert(Request[Alert]):
    alert: UUID | str = NO_ID

    _kinds = "uuid"
    _number = 97
    _role = Role.sales
    _changes = True
    _answer = Alert


@dataclass(frozen=True)
class CommitChanges(Request[ChangeSet]):
    set: UUID | str = NO_ID
    venue: str = ""

    _kinds = "uuid string"
    _number = 83
    _role = Role.admin
    _changes = True
    _answer = ChangeSet


@dataclass(frozen=True)
class DeclinePayment(Request[Order]):
    order: UUID | str = NO_ID
    payment: str = ""
    provider: str = ""
    method: str = ""

    _kinds = "uuid string string string"
    _number = 99
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class DropChanges(Request[ChangeSet]):
    set: UUID | str = NO_ID
    venue: str = ""

    _kinds = "uuid string"
    _number = 84
    _role = Role.admin
    _changes = True
    _answer = ChangeSet


@dataclass(frozen=True)
class EndAttempt(Request[Attempt]):
    attempt: UUID | str = NO_ID
    payment: str = ""
    if_unstarted: bool = False

    _kinds = "uuid string bool"
    _number = 92
    _role = Role.sales
    _changes = True
    _answer = Attempt


@dataclass(frozen=True)
class Exchange(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    new_order: UUID | str = NO_ID
    items: Sequence[Item] = ()
    give: Sequence[Item] = ()
    types: Sequence[TypeCount] = ()
    allocation: str = ""
    staff: bool = False

    _kinds = "uuid string uuid [Item] [Item] [TypeCount] string bool"
    _number = 63
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class Extend(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    to_at: datetime | None = None
    change: UUID | str = NO_ID

    _kinds = "uuid string time uuid"
    _number = 88
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class GenerateVouchers(Request[VoucherBatch]):
    batch: UUID | str = NO_ID
    count: int = 0
    prefix: str = ""
    venue: str = ""
    showings: Sequence[str] = ()
    off_share: int = 0
    off_amount: Decimal | str = Decimal(0)
    currency: str = ""
    allocation: str = ""
    presale: bool = False
    uses: int = 0
    uses_per_buyer: int = 0
    from_at: datetime | None = None
    until_at: datetime | None = None

    _kinds = "uuid uint string string [string] uint amount string string bool uint uint time time"
    _number = 59
    _role = Role.admin
    _changes = True
    _answer = VoucherBatch


@dataclass(frozen=True)
class GetAttempt(Request[Attempt]):
    attempt: UUID | str = NO_ID

    _kinds = "uuid"
    _number = 93
    _role = Role.sales
    _changes = False
    _answer = Attempt


@dataclass(frozen=True)
class GetAttendance(Request[Attendance]):
    showing: str = ""

    _kinds = "string"
    _number = 87
    _role = Role.read
    _changes = False
    _answer = Attendance


@dataclass(frozen=True)
class GetChangeSet(Request[ChangeSet]):
    set: UUID | str = NO_ID
    venue: str = ""

    _kinds = "uuid string"
    _number = 85
    _role = Role.admin
    _changes = False
    _answer = ChangeSet


@dataclass(frozen=True)
class GetHistory(Request[OrderHistory]):
    order: UUID | str = NO_ID

    _kinds = "uuid"
    _number = 98
    _role = Role.read
    _changes = False
    _answer = OrderHistory


@dataclass(frozen=True)
class GetMetrics(Request[Metrics]):
    _kinds = ""
    _number = 56
    _role = Role.read
    _changes = False
    _answer = Metrics


@dataclass(frozen=True)
class GetOrder(Request[Order]):
    order: UUID | str = NO_ID

    _kinds = "uuid"
    _number = 16
    _role = Role.read
    _changes = False
    _answer = Order


@dataclass(frozen=True)
class GetPayment(Request[Payment]):
    payment: str = ""

    _kinds = "string"
    _number = 22
    _role = Role.read
    _changes = False
    _answer = Payment


@dataclass(frozen=True)
class GetPlan(Request[Plan]):
    name: str = ""
    plan_id: int = 0
    first_seat: int = 0

    _kinds = "string uint uint"
    _number = 5
    _role = Role.read
    _changes = False
    _answer = Plan


@dataclass(frozen=True)
class GetPriceList(Request[PriceList]):
    name: str = ""
    venue: str = ""

    _kinds = "string string"
    _number = 79
    _role = Role.read
    _changes = False
    _answer = PriceList


@dataclass(frozen=True)
class GetProduction(Request[Production]):
    production: str = ""

    _kinds = "string"
    _number = 75
    _role = Role.read
    _changes = False
    _answer = Production


@dataclass(frozen=True)
class GetQueue(Request[Queue]):
    showing: str = ""

    _kinds = "string"
    _number = 40
    _role = Role.read
    _changes = False
    _answer = Queue


@dataclass(frozen=True)
class GetQueuePlace(Request[QueuePlace]):
    showing: str = ""
    buyer: str = ""

    _kinds = "string string"
    _number = 39
    _role = Role.read
    _changes = False
    _answer = QueuePlace


@dataclass(frozen=True)
class GetRoomDay(Request[RoomDay]):
    room: str = ""
    date: str = ""

    _kinds = "string string"
    _number = 47
    _role = Role.read
    _changes = False
    _answer = RoomDay


@dataclass(frozen=True)
class GetSeason(Request[Season]):
    season: str = ""

    _kinds = "string"
    _number = 66
    _role = Role.read
    _changes = False
    _answer = Season


@dataclass(frozen=True)
class GetSeatMap(Request[SeatMap]):
    showing: str = ""
    known_version: int = 0
    allocation: str = ""

    _kinds = "string ulong string"
    _number = 9
    _role = Role.read
    _changes = False
    _answer = SeatMap


@dataclass(frozen=True)
class GetSeatPrices(Request[SeatPrices]):
    showing: str = ""
    first_seat: int = 0

    _kinds = "string uint"
    _number = 29
    _role = Role.read
    _changes = False
    _answer = SeatPrices


@dataclass(frozen=True)
class GetShardMap(Request[ShardMap]):
    _kinds = ""
    _number = 51
    _role = Role.read
    _changes = False
    _answer = ShardMap


@dataclass(frozen=True)
class GetShowing(Request[Showing]):
    showing: str = ""

    _kinds = "string"
    _number = 7
    _role = Role.read
    _changes = False
    _answer = Showing


@dataclass(frozen=True)
class GetStatus(Request[ServerStatus]):
    _kinds = ""
    _number = 2
    _role = Role.read
    _changes = False
    _answer = ServerStatus


@dataclass(frozen=True)
class GetTickets(Request[Tickets]):
    order: UUID | str = NO_ID
    buyer: str = ""

    _kinds = "uuid string"
    _number = 48
    _role = Role.sales
    _changes = False
    _answer = Tickets


@dataclass(frozen=True)
class GetVoucher(Request[Voucher]):
    code: str = ""

    _kinds = "string"
    _number = 60
    _role = Role.admin
    _changes = False
    _answer = Voucher


@dataclass(frozen=True)
class GetWaitlist(Request[Waitlist]):
    showing: str = ""
    after: str = ""
    limit: int = 0

    _kinds = "string string uint"
    _number = 73
    _role = Role.read
    _changes = False
    _answer = Waitlist


@dataclass(frozen=True)
class GetWaitlistPlace(Request[WaitlistPlace]):
    showing: str = ""
    buyer: str = ""

    _kinds = "string string"
    _number = 71
    _role = Role.read
    _changes = False
    _answer = WaitlistPlace


@dataclass(frozen=True)
class GiveBack(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    showing: str = ""
    items: Sequence[Item] = ()
    change: UUID | str = NO_ID

    _kinds = "uuid string string [Item] uuid"
    _number = 68
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class Hello(Request[Welcome]):
    protocol_version: int = 0
    token: str = field(default="", repr=False)
    session: UUID | str = NO_ID
    attempt: int = 0
    route: bool = False
    home: str = ""

    _kinds = "uint string uuid uint bool string"
    _number = 1
    _role = Role.read
    _changes = False
    _answer = Welcome


@dataclass(frozen=True)
class ImportPlan(Request[Plan]):
    name: str = ""
    seats: Sequence[Seat] = ()
    areas: Sequence[Area] = ()
    focus: Point | None = None

    _kinds = "string [Seat] [Area] Point"
    _number = 4
    _role = Role.admin
    _changes = True
    _answer = Plan


@dataclass(frozen=True)
class JoinQueue(Request[QueuePlace]):
    showing: str = ""
    buyer: str = ""

    _kinds = "string string"
    _number = 38
    _role = Role.sales
    _changes = True
    _answer = QueuePlace


@dataclass(frozen=True)
class JoinWaitlist(Request[WaitlistPlace]):
    showing: str = ""
    buyer: str = ""
    quantity: int = 0
    category: str = ""
    area: str = ""
    change: UUID | str = NO_ID

    _kinds = "string string uint string string uuid"
    _number = 70
    _role = Role.sales
    _changes = True
    _answer = WaitlistPlace


@dataclass(frozen=True)
class Leave(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""

    _kinds = "uuid string"
    _number = 46
    _role = Role.door
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class LeaveWaitlist(Request[WaitlistPlace]):
    showing: str = ""
    buyer: str = ""

    _kinds = "string string"
    _number = 72
    _role = Role.sales
    _changes = True
    _answer = WaitlistPlace


@dataclass(frozen=True)
class LiftBan(Request[Ban]):
    buyer: str = ""
    device: str = ""

    _kinds = "string string"
    _number = 42
    _role = Role.admin
    _changes = True
    _answer = Ban


@dataclass(frozen=True)
class ListAlerts(Request[AlertPage]):
    after: str = ""
    limit: int = 0

    _kinds = "string uint"
    _number = 96
    _role = Role.read
    _changes = False
    _answer = AlertPage


@dataclass(frozen=True)
class ListAllocations(Request[Allocations]):
    showing: str = ""

    _kinds = "string"
    _number = 32
    _role = Role.admin
    _changes = False
    _answer = Allocations


@dataclass(frozen=True)
class ListAttempts(Request[AttemptPage]):
    order: UUID | str = NO_ID
    after: str = ""
    limit: int = 0

    _kinds = "uuid string uint"
    _number = 94
    _role = Role.sales
    _changes = False
    _answer = AttemptPage


@dataclass(frozen=True)
class ListBans(Request[BanPage]):
    after: str = ""
    limit: int = 0

    _kinds = "string uint"
    _number = 43
    _role = Role.admin
    _changes = False
    _answer = BanPage


@dataclass(frozen=True)
class ListFilings(Request[FilingPage]):
    from_at: datetime | None = None
    to_at: datetime | None = None
    after: str = ""
    limit: int = 0

    _kinds = "time time string uint"
    _number = 55
    _role = Role.read
    _changes = False
    _answer = FilingPage


@dataclass(frozen=True)
class ListHalls(Request[HallPage]):
    after: str = ""
    limit: int = 0

    _kinds = "string uint"
    _number = 101
    _role = Role.read
    _changes = False
    _answer = HallPage


@dataclass(frozen=True)
class ListOrders(Request[OrderPage]):
    buyer: str = ""
    showing: str = ""
    payment: str = ""
    state: OrderState | None = None
    after: str = ""
    limit: int = 0
    reference: str = ""
    seats: Sequence[str] = ()
    plan_id: int = 0
    in_full: bool = False

    _kinds = "string string string OrderState:ubyte? string uint string [seat] uint bool"
    _number = 17
    _role = Role.read
    _changes = False
    _answer = OrderPage


@dataclass(frozen=True)
class ListPayments(Request[PaymentPage]):
    from_at: datetime | None = None
    to_at: datetime | None = None
    after: str = ""
    limit: int = 0

    _kinds = "time time string uint"
    _number = 36
    _role = Role.read
    _changes = False
    _answer = PaymentPage


@dataclass(frozen=True)
class ListPlans(Request[PlanPage]):
    after: str = ""
    limit: int = 0

    _kinds = "string uint"
    _number = 100
    _role = Role.read
    _changes = False
    _answer = PlanPage


@dataclass(frozen=True)
class ListPriceLists(Request[PriceListPage]):
    venue: str = ""
    after: str = ""
    limit: int = 0

    _kinds = "string string uint"
    _number = 80
    _role = Role.read
    _changes = False
    _answer = PriceListPage


@dataclass(frozen=True)
class ListProductions(Request[ProductionPage]):
    state: ProductionState | None = None
    after: str = ""
    limit: int = 0

    _kinds = "ProductionState:ubyte? string uint"
    _number = 76
    _role = Role.read
    _changes = False
    _answer = ProductionPage


@dataclass(frozen=True)
class ListRefunds(Request[RefundPage]):
    include_settled: bool = False
    after: str = ""
    limit: int = 0
    showing: str = ""
    buyer: str = ""
    order: UUID | str = NO_ID
    payment: str = ""
    venue: str = ""
    for_showing: str = ""
    search: str = ""
    in_full: bool = False

    _kinds = "bool string uint string string uuid string string string string bool"
    _number = 21
    _role = Role.read
    _changes = False
    _answer = RefundPage


@dataclass(frozen=True)
class ListRoomDates(Request[RoomDatesPage]):
    after: str = ""
    limit: int = 0
    venue: str = ""
    from_date: str = ""

    _kinds = "string uint string string"
    _number = 57
    _role = Role.read
    _changes = False
    _answer = RoomDatesPage


@dataclass(frozen=True)
class ListSeasons(Request[SeasonPage]):
    after: str = ""
    limit: int = 0

    _kinds = "string uint"
    _number = 67
    _role = Role.read
    _changes = False
    _answer = SeasonPage


@dataclass(frozen=True)
class ListShowings(Request[ShowingPage]):
    after: str = ""
    limit: int = 0
    venue: str = ""
    title: str = ""
    from_at: datetime | None = None
    to_at: datetime | None = None
    state: ShowingState | None = None
    room: str = ""
    no_slots: bool = False
    production: str = ""

    _kinds = "string uint string string time time ShowingState:ubyte? string bool string"
    _number = 8
    _role = Role.read
    _changes = False
    _answer = ShowingPage


@dataclass(frozen=True)
class ListVouchers(Request[VoucherPage]):
    prefix: str = ""
    after: str = ""
    limit: int = 0

    _kinds = "string string uint"
    _number = 61
    _role = Role.admin
    _changes = False
    _answer = VoucherPage


@dataclass(frozen=True)
class ListWaitlists(Request[WaitlistPage]):
    after: str = ""
    limit: int = 0

    _kinds = "string uint"
    _number = 102
    _role = Role.read
    _changes = False
    _answer = WaitlistPage


@dataclass(frozen=True)
class Lock(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    items: Sequence[Item] = ()
    adjustments: Sequence[Adjustment] = ()
    duration: timedelta = timedelta(0)
    allocation: str = ""
    device: str = ""
    identity: str = ""
    address: str = ""
    types: Sequence[TypeCount] = ()
    voucher: str = ""
    reference: str = ""
    season: str = ""
    staff: bool = False

    _kinds = "uuid string [Item] [Adjustment] duration string string string string [TypeCount] string string string bool"
    _number = 10
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class Move(Request[Order]):
    order: UUID | str = NO_ID
    items: Sequence[Item] = ()
    give: Sequence[Item] = ()
    allocation: str = ""
    block_old: bool = False
    refund_difference: bool = False
    version: int = 0
    change: UUID | str = NO_ID

    _kinds = "uuid [Item] [Item] string bool bool uint uuid"
    _number = 86
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class NoteAttempt(Request[Attempt]):
    attempt: UUID | str = NO_ID
    handle: str = ""

    _kinds = "uuid string"
    _number = 91
    _role = Role.sales
    _changes = True
    _answer = Attempt


@dataclass(frozen=True)
class PlaceVenue(Request[ShardMap]):
    venue: str = ""
    shard: str = ""

    _kinds = "string string"
    _number = 52
    _role = Role.admin
    _changes = True
    _answer = ShardMap


@dataclass(frozen=True)
class PutPriceList(Request[PriceList]):
    name: str = ""
    venue: str = ""
    prices: Mapping[str, Decimal | str] = field(default_factory=dict)
    currency: str = ""
    types: Sequence[TypePrice] = ()
    staff_types: Sequence[str] = ()
    ticket_fees: Sequence[Adjustment] = ()
    order_fees: Sequence[Adjustment] = ()

    _kinds = "string string {Price} string [TypePrice] [string] [Adjustment] [Adjustment]"
    _number = 78
    _role = Role.admin
    _changes = True
    _answer = PriceList


@dataclass(frozen=True)
class PutProduction(Request[Production]):
    production: str = ""
    title: str = ""
    length: timedelta = timedelta(0)
    details: Mapping[str, str] = field(default_factory=dict)
    from_at: datetime | None = None
    until_at: datetime | None = None

    _kinds = "string string duration {Setting} time time"
    _number = 74
    _role = Role.admin
    _changes = True
    _answer = Production


@dataclass(frozen=True)
class RaiseAlert(Request[Alert]):
    alert: UUID | str = NO_ID
    venue: str = ""
    provider: str = ""
    payment: str = ""
    refund: UUID | str = NO_ID
    message: str = ""

    _kinds = "uuid string string string uuid string"
    _number = 95
    _role = Role.sales
    _changes = True
    _answer = Alert


@dataclass(frozen=True)
class ReadArchive(Request[ArchivePage]):
    archive: int = 0
    after: str = ""

    _kinds = "ulong string"
    _number = 35
    _role = Role.read
    _changes = False
    _answer = ArchivePage


@dataclass(frozen=True)
class ReadEvents(Request[EventPage]):
    after: str = ""
    from_now: bool = False
    limit: int = 0
    wait: timedelta = timedelta(0)

    _kinds = "string bool uint duration"
    _number = 26
    _role = Role.read
    _changes = False
    _answer = EventPage


@dataclass(frozen=True)
class ReadJournal(Request[JournalPiece]):
    first: int = 0
    last: int = 0
    offset: int = 0

    _kinds = "ulong ulong ulong"
    _number = 25
    _role = Role.admin
    _changes = False
    _answer = JournalPiece


@dataclass(frozen=True)
class ReadSnapshot(Request[SnapshotPiece]):
    sequence: int = 0
    offset: int = 0

    _kinds = "ulong ulong"
    _number = 24
    _role = Role.admin
    _changes = False
    _answer = SnapshotPiece


@dataclass(frozen=True)
class Reclaim(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    showing: str = ""
    items: Sequence[Item] = ()
    change: UUID | str = NO_ID

    _kinds = "uuid string string [Item] uuid"
    _number = 69
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class RefundOrder(Request[Refund]):
    refund: UUID | str = NO_ID
    order: UUID | str = NO_ID
    items: Sequence[Item] = ()
    amount: Decimal | str | None = None
    codes: Sequence[str] = ()
    version: int = 0
    all: bool = False

    _kinds = "uuid uuid [Item] amount? [string] uint bool"
    _number = 19
    _role = Role.sales
    _changes = True
    _answer = Refund


@dataclass(frozen=True)
class ReissueTicket(Request[Tickets]):
    order: UUID | str = NO_ID
    buyer: str = ""
    code: str = ""

    _kinds = "uuid string string"
    _number = 49
    _role = Role.sales
    _changes = True
    _answer = Tickets


@dataclass(frozen=True)
class Release(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""

    _kinds = "uuid string"
    _number = 14
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class Renew(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""

    _kinds = "uuid string"
    _number = 12
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class ReopenShowing(Request[Showing]):
    showing: str = ""

    _kinds = "string"
    _number = 54
    _role = Role.admin
    _changes = True
    _answer = Showing


@dataclass(frozen=True)
class RetireProduction(Request[Production]):
    production: str = ""

    _kinds = "string"
    _number = 77
    _role = Role.admin
    _changes = True
    _answer = Production


@dataclass(frozen=True)
class RevokeVoucher(Request[Voucher]):
    code: str = ""

    _kinds = "string"
    _number = 62
    _role = Role.admin
    _changes = True
    _answer = Voucher


@dataclass(frozen=True)
class ScanTicket(Request[Admission]):
    code: str = ""
    scan: UUID | str = NO_ID
    showing: str = ""
    gate: str = ""
    exit: bool = False

    _kinds = "string uuid string string bool"
    _number = 50
    _role = Role.door
    _changes = True
    _answer = Admission


@dataclass(frozen=True)
class Sell(Request[Order]):
    order: UUID | str = NO_ID
    payment: str = ""
    amount: Decimal | str = Decimal(0)
    currency: str = ""
    shards_asked: int = 0
    provider: str = ""
    method: str = ""
    reported_amount: str = ""

    _kinds = "uuid string amount string uint string string string"
    _number = 18
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class SettleRefund(Request[Refund]):
    refund: UUID | str = NO_ID
    change: UUID | str = NO_ID

    _kinds = "uuid uuid"
    _number = 20
    _role = Role.sales
    _changes = True
    _answer = Refund


@dataclass(frozen=True)
class StageChanges(Request[ChangeSet]):
    set: UUID | str = NO_ID
    venue: str = ""
    changes: Sequence[ShowingChange] = ()

    _kinds = "uuid string [ShowingChange]"
    _number = 82
    _role = Role.admin
    _changes = True
    _answer = ChangeSet


@dataclass(frozen=True)
class StepOut(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    version: int = 0
    change: UUID | str = NO_ID

    _kinds = "uuid string uint uuid"
    _number = 45
    _role = Role.door
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class Swap(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    version: int = 0
    items: Sequence[Item] = ()
    change: UUID | str = NO_ID

    _kinds = "uuid string uint [Item] uuid"
    _number = 37
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class TakeSnapshot(Request[Snapshot]):
    _kinds = ""
    _number = 3
    _role = Role.admin
    _changes = True
    _answer = Snapshot


@dataclass(frozen=True)
class Transfer(Request[Order]):
    order: UUID | str = NO_ID
    buyer: str = ""
    to: str = ""
    new_order: UUID | str = NO_ID
    items: Sequence[Item] = ()
    staff: bool = False

    _kinds = "uuid string string uuid [Item] bool"
    _number = 64
    _role = Role.sales
    _changes = True
    _answer = Order


@dataclass(frozen=True)
class UnblockSeats(Request[BlockedShowings]):
    items: Sequence[ShowingSeats] = ()
    allocation: str = ""
    all: bool = False

    _kinds = "[ShowingSeats] string bool"
    _number = 31
    _role = Role.admin
    _changes = True
    _answer = BlockedShowings


@dataclass(frozen=True)
class UnscanTicket(Request[Admission]):
    code: str = ""
    unscan: UUID | str = NO_ID

    _kinds = "string uuid"
    _number = 53
    _role = Role.door
    _changes = True
    _answer = Admission


@dataclass(frozen=True)
class UpdateShowing(Request[Showing]):
    showing: str = ""
    title: str = ""
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    prices: Mapping[str, Decimal | str] = field(default_factory=dict)
    seat_prices: Sequence[SeatPrice] = ()
    preset: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)
    stages: Mapping[str, datetime | None] = field(default_factory=dict)
    details: Mapping[str, str] = field(default_factory=dict)
    capacities: Mapping[str, int] = field(default_factory=dict)
    paused: bool | None = None
    strict: bool = False
    types: Sequence[TypePrice] = ()
    staff_types: Sequence[str] = ()
    ticket_fees: Sequence[Adjustment] = ()
    order_fees: Sequence[Adjustment] = ()
    public_types: Sequence[str] = ()
    plan: str = ""
    hall: str = ""
    moves: Mapping[str, str] = field(default_factory=dict)
    dry_run: bool = False
    plan_id: int = 0

    _kinds = "string string time time time time {Price} [SeatPrice] string {Setting} {Stage} {Setting} {AreaCapacity} bool? bool [TypePrice] [string] [Adjustment] [Adjustment] [string] string string {SeatMove} bool uint"
    _number = 28
    _role = Role.admin
    _changes = True
    _answer = Showing


@dataclass(frozen=True)
class WatchSeatMap(Request[SeatMapUpdate]):
    showing: str = ""
    known_version: int = 0
    epoch: int = 0
    wait: timedelta = timedelta(0)
    allocation: str = ""

    _kinds = "string ulong ulong duration string"
    _number = 27
    _role = Role.read
    _changes = False
    _answer = SeatMapUpdate


class MalformedFrame(Refused):
    status = Status.malformed_frame


class FrameTooLarge(Refused):
    status = Status.frame_too_large


class UnsupportedVersion(Refused):
    status = Status.unsupported_version


class TooManyConnections(Refused):
    status = Status.too_many_connections


class Unauthorized(Refused):
    status = Status.unauthorized


class UnknownOperation(Refused):
    status = Status.unknown_operation


class InvalidRequest(Refused):
    status = Status.invalid_request


class InternalError(Refused):
    status = Status.internal_error


class Busy(Refused):
    status = Status.busy


class AtCapacity(Refused):
    status = Status.at_capacity


class UnknownPlan(Refused):
    status = Status.unknown_plan


class UnknownShowing(Refused):
    status = Status.unknown_showing


class UnknownSeat(Refused):
    status = Status.unknown_seat


class UnknownArea(Refused):
    status = Status.unknown_area


class UnknownOrder(Refused):
    status = Status.unknown_order


class UnknownPayment(Refused):
    status = Status.unknown_payment


class UnknownRefund(Refused):
    status = Status.unknown_refund


class NoSeats(Refused):
    status = Status.no_seats


class RepeatedSeat(Refused):
    status = Status.repeated_seat


class InvalidQuantity(Refused):
    status = Status.invalid_quantity


class InvalidAmount(Refused):
    status = Status.invalid_amount


class InvalidPlan(Refused):
    status = Status.invalid_plan


class ShowingExists(Refused):
    status = Status.showing_exists


class SeatTaken(Refused):
    status = Status.seat_taken


class SoldOut(Refused):
    status = Status.sold_out


class NotOnSale(Refused):
    status = Status.not_on_sale


class LimitExceeded(Refused):
    status = Status.limit_exceeded


class NotOwner(Refused):
    status = Status.not_owner


class Expired(Refused):
    status = Status.expired


class WrongState(Refused):
    status = Status.wrong_state


class OrderIdReused(Refused):
    status = Status.order_id_reused


class PaymentReused(Refused):
    status = Status.payment_reused


class RefundIdReused(Refused):
    status = Status.refund_id_reused


class RefundDue(Refused):
    status = Status.refund_due


class HistoryGone(Refused):
    status = Status.history_gone


class ForeignCursor(Refused):
    status = Status.foreign_cursor


class HistoryRewound(Refused):
    status = Status.history_rewound


class TimedOut(Refused):
    status = Status.timed_out


class SlowReader(Refused):
    status = Status.slow_reader


class TlsRequired(Refused):
    status = Status.tls_required


class UnknownAllocation(Refused):
    status = Status.unknown_allocation


class HallClash(Refused):
    status = Status.hall_clash


class PlacesHeld(Refused):
    status = Status.places_held


class NoSeatsTogether(Refused):
    status = Status.no_seats_together


class UnpairedSeat(Refused):
    status = Status.unpaired_seat


class StaleVersion(Refused):
    status = Status.stale_version


class PriceDiffers(Refused):
    status = Status.price_differs


class RateLimited(Refused):
    status = Status.rate_limited


class Banned(Refused):
    status = Status.banned


class NotAdmitted(Refused):
    status = Status.not_admitted


class NotInQueue(Refused):
    status = Status.not_in_queue


class TooEarly(Refused):
    status = Status.too_early


class TooLate(Refused):
    status = Status.too_late


class DoorOnly(Refused):
    status = Status.door_only


class UnknownTicket(Refused):
    status = Status.unknown_ticket


class AlreadyScanned(Refused):
    status = Status.already_scanned


class TicketRefunded(Refused):
    status = Status.ticket_refunded


class WrongShowing(Refused):
    status = Status.wrong_showing


class NotLeader(Refused):
    status = Status.not_leader


class NoQuorum(Refused):
    status = Status.no_quorum


class WrongShard(Refused):
    status = Status.wrong_shard


class AlreadySettled(Refused):
    status = Status.already_settled


class ChangeIdReused(Refused):
    status = Status.change_id_reused


class UnknownType(Refused):
    status = Status.unknown_type


class UnknownVoucher(Refused):
    status = Status.unknown_voucher


class VoucherUsedUp(Refused):
    status = Status.voucher_used_up


class LeavesGap(Refused):
    status = Status.leaves_gap


class UnknownSeason(Refused):
    status = Status.unknown_season


class NameInUse(Refused):
    status = Status.name_in_use


class PlanChanged(Refused):
    status = Status.plan_changed


class UnknownProduction(Refused):
    status = Status.unknown_production


class UnknownPriceList(Refused):
    status = Status.unknown_price_list


class UnknownAttempt(Refused):
    status = Status.unknown_attempt


class UnknownAlert(Refused):
    status = Status.unknown_alert


REFUSALS = {
    kind.status: kind
    for kind in (
        MalformedFrame,
        FrameTooLarge,
        UnsupportedVersion,
        TooManyConnections,
        Unauthorized,
        UnknownOperation,
        InvalidRequest,
        InternalError,
        Busy,
        AtCapacity,
        UnknownPlan,
        UnknownShowing,
        UnknownSeat,
        UnknownArea,
        UnknownOrder,
        UnknownPayment,
        UnknownRefund,
        NoSeats,
        RepeatedSeat,
        InvalidQuantity,
        InvalidAmount,
        InvalidPlan,
        ShowingExists,
        SeatTaken,
        SoldOut,
        NotOnSale,
        LimitExceeded,
        NotOwner,
        Expired,
        WrongState,
        OrderIdReused,
        PaymentReused,
        RefundIdReused,
        RefundDue,
        HistoryGone,
        ForeignCursor,
        HistoryRewound,
        TimedOut,
        SlowReader,
        TlsRequired,
        UnknownAllocation,
        HallClash,
        PlacesHeld,
        NoSeatsTogether,
        UnpairedSeat,
        StaleVersion,
        PriceDiffers,
        RateLimited,
        Banned,
        NotAdmitted,
        NotInQueue,
        TooEarly,
        TooLate,
        DoorOnly,
        UnknownTicket,
        AlreadyScanned,
        TicketRefunded,
        WrongShowing,
        NotLeader,
        NoQuorum,
        WrongShard,
        AlreadySettled,
        ChangeIdReused,
        UnknownType,
        UnknownVoucher,
        VoucherUsedUp,
        LeavesGap,
        UnknownSeason,
        NameInUse,
        PlanChanged,
        UnknownProduction,
        UnknownPriceList,
        UnknownAttempt,
        UnknownAlert,
    )
}
