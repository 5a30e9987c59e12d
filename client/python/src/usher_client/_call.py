"""One call, without I/O: the look-ups that it needs, its frame, and its answer."""

from __future__ import annotations

import time
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar, Union

from . import _schema as wire
from ._decode import Decoder, Reply
from ._encode import CurrencyNeeded, Encoder, names_seats, showing_of
from ._errors import BadReply, NotDone, OutcomeUnknown, Refused, UsherError
from ._message import Request
from ._options import Shared
from ._seating import CACHED_PLANS, CACHED_SHOWINGS, Seating, ShowingFacts, StoreCache, remember

T = TypeVar("T")

# These are given before the server looks whether it knows the request. After a resend they say
# nothing about the first try.
_UNEXAMINED = (wire.Busy, wire.AtCapacity, wire.Unauthorized, wire.InternalError, wire.NoQuorum)
# With a plan that is out of date, even a resend looks like another request.
_MAY_BE_STALE = (wire.PlanChanged, wire.UnknownSeat, wire.OrderIdReused)
_LONGEST_WAIT = 30.0
# An engine that routes is told to give up this much sooner, so that its reason still arrives.
_REPLY_TIME = 0.25


def wait_of(request: Request[Any]) -> float:
    """The seconds for which the server may hold its answer back."""
    wait = getattr(request, "wait", None)
    return max(0.0, min(wait.total_seconds(), _LONGEST_WAIT)) if isinstance(wait, timedelta) else 0


def _refuse_empty_list(request: Request[Any]) -> None:
    """The server takes these for everything, but an empty list is more likely a slip."""
    if isinstance(request, wire.RefundOrder):
        if bool(request.all) == bool(request.items or request.codes):
            raise ValueError("RefundOrder: either name the tickets to refund, or say all=True")
    elif isinstance(request, wire.UnblockSeats):
        if not request.all and not any(item.seats or item.area for item in request.items):
            raise ValueError("UnblockSeats: name places, or say all=True to end the allocation")


def _parts_of(message: object) -> Iterator[Any]:
    """Whatever in it can name a showing and seats."""
    yield message
    if isinstance(message, wire.ShowingChange):
        yield from filter(None, (message.add, message.update, message.block, message.unblock))
    elif isinstance(message, Request):
        for name in "items", "give", "bookings", "changes":
            parts = getattr(message, name, ())
            # The encoder says what is wrong with any other.
            for part in parts if isinstance(parts, Collection) else ():
                yield from _parts_of(part)


def _plan_ids(seatings: dict[str, Seating]) -> list[int]:
    return [seating.plan.plan_id for seating in seatings.values()]


class Composite(Request[T]):
    """Not on the wire: it is answered by several requests that are."""

    def steps(self, call: Call) -> Steps[T]:
        raise NotImplementedError


@dataclass(frozen=True)
class WholePlan(Composite[wire.Plan]):
    """All the pages of a plan, through the cache."""

    plan: Union[int, str]

    _changes = False

    def steps(self, call: Call) -> Steps[wire.Plan]:
        return (yield from call.seating(self.plan)).plan


class RoundTrip:
    """A step: send the frame until its Reply comes, or raise the call's `failure`."""

    def __init__(
        self,
        call: Call,
        request: Request[Any],
        seatings: dict[str, Seating],
        currencies: dict[int, str],
    ) -> None:
        self.call = call
        self.request = request
        self.id = next(call.shared.request_ids)
        self.sends = 0
        self._context = seatings, currencies
        self._wait_ends_at: float | None = None
        self._encoded_at = 0.0
        self._encode(request)

    def note_sending(self, is_routed: bool) -> None:
        """Brings the times in the frame up to date."""
        now, request = time.monotonic(), self.request
        if wait := wait_of(request):
            # The whole wait once more would outlast the deadline.
            self._wait_ends_at = self._wait_ends_at or now + wait
            left: dict[str, Any] = {"wait": timedelta(seconds=max(0, self._wait_ends_at - now))}
            self._encode(replace(request, **left))
        elif is_routed and now - self._encoded_at > _REPLY_TIME / 10:
            self._encode(request)
        self.sends += 1
        self.call.doubts += request._changes

    def note_not_done(self) -> None:
        """For when the server says that it did nothing with the last one sent."""
        self.sends -= 1
        self.call.doubts -= self.request._changes

    def _encode(self, request: Request[Any]) -> None:
        left = self.call.time_left()
        timeout_ms = max(1, int(1000 * (left - min(_REPLY_TIME, left / 2))))
        self.frame = Encoder(*self._context).frame(self.id, request, timeout_ms)
        self._encoded_at = time.monotonic()


