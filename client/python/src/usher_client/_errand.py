"""One request to one shard, without I/O: the look-ups it needs, its frame, and its answer."""

from __future__ import annotations

import time
from collections.abc import Generator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar, Union

from . import _schema as wire
from ._atlas import ARCHIVE_SHIFT, PLAN_SHIFT, Engines
from ._decode import Decoder, Reply
from ._encode import CurrencyNeeded, Encoder, showing_of
from ._errors import BadReply, NotDone, OutcomeUnknown, Refused, UsherError
from ._message import Request
from ._options import Shared
from ._seating import CACHED_PLANS, CACHED_SHOWINGS, Catalogue, Seating, remember

T = TypeVar("T")

# These are given before the server looks whether it knows the request. After a resend they say
# nothing about the first try.
UNEXAMINED = (wire.Busy, wire.AtCapacity, wire.Unauthorized, wire.InternalError)
# A standby answers these too.
ANY_ENGINE = (wire.GetStatus, wire.GetShardMap, wire.GetMetrics)
_LONGEST_WAIT = 30.0


def wait_of(request: Request[Any]) -> float:
    """The seconds for which the server may hold its answer back."""
    wait = getattr(request, "wait", None)
    return max(0.0, min(wait.total_seconds(), _LONGEST_WAIT)) if isinstance(wait, timedelta) else 0


class Sharded(NotDone):
    """The entrance turns out to be an engine of a shard, so the request must be routed."""

    def __init__(self, change_sent: bool) -> None:
        super().__init__("the server is now an engine of a shard")
        self.change_sent = change_sent


@dataclass(frozen=True)
class WholePlan(Request[wire.Plan]):
    """Not on the wire: asks for all the pages of a plan, through the cache."""

    plan: Union[int, str]

    _changes = False


@dataclass
class Exchange:
    """A step: send the frame until its Reply comes, or raise the errand's `failure`."""

    errand: Errand
    request: Request[Any]
    id: int
    frame: bytes
    sends: int = 0
    first_sent_at: float = 0


class InTurn(NamedTuple):
    """A step: run these while no other InTurn runs, so that a crowd fetches a plan only once."""

    errand: Errand
    steps: Steps[Any]


class Pause(NamedTuple):
    """A step: do nothing for a while."""

    seconds: float


# Whoever runs them sends each step's result in, or throws its UsherError in.
Steps = Generator[Union[Exchange, InTurn, Pause], Any, T]


