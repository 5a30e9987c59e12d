"""The methods that take an order from its lock to its payment or refund."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

from . import _schema as wire
from ._base import Base, Id, operation
from ._message import NO_ID
from ._money import as_reported


def or_random(given: Id | None) -> Id:
    return uuid4() if given is None else given


class Selling(Base):
    @operation
    def join_queue(self, showing: str, *, buyer: str) -> wire.JoinQueue:
        """Takes a place in the waiting room, or keeps the one that the buyer has."""
        return wire.JoinQueue(showing, buyer)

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
    def renew(self, order: Id, *, buyer: str) -> wire.Renew:
        """Gives a lock the policy's lock_time from now."""
        return wire.Renew(order, buyer)

    @operation
    def checkout(
        self, order: Id, *, buyer: str, adjustments: Sequence[wire.Adjustment] = ()
    ) -> wire.Checkout:
        """Fixes the total, and starts the time to pay."""
        return wire.Checkout(order, buyer, adjustments)

    @operation
    def swap(
        self, order: Id, *items: wire.Item, buyer: str, version: int, change: Id | None = None
    ) -> wire.Swap:
        """Replaces what the order, at that `version`, holds in the items' showings.

        A swap with a `change` id that the order knows changes nothing, whatever came between.
        """
        return wire.Swap(order, buyer, version, items, change or NO_ID)

    @operation
    def release(self, order: Id, *, buyer: str) -> wire.Release:
        """Gives up an unpaid order."""
        return wire.Release(order, buyer)

    @operation
    def cancel(self, order: Id, *, buyer: str) -> wire.Cancel:
        """Gives up a sold order for which nothing was paid."""
        return wire.Cancel(order, buyer)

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
    def settle_refund(self, refund: Id, *, change: Id | None = None) -> wire.SettleRefund:
        """Records that the money has been paid back. Raises AlreadySettled if another has done so.

        People who share a token are told apart by a `change` id of their own.
        """
        return wire.SettleRefund(refund, change or NO_ID)