class InTurn(NamedTuple):
    """A step: run these while no other InTurn runs, so that many calls fetch a plan only once."""

    call: Call
    steps: Steps[Any]


class Pause(NamedTuple):
    """A step: wait."""

    seconds: float


Step = Union[RoundTrip, InTurn, Pause]
# Whoever runs them sends each step's result in, or throws its UsherError in.
Steps = Generator[Step, Any, T]


class Call:
    def __init__(self, shared: Shared, request: Request[Any], timeout: float) -> None:
        if not isinstance(request, Request):
            raise TypeError(f"expected a request such as GetOrder, not {type(request).__name__}")
        _refuse_empty_list(request)
        self.shared = shared
        self.request = request
        self.timeout = timeout + wait_of(request)
        self.deadline = time.monotonic() + self.timeout
        # All its round trips must be with this data. The first connection sets it, if it is None.
        self.cache = shared.cache
        # How many times a change was sent, and may have counted.
        self.doubts = 0
        # The cache may drop a plan while this call still needs it.
        self._seatings: dict[int, Seating] = {}

    def another(self, request: Request[Any]) -> Call:
        """A call with as much time as this one had."""
        return Call(self.shared, request, self.timeout)

    def time_left(self) -> float:
        return self.deadline - time.monotonic()

    def failure(self, cause: Exception | str) -> UsherError:
        """What to raise when the call must end without its answer."""
        if self.doubts:
            return OutcomeUnknown(str(cause), self.request)
        return cause if isinstance(cause, Refused) else NotDone(str(cause))

    def overdue(self, reason: object = None) -> UsherError:
        return self.failure(f"no answer within {self.timeout:g} s" + f": {reason}" * bool(reason))

    def steps(self) -> Steps[Any]:
        if isinstance(self.request, Composite):
            return (yield from self.request.steps(self))
        request = yield from self._with_showings(self.request)
        parts = list(_parts_of(request))
        seatings = yield from self._seatings_for(parts)
        while True:
            try:
                return (yield from self._ask(request, seatings))
            except _MAY_BE_STALE as refusal:
                if not seatings:
                    raise
                tried, seatings = seatings, (yield from self._seatings_after(refusal, parts))
                if _plan_ids(seatings) == _plan_ids(tried):
                    raise self.failure(refusal)

    def _seatings_for(self, parts: Sequence[Any]) -> Steps[dict[str, Seating]]:
        seatings = {}
        added = {part.name: part.plan for part in parts if isinstance(part, wire.AddShowing)}
        for part in filter(names_seats, parts):
            showing = showing_of(part)
            try:
                plan = getattr(part, "plan", "") or (yield from self.showing(showing)).plan_id
            except wire.UnknownShowing:
                if showing not in added:
                    raise
                seatings[showing] = (yield from self.seating(added[showing])).without_id()
            else:
                seatings[showing] = yield from self.seating(plan)
        return seatings

    def _seatings_after(self, refusal: Refused, parts: Sequence[Any]) -> Steps[dict[str, Seating]]:
        """Reads again what the refusal may be due to."""
        if isinstance(refusal, wire.PlanChanged) and isinstance(self.request, wire.UpdateShowing):
            # Each shard has its own id for a new plan, which only the refusal tells.
            self.forget([refusal.showing])
            return {refusal.showing: (yield from self.seating(refusal.facts.plan_id))}
        self.forget(map(showing_of, parts))
        return (yield from self._seatings_for(parts))

    def _ask(self, request: Request[T], seatings: dict[str, Seating] | None = None) -> Steps[T]:
        is_look_up = seatings is None
        trip = yield from self._prepare(request, seatings or {})
        reply: Reply = yield trip
        while True:
            decoder = Decoder(reply, self._known_seating)
            try:
                answer: T = decoder.body(request._answer)
            except BadReply as error:
                raise self.failure(error) from error
            if not decoder.missing:
                break
            for plan_id in decoder.missing:
                yield from self.seating(plan_id)
        if not isinstance(answer, Refused):
            return answer
        was_resent = trip.sends > 1
        # This try did nothing, which says nothing of an earlier one.
        may_be_stale = bool(seatings) and isinstance(answer, _MAY_BE_STALE)
        if may_be_stale or answer.status in (wire.Status.unreachable, wire.Status.no_quorum):
            trip.note_not_done()
        if answer.status in (wire.Status.unreachable, wire.Status.outcome_unknown):
            raise self.failure(answer.message)
        unexamined = was_resent and isinstance(answer, _UNEXAMINED)
        raise self.failure(answer) if unexamined or is_look_up else answer

    def _prepare(self, request: Request[Any], seatings: dict[str, Seating]) -> Steps[RoundTrip]:
        currencies: dict[int, str] = {}
        try:
            return RoundTrip(self, request, seatings, currencies)
        except CurrencyNeeded as needed:
            for part in needed.requests:
                currencies[id(part)] = yield from self._currency(part)
        return RoundTrip(self, request, seatings, currencies)

    def _with_showings(self, request: Any) -> Steps[Any]:
        """A season's seats need a plan, which any one of its showings has."""
        if not isinstance(request, (wire.Lock, wire.Book)) or not request.season:
            return request
        items = request.items
        if all(showing_of(item) or not getattr(item, "seats", None) for item in items):
            return request
        showing = yield from self._showing_of_season(request.season)
        named = [replace(item, showing=item.showing or showing) for item in items]
        return replace(request, items=named)

    def _currency(self, request: Any) -> Steps[str]:
        if isinstance(request, wire.AddShowing) and request.price_list:
            named = wire.GetPriceList(request.price_list, request.venue or "main")
            return (yield from self._ask(named)).currency
        if isinstance(request, (wire.AddShowing, wire.PutPriceList)):
            return ""
        # A payment must be recorded even if its order or showing is unknown.
        if getattr(request, "payment", ""):
            raise ValueError(f"{type(request).__name__}.currency: a payment needs its currency")
        for showing in (*map(showing_of, _parts_of(request)), *getattr(request, "showings", ())):
            if showing:
                return (yield from self.showing(showing)).currency
        if isinstance(request, (wire.Lock, wire.Book)) and request.season:
            showing = yield from self._showing_of_season(request.season)
            return (yield from self.showing(showing)).currency
        if not hasattr(request, "order"):
            raise ValueError(f"{type(request).__name__}: name the showing")
        return (yield from self._ask(wire.GetOrder(request.order))).currency

    def _store(self) -> StoreCache:
        assert self.cache is not None, "a reply has come, so a store is known"
        return self.cache

    def showing(self, name: str) -> Steps[ShowingFacts]:
        facts = self.cache.showings.get(name) if self.cache else None
        if facts is None:
            showing = yield from self._ask(wire.GetShowing(name))
            facts = ShowingFacts(showing.plan_id, showing.currency, showing.venue)
            remember(self._store().showings, name, facts, CACHED_SHOWINGS)
        return facts

    def forget(self, showings: Iterable[str]) -> None:
        """Their plans are then read again."""
        for showing in showings if self.cache else ():
            self._store().showings.pop(showing, None)

    def _showing_of_season(self, name: str) -> Steps[str]:
        showing = self.cache.seasons.get(name) if self.cache else None
        if showing is None:
            showing = (yield from self._ask(wire.GetSeason(name))).showings[0]
            remember(self._store().seasons, name, showing, CACHED_SHOWINGS)
        return showing

    def _known_seating(self, plan_id: int) -> Seating | None:
        seating = self._seatings.get(plan_id)
        if seating is None and self.cache and (seating := self.cache.plans.get(plan_id)):
            self._seatings[plan_id] = seating
        return seating

    def seating(self, plan: int | str) -> Steps[Seating]:
        """By a plan's id, or the latest of a name."""
        plan_id = (
            plan if isinstance(plan, int) else (yield from self._ask(wire.GetPlan(plan))).plan_id
        )
        if self._known_seating(plan_id) is None:
            yield InTurn(self, self._fetch_plan(plan_id))
        return self._seatings[plan_id]

    def _fetch_plan(self, plan_id: int) -> Steps[None]:
        if self._known_seating(plan_id):
            return
        plan = self.cache.unfinished if self.cache else None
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
