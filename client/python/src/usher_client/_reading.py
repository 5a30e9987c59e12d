"""The methods that need only the role read."""

from __future__ import annotations

from datetime import date, datetime

from . import _schema as wire
from ._base import Base, Id, listing, narrowing, operation
from ._errand import WholePlan
from ._streams import WAIT, EventPager, Pager, SeatPricePager, SeatWatch


class Reading(Base):
    @operation
    def status(self) -> wire.GetStatus:
        """The server's role, sequence, time and counts."""
        return wire.GetStatus()

    @operation
    def shard_map(self) -> wire.GetShardMap:
        """The shards with their engines, and where each venue is. A single server has none."""
        return wire.GetShardMap()

    @operation
    def showing(self, showing: str) -> wire.GetShowing:
        """A showing, with its prices, policy and counts."""
        return wire.GetShowing(showing)

    @listing
    def showings(
        self,
        *,
        venue: str | None = None,
        title: str = "",
        from_at: datetime | None = None,
        to_at: datetime | None = None,
        state: wire.ShowingState | None = None,
    ) -> Pager[wire.Showing]:
        """Those that match every filter, by start. `title` is any part of the title."""
        request = wire.ListShowings(
            venue=narrowing("venue", venue), title=title, from_at=from_at, to_at=to_at, state=state
        )
        return Pager(request, "showings")

    @operation
    def plan(self, plan: int | str) -> WholePlan:
        """A plan with all its seats: by a showing's `plan_id`, or the latest of a name."""
        return WholePlan(plan)

    @operation
    def seat_map(self, showing: str, *, allocation: str = "") -> wire.GetSeatMap:
        """The `states` of the seats by id, and the counts of the areas."""
        return wire.GetSeatMap(showing, allocation=allocation)

    @listing
    def watch_seats(self, showing: str, *, allocation: str = "") -> Pager[wire.SeatMapUpdate]:
        """The map now, and again at each change. `map.states` always has every seat."""
        return SeatWatch(wire.WatchSeatMap(showing, wait=WAIT, allocation=allocation))

    @listing
    def seat_prices(self, showing: str) -> Pager[wire.SeatPrice]:
        """The seats that do not cost what their category does."""
        return SeatPricePager(wire.GetSeatPrices(showing))

    @operation
    def room_day(self, room: str, day: date | str) -> wire.GetRoomDay:
        """The slots of a room on one day, each with the states of its seats."""
        return wire.GetRoomDay(room, f"{day:%Y-%m-%d}" if isinstance(day, date) else day)

    @operation
    def order(self, order: Id) -> wire.GetOrder:
        """An order, whoever its buyer is."""
        return wire.GetOrder(order)

    @listing
    def orders(
        self,
        *,
        buyer: str | None = None,
        showing: str | None = None,
        payment: str | None = None,
        state: wire.OrderState | None = None,
    ) -> Pager[wire.Order]:
        """Those that match every filter that is given."""
        request = wire.ListOrders(
            narrowing("buyer", buyer),
            narrowing("showing", showing),
            narrowing("payment", payment),
            state,
        )
        return Pager(request, "orders")

    @operation
    def payment(self, payment: str) -> wire.GetPayment:
        """A payment and its refunds, by the provider's reference."""
        return wire.GetPayment(payment)

    @listing
    def payments(
        self, *, from_at: datetime | None = None, to_at: datetime | None = None
    ) -> Pager[wire.Payment]:
        """Payments by the time at which they were reported."""
        return Pager(wire.ListPayments(from_at, to_at), "payments")

    @listing
    def refunds(
        self, *, showing: str | None = None, include_settled: bool = False
    ) -> Pager[wire.Refund]:
        """The refunds that are due, oldest first; with `showing`, those of its cancelling."""
        request = wire.ListRefunds(include_settled, showing=narrowing("showing", showing))
        return Pager(request, "refunds")

    @operation
    def queue_place(self, showing: str, *, buyer: str) -> wire.GetQueuePlace:
        """Where a buyer stands in the waiting room."""
        return wire.GetQueuePlace(showing, buyer)

    @operation
    def queue(self, showing: str) -> wire.GetQueue:
        """The counts of a waiting room."""
        return wire.GetQueue(showing)

    @listing
    def events(
        self, *, after: str = "", from_now: bool = False, follow: bool = False
    ) -> Pager[wire.Event]:
        """The events after a cursor. It ends when it has caught up, unless it is to `follow`."""
        return EventPager(after, from_now, follow)