class Errand:
    def __init__(
        self,
        shared: Shared,
        engines: Engines,
        request: Request[Any],
        timeout: float,
        deadline: float,
        resumed: bool,
    ) -> None:
        """`resumed` says that an earlier errand sent this change, and got no answer."""
        self.shared = shared
        self.engines = engines
        self.request = request
        self.timeout = timeout
        self.deadline = deadline
        # All its exchanges must be with this store. The first connection sets it, if it is None.
        self.catalogue = engines.catalogue
        self._position = self.catalogue.position if self.catalogue else 0
        self.change_sent = self.resumed = resumed
        # The cache may drop a plan while this errand still needs it.
        self._seatings: dict[int, Seating] = {}

    def time_left(self) -> float:
        return self.deadline - time.monotonic()

    def failure(self, cause: Exception | str) -> UsherError:
        """What to raise when the errand must end without its answer."""
        if self.change_sent:
            return OutcomeUnknown(str(cause), self.request)
        return cause if isinstance(cause, Refused) else NotDone(str(cause))

    def overdue(self, reason: object = None) -> UsherError:
        source = f" from shard {self.engines.name}" * bool(self.engines.name)
        detail = f": {reason}" * bool(reason)
        return self.failure(f"no answer{source} within {self.timeout:g} s{detail}")

    def steps(self) -> Steps[Any]:
        if not isinstance(self.request, WholePlan):
            return (yield from self._ask(self.request))
        plan = self.request.plan
        if isinstance(plan, str):
            plan = (yield from self._ask(wire.GetPlan(name=plan))).plan_id
        return (yield from self._seating(plan)).plan

    def _ask(self, request: Request[T]) -> Steps[T]:
        exchange = yield from self._prepare(request)
        reply: Reply = yield exchange
        while True:
            decoder = Decoder(reply, self._known_seating, self._position)
            try:
                answer: T = decoder.body(request._answer)
            except BadReply as error:
                raise self.failure(error) from error
            if not decoder.missing:
                break
            for plan_id in decoder.missing:
                yield from self._seating(plan_id)
        if isinstance(answer, Refused):
            unexamined = (exchange.sends > 1 or self.resumed) and isinstance(answer, UNEXAMINED)
            raise self.failure(answer) if unexamined or request is not self.request else answer
        return answer

    def _prepare(self, request: Request[Any]) -> Steps[Exchange]:
        if position := self._position:
            if isinstance(request, wire.GetPlan) and request.plan_id:
                request = replace(request, plan_id=request.plan_id ^ position << PLAN_SHIFT)
            elif isinstance(request, wire.ReadArchive):
                request = replace(request, archive=request.archive ^ position << ARCHIVE_SHIFT)
        seatings = {}
        for part in (request, *getattr(request, "items", ())):
            seats = getattr(part, "seats", None) or getattr(part, "seat_prices", None)
            if seats and not isinstance(part, wire.ImportPlan):
                plan_id, _ = yield from self._showing(showing_of(part))
                seatings[showing_of(part)] = yield from self._seating(plan_id)
        request_id = next(self.shared.request_ids)
        try:
            frame = Encoder(seatings, None).frame(request_id, request)
        except CurrencyNeeded:
            currency = yield from self._currency(request)
            frame = Encoder(seatings, currency).frame(request_id, request)
        return Exchange(self, request, request_id, frame)

    def _currency(self, request: Any) -> Steps[str]:
        if getattr(request, "currency", "") or isinstance(request, wire.AddShowing):
            return str(request.currency)
        # A payment must be recorded even if its order or showing is unknown.
        if getattr(request, "payment", ""):
            raise ValueError(f"{type(request).__name__}.currency: a payment needs its currency")
        for part in (request, *getattr(request, "items", ())):
            if showing_of(part):
                return (yield from self._showing(showing_of(part)))[1]
        if not hasattr(request, "order"):
            raise ValueError(f"{type(request).__name__}: name the showing")
        return (yield from self._ask(wire.GetOrder(request.order))).currency

    def _store(self) -> Catalogue:
        assert self.catalogue is not None, "a reply has come, so a store is known"
        return self.catalogue

    def _showing(self, name: str) -> Steps[tuple[int, str]]:
        facts = self.catalogue.showings.get(name) if self.catalogue else None
        if facts is None:
            showing = yield from self._ask(wire.GetShowing(name))
            facts = showing.plan_id, showing.currency
            remember(self._store().showings, name, facts, CACHED_SHOWINGS)
        return facts

    def _known_seating(self, plan_id: int) -> Seating | None:
        seating = self._seatings.get(plan_id)
        if seating is None and self.catalogue and (seating := self.catalogue.plans.get(plan_id)):
            self._seatings[plan_id] = seating
        return seating

    def _seating(self, plan_id: int) -> Steps[Seating]:
        if self._known_seating(plan_id) is None:
            yield InTurn(self, self._fetch_plan(plan_id))
        return self._seatings[plan_id]

    def _fetch_plan(self, plan_id: int) -> Steps[None]:
        if self._known_seating(plan_id):
            return
        plan = self.catalogue.unfinished if self.catalogue else None
        if plan is None or plan.plan_id != plan_id:
            plan = yield from self._ask(wire.GetPlan(plan_id=plan_id))
        while len(plan.seats) < plan.seat_count:
            self._store().unfinished = plan
            page = yield from self._ask(wire.GetPlan(plan_id=plan_id, first_seat=len(plan.seats)))
            if not page.seats:
                raise self.failure("the server sent only part of a plan")
            plan = replace(plan, seats=(*plan.seats, *page.seats))
        self._store().unfinished = None
        self._seatings[plan_id] = Seating(plan)
        remember(self._store().plans, plan_id, self._seatings[plan_id], CACHED_PLANS)
