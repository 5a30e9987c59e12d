"""Which shards get a request, so that callers see one server. It does no I/O."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from . import _schema as wire
from ._atlas import ARCHIVE_SHIFT, CACHED_PLACES, PLAN_SHIFT, Engines
from ._errand import ANY_ENGINE, Sharded, Steps, WholePlan
from ._errors import NotDone, OutcomeUnknown
from ._merging import LISTINGS, merge_events, merge_listing
from ._message import Request
from ._paying import pay
from ._seating import remember
from ._trip import GLANCE, MAX_REDIRECTIONS, NO_WORD, Trip

DEFAULT_VENUE = "main"

_EVERYWHERE = (wire.ImportPlan, wire.AddBan, wire.LiftBan)
# Their items name showings, but only the order's shard can judge them.
_WITHIN_ORDER = (wire.Swap, wire.RefundOrder)
_SEARCHES = {
    wire.SettleRefund: wire.UnknownRefund,
    wire.GetPayment: wire.UnknownPayment,
    wire.ScanTicket: wire.UnknownTicket,
    wire.UnscanTicket: wire.UnknownTicket,
    wire.GetRoomDay: wire.UnknownShowing,
}


def _showings_of(request: Any) -> list[str]:
    names: list[str] = []
    for part in (request, *getattr(request, "items", ())):
        names += [getattr(part, "showing", "")]
        names += getattr(getattr(part, "best", None), "also_in", ())
    return [*dict.fromkeys(filter(None, names))]


def _refuse_empty_list(request: Request[Any]) -> None:
    """The server takes these for everything, but an empty list is more likely a slip."""
    if isinstance(request, wire.RefundOrder):
        if bool(request.all) == bool(request.items or request.codes):
            raise ValueError("RefundOrder: either name the tickets to refund, or say all=True")
    elif isinstance(request, wire.UnblockSeats):
        if not request.all and not any(item.seats for item in request.items):
            raise ValueError("UnblockSeats: name the seats, or say all=True to end the allocation")


class Route(Trip):
    def steps(self) -> Steps[Any]:
        request, atlas = self.request, self.atlas
        _refuse_empty_list(request)
        try:
            if not atlas.home or isinstance(request, ANY_ENGINE):
                with suppress(Sharded):
                    return (yield from self._at_entrance())
            yield from self.refresh_map()
            if not atlas.home:
                return (yield from self._at_entrance())
            answer = yield from self._among_shards(request)
        except NO_WORD as failure:
            if isinstance(failure, OutcomeUnknown):
                # What a shard was sent may differ from what the caller must repeat.
                raise OutcomeUnknown(failure.args[0], request) from None
            if self.unsettled:
                raise OutcomeUnknown(str(failure), request) from None
            raise
        if isinstance(answer, wire.ShardMap):
            atlas.learn(answer)
        return answer

    def _at_entrance(self) -> Steps[Any]:
        try:
            answer = yield from self.ask(self.atlas.entrance, self.request)
        except Sharded as news:
            # A single server has come back as a shard, and may have decided the first try.
            if news.change_sent:
                raise OutcomeUnknown(str(news), self.request) from None
            raise
        if self.atlas.home and isinstance(answer, wire.ShardMap):
            self.atlas.learn(answer)
        elif not self.atlas.shards and self.atlas.home:
            # The other engines' addresses must be known before this one fails.
            with suppress(*NO_WORD):
                yield from self.read_map(self.atlas.entrance, GLANCE)
        return answer

    def _among_shards(self, request: Any) -> Steps[Any]:
        kind = type(request)
        if kind is wire.AddShowing:
            return (yield from self._add_showing(request))
        if kind is wire.Sell:
            return (yield from pay(self, request))
        if kind is wire.ReadEvents:
            return (yield from merge_events(self, request))
        if kind in _EVERYWHERE:
            return (yield from self.everywhere(request))
        if kind in _WITHIN_ORDER:
            return (yield from self._for_order(request))
        if kind in (WholePlan, wire.GetPlan):
            plan = request.plan if kind is WholePlan else request.plan_id or request.name
            if isinstance(plan, str):
                return (yield from self.search(request, wire.UnknownPlan))[1]
            shard = yield from self._at_position(plan >> PLAN_SHIFT)
        elif kind is wire.ReadArchive:
            shard = yield from self._at_position(request.archive >> ARCHIVE_SHIFT)
        elif names := _showings_of(request):
            shard = (yield from self._shard_of_showings(names)) or self.atlas.shards[0]
        elif kind in _SEARCHES:
            return (yield from self.search(request, _SEARCHES[kind]))[1]
        elif kind in LISTINGS:
            return (yield from merge_listing(self, request))
        elif kind in (wire.ListBans, wire.Lock, wire.Book):
            # An order that names no showing is refused anywhere.
            shard = self.atlas.shards[0]
        elif hasattr(request, "order"):
            return (yield from self._for_order(request))
        else:
            shard = self._home()
        return (yield from self._ask_and_note(shard, request))

    def _home(self) -> Engines:
        return self.atlas.named(self.atlas.home) or self.atlas.shards[0]

    def _at_position(self, position: int) -> Steps[Engines]:
        if position >= len(self.atlas.shards):
            yield from self.new_shards(())
        shards = self.atlas.shards
        return shards[position if 0 <= position < len(shards) else 0]

    def _ask_and_note(self, shard: Engines, request: Any) -> Steps[Any]:
        answer = yield from self.ask(shard, request)
        if isinstance(answer, wire.Order):
            self.atlas.note_order(answer.order, shard)
        elif isinstance(answer, wire.Showing):
            remember(self.atlas.showings, answer.name, shard, CACHED_PLACES)
        return answer

    def _shard_of_showings(self, names: list[str]) -> Steps[Engines | None]:
        """None if no shard has any of them."""
        places: dict[Engines, str] = {}
        for name in names:
            shard = self.atlas.showings.get(name)
            if shard is None:
                try:
                    shard, _ = yield from self.search(wire.GetShowing(name), wire.UnknownShowing)
                except (wire.UnknownShowing, wire.InvalidRequest):
                    continue
                remember(self.atlas.showings, name, shard, CACHED_PLACES)
            places[shard] = name
        if len(places) > 1:
            where = " and ".join(f"{name} is on {shard.name}" for shard, name in places.items())
            facts = wire.Refusal(f"one request cannot span shards: {where}")
            raise wire.WrongShard(wire.Status.wrong_shard, facts)
        return next(iter(places), None)

    def _for_order(self, request: Any) -> Steps[Any]:
        atlas, order = self.atlas, request.order
        if shard := atlas.shard_of_order(order):
            with suppress(wire.UnknownOrder):
                return (yield from self.ask(shard, request))
            # It has been forgotten there, and its id may be in use elsewhere.
            atlas.forget_order(order)
        # Found by reading, so that a change goes only to the shard that it is for.
        reads_first = isinstance(request, _WITHIN_ORDER) or (
            request._changes and len(atlas.shards) > 1
        )
        question = wire.GetOrder(order) if reads_first else request
        shard, answer = yield from self.search(question, wire.UnknownOrder)
        atlas.note_order(order, shard)
        return (yield from self.ask(shard, request)) if reads_first else answer

    def _add_showing(self, request: wire.AddShowing) -> Steps[Any]:
        atlas = self.atlas
        shard = atlas.named(atlas.venues.get(request.venue or DEFAULT_VENUE, "")) or self._home()
        for _ in range(MAX_REDIRECTIONS):
            try:
                return (yield from self._ask_and_note(shard, request))
            except wire.WrongShard as refusal:
                if not atlas.named(refusal.facts.shard):
                    yield from self.await_shards(shard, len(atlas.shards) + 1)
                shard = atlas.named(refusal.facts.shard) or shard
            except wire.UnknownPlan:
                # The shard may have joined after the plan was imported.
                _, plan = yield from self.search(WholePlan(request.plan), wire.UnknownPlan)
                copy = wire.ImportPlan(plan.name, plan.seats, plan.areas, plan.focus)
                yield from self.ask(shard, copy)
        raise NotDone("the shards keep changing, and none has taken the showing")
