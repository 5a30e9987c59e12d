"""Which shard gets a payment. The wrong one would turn it into a refund. It does no I/O."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace

from . import _schema as wire
from ._atlas import Engines
from ._errand import Steps
from ._errors import NotDone, UsherError
from ._money import to_minor
from ._trip import GLANCE, MAX_REDIRECTIONS, NO_WORD, Trip

# How often a payment that another shard can take waits for a shard that is failing.
PROBING_GAP = 5.0

_UNPAID = (wire.OrderState.locked, wire.OrderState.awaiting_payment)


def pay(trip: Trip, request: wire.Sell) -> Steps[wire.Order]:
    for _ in range(MAX_REDIRECTIONS):
        shard, asked = yield from _Inquiry(trip, request).payee()
        try:
            order = yield from trip.ask(shard, replace(request, shards_asked=asked))
        except wire.WrongShard as refusal:
            yield from trip.await_shards(shard, refusal.facts.shard_count)
        else:
            trip.atlas.note_order(request.order, shard)
            return order
    raise NotDone("the shards keep changing, and none has taken the payment")


def _is_worth_a_glance(shard: Engines) -> bool:
    if not shard.is_failing:
        return True
    now = time.monotonic()
    if now - shard.failed_at < PROBING_GAP:
        return False
    # So that one of a crowd waits for it while the others go on.
    shard.failed_at = now
    return True


def _takes_a_payment(order: wire.Order) -> bool:
    """A booking that was made without a payment takes one too."""
    return order.state in _UNPAID or order.to_pay > 0


class _Inquiry:
    """Asks every shard, since order ids and payment references are unique only within one."""

    def __init__(self, trip: Trip, request: wire.Sell) -> None:
        self._trip = trip
        self._request = request
        self._orders: dict[Engines, wire.Order] = {}

    def payee(self) -> Steps[tuple[Engines, int]]:
        """Gives also how many shards have said that they know neither the order nor the payment."""
        trip, shards = self._trip, self._trip.atlas.shards
        if len(shards) == 1:
            return shards[0], 0
        unheard = []
        for shard in shards:
            if _is_worth_a_glance(shard):
                with suppress(*NO_WORD):
                    if (yield from self._has_payment(shard, min(GLANCE, trip.time_left() / 2))):
                        return shard, 0
                    continue
            unheard.append(shard)

        # A shard that is down must not stop the others' sales, but no refund is made without it.
        joined = [] if self._can_buy() else (yield from trip.new_shards(shards))
        pending = joined + unheard
        failures: list[UsherError] = []
        while pending and not self._can_buy():
            share, shard = trip.time_left() / len(pending), pending.pop(0)
            try:
                if (yield from self._has_payment(shard, share)):
                    return shard, 0
            except NO_WORD as failure:
                failures.append(failure)
        if failures and not self._can_buy():
            raise failures[0]
        if not self._orders:
            return shards[0], len(shards) + len(joined)
        return max(self._orders, key=self._claim), 0

    def _has_payment(self, shard: Engines, seconds: float) -> Steps[bool]:
        """One that is on record must get the same answer again. Failing that, notes the order."""
        # What is too malformed to look up is left for the Sell to be refused for.
        with suppress(wire.UnknownPayment, wire.InvalidRequest):
            yield from self._trip.ask(shard, wire.GetPayment(self._request.payment), seconds)
            return True
        with suppress(wire.UnknownOrder, wire.InvalidRequest):
            question = wire.GetOrder(self._request.order)
            self._orders[shard] = yield from self._trip.ask(shard, question, seconds)
        return False

    def _costs_the_amount(self, order: wire.Order) -> bool:
        amount, currency = self._request.amount, self._request.currency
        if currency != order.currency or self._request.reported_amount:
            return False
        return to_minor(amount, currency) == to_minor(order.to_pay or order.total, currency)

    def _can_buy(self) -> bool:
        orders = self._orders.values()
        return any(_takes_a_payment(order) and self._costs_the_amount(order) for order in orders)

    def _claim(self, shard: Engines) -> tuple[bool, bool, bool, int]:
        order = self._orders[shard]
        awaits = order.state is wire.OrderState.awaiting_payment
        return self._costs_the_amount(order), awaits, _takes_a_payment(order), -shard.position
