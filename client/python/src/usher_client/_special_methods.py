"""The methods whose arguments do not follow from the schema. _methods.py has the others."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Callable, TypeVar

from . import _schema as wire
from ._base import Base, Id, listing, operation, or_random
from ._call import WholePlan
from ._message import NO_ID, Request
from ._methods import GeneratedMethods
from ._money import as_reported
from ._streams import WAIT, EventPager, Pager, SeatPricePager, SeatWatch

if TYPE_CHECKING:
    from ._base import Operation, P

T = TypeVar("T")


def _with_fields_of(request: Callable[P, Request[T]]) -> Operation[P, T]:
    """A method whose arguments are the fields of the request."""

    def make(self: Base, /, *arguments: P.args, **keywords: P.kwargs) -> Request[T]:
        return request(*arguments, **keywords)

    make.__doc__ = f"Sends {request.__doc__}."
    return operation(make)


class Methods(GeneratedMethods):
    add_showing = _with_fields_of(wire.AddShowing)
    update_showing = _with_fields_of(wire.UpdateShowing)

    @operation
    def plan(self, plan: int | str) -> WholePlan:
        """A plan with all its seats: by a showing's `plan_id`, or the latest of a name."""
        return WholePlan(plan)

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

    @listing
    def events(
        self, *, after: str = "", from_now: bool = False, follow: bool = False
    ) -> Pager[wire.Event]:
        """The events after a cursor. It ends when it has caught up, unless it is to `follow`."""
        return EventPager(after, from_now, follow)

    @operation
    def lock(
        self,
        *items: wire.Item,
        buyer: str,
        order: Id | None = None,
        duration: timedelta = timedelta(0),
        adjustments: Sequence[wire.Adjustment] = (),
        allocation: str = "",
        device: str = "",
        identity: str = "",
        address: str = "",
    ) -> wire.Lock:
        """Holds all the items or none.

        The same `order` id with the same arguments gives that order as it now stands.
        """
        counted = device, identity, address
        return wire.Lock(
            or_random(order), buyer, items, adjustments, duration, allocation, *counted
        )

    @operation
    def book(
        self,
        *items: wire.Item,
        buyer: str,
        order: Id | None = None,
        payment: str = "",
        amount: Decimal | str = Decimal(0),
        currency: str = "",
        adjustments: Sequence[wire.Adjustment] = (),
        allocation: str = "",
        device: str = "",
        identity: str = "",
        address: str = "",
        free_only: bool = False,
        counter: bool = False,
        provider: str = "",
        method: str = "",
        till: str = "",
    ) -> wire.Book:
        """As `lock`, but sold at once.

        Without a payment nothing is owed, whatever the price. So set `free_only` for a booking that
        a buyer makes alone: it raises PriceDiffers if a ticket costs anything.

        `counter` is a sale to someone who stands before you: no buyer's limit or waiting room
        applies, and the total is recorded as paid. Never let a buyer choose it.
        """
        amount, reported = as_reported(amount, currency)
        return wire.Book(
            or_random(order),
            buyer,
            items,
            adjustments,
            payment,
            amount,
            currency.upper(),
            allocation,
            device,
            identity,
            address,
            free_only,
            counter=counter,
            provider=provider,
            method=method,
            till=till,
            reported_amount=reported,
        )

    @operation
    def swap(
        self, order: Id, *items: wire.Item, buyer: str, version: int, change: Id | None = None
    ) -> wire.Swap:
        """Replaces what the order, at that `version`, holds in the items' showings.

        A swap with a `change` id that the order knows changes nothing, whatever came between.
        """
        return wire.Swap(order, buyer, version, items, change or NO_ID)

    @operation
    def sell(
        self,
        order: Id,
        *,
        payment: str,
        amount: Decimal | str,
        currency: str,
        provider: str = "",
        method: str = "",
    ) -> wire.Sell:
        """Reports a payment that you have verified. Raises RefundDue if it buys nothing."""
        amount, reported = as_reported(amount, currency)
        return wire.Sell(
            order,
            payment,
            amount,
            currency.upper(),
            provider=provider,
            method=method,
            reported_amount=reported,
        )

    @operation
    def refund(
        self,
        order: Id,
        *items: wire.Item,
        codes: Sequence[str] = (),
        all: bool = False,
        amount: Decimal | str | None = None,
        version: int = 0,
        refund: Id | None = None,
    ) -> wire.RefundOrder:
        """Takes back tickets, and lists their shares of the payment, or `amount`, as due.

        Name them as items or by their `codes`, or say `all=True` for those that are left. If none
        is left, `all=True` with an `amount` pays back money that was kept. With `version`, an order
        that has changed since raises StaleVersion.
        """
        return wire.RefundOrder(or_random(refund), order, items, amount, codes, version, all)

    @operation
    def step_out(
        self, order: Id, *, buyer: str, version: int, change: Id | None = None
    ) -> wire.StepOut:
        """Keeps the seat for the policy's away_time. `version` is the order's.

        With a `change` id that the order knows, it changes nothing, whatever came between.
        """
        return wire.StepOut(order, buyer, version, or_random(change))
