"""Listings and events over all shards. Their cursors are the C++ client's, so either takes both."""

from __future__ import annotations

import heapq
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from typing import Any, Callable
from uuid import UUID

from . import _schema as wire
from ._atlas import Engines
from ._encode import EPOCH
from ._errand import Steps, wait_of
from ._trip import Trip

JOINT = "."
END = "-"
# While it waits for events, a call listens to each shard in turn for this long.
LISTENING_TURN = 0.05

Key = Callable[[Any], Any]
# The field that has the items of a page, and what they are merged by.
LISTINGS: dict[type, tuple[str, Key]] = {
    wire.ListShowings: ("showings", lambda one: (one.starts_at or EPOCH, one.name)),
    wire.ListOrders: ("orders", lambda one: one.created_at or EPOCH),
    wire.ListRefunds: ("refunds", lambda one: one.created_at or EPOCH),
    wire.ListPayments: ("payments", lambda one: (one.received_at or EPOCH, one.payment)),
    wire.ListFilings: ("filings", lambda one: one.filed_at or EPOCH),
}


def _interleave(
    runs: Sequence[Sequence[Any]], has_more: Sequence[bool], key: Key, limit: int
) -> Iterator[tuple[int, Any]]:
    """Items with the index of their run, as far as no item yet to be fetched can come earlier."""
    left = [len(run) for run in runs]
    if any(more and not count for more, count in zip(has_more, left)):
        return
    marked = [[(index, item) for item in run] for index, run in enumerate(runs)]

    def marked_key(one: tuple[int, Any]) -> Any:
        return key(one[1])

    for index, item in islice(heapq.merge(*marked, key=marked_key), limit):
        yield index, item
        left[index] -= 1
        if has_more[index] and not left[index]:
            return


def merge_listing(trip: Trip, request: Any) -> Steps[Any]:
    shards, parts = trip.atlas.shards, request.after.split(JOINT)
    if len(parts) > len(shards):
        yield from trip.new_shards(())
        shards = trip.atlas.shards
    if len(shards) == 1 or len(parts) > len(shards):
        return (yield from trip.ask(shards[0], request))
    parts += [""] * (len(shards) - len(parts))
    only = trip.atlas.venues.get(getattr(request, "venue", ""))
    field, key = LISTINGS[type(request)]

    pages = []
    for shard, part in zip(shards, parts):
        if part == END or only not in (None, shard.name):
            pages.append(request._answer())
        else:
            pages.append((yield from trip.ask(shard, replace(request, after=part))))
    runs = [getattr(page, field) for page in pages]
    used = [0] * len(shards)
    limit = min(request.limit or 100, 1000)
    for index, _ in _interleave(runs, [bool(page.next) for page in pages], key, limit):
        used[index] += 1

    for index, (shard, page, count) in enumerate(zip(shards, pages, used)):
        if runs[index] and not count:
            runs[index] = ()
            continue
        if count < len(runs[index]):
            # Only the shard can make the cursor for the middle of its page.
            page = yield from trip.ask(shard, replace(request, after=parts[index], limit=count))
        runs[index], parts[index] = getattr(page, field), page.next or END
    after = "" if set(parts) == {END} else JOINT.join(parts)
    return request._answer(tuple(heapq.merge(*runs, key=key)), after)


def _cursor_prefix(store: UUID) -> str:
    return "e" + bytes(a ^ b for a, b in zip(store.bytes[:8], store.bytes[8:])).hex()


def _event_parts(trip: Trip, after: str) -> tuple[list[Engines], list[str], list[str]]:
    """The shards, the part for each, and the parts that are left over."""
    shards, strays = trip.atlas.shards, after.split(JOINT) if after else []
    parts = [""] * len(shards)
    for index, store in enumerate(trip.atlas.stores[: len(shards)]):
        if own := [part for part in strays if part.startswith(_cursor_prefix(store))]:
            parts[index] = own[0]
            strays.remove(own[0])
    return shards, parts, strays


def merge_events(trip: Trip, request: wire.ReadEvents) -> Steps[wire.EventPage]:
    shards, parts, strays = _event_parts(trip, request.after)
    if strays:
        yield from trip.new_shards(())
        shards, parts, strays = _event_parts(trip, request.after)
    if strays:
        # For its refusal. A second part for one shard would pass alone, so then it gets the whole.
        repeated = any(part and strays[0][:17] == part[:17] for part in parts)
        after = request.after if repeated or not strays[0] else strays[0]
        return (yield from trip.ask(shards[0], replace(request, after=after)))
    if len(shards) == 1:
        return (yield from trip.ask(shards[0], request))

    until, wait = time.monotonic() + wait_of(request), 0.0
    while True:
        pages: list[wire.EventPage] = []
        for index, shard in enumerate(shards):
            turn = replace(request, after=parts[index], wait=timedelta(seconds=wait))
            pages.append((yield from trip.ask(shard, turn)))
            if pages[-1].events:
                wait = 0
            else:
                parts[index] = pages[-1].next
        wait = min(LISTENING_TURN, (until - time.monotonic()) / len(shards))
        if wait <= 0 or request.from_now or any(page.events for page in pages):
            return _event_page(pages, parts, min(request.limit or 1000, 5000))


def _event_page(pages: list[wire.EventPage], parts: list[str], limit: int) -> wire.EventPage:
    runs, has_more = [page.events for page in pages], [page.behind > 0 for page in pages]
    events = []
    for index, event in _interleave(runs, has_more, lambda one: one.decided_at or EPOCH, limit):
        others = parts[:index] + parts[index + 1 :]
        events.append(replace(event, cursor=JOINT.join(filter(None, [event.cursor, *others]))))
        parts[index] = pages[index].next if event is runs[index][-1] else event.cursor
    behind = sum(page.behind + len(page.events) for page in pages) - len(events)
    return wire.EventPage(tuple(events), JOINT.join(filter(None, parts)), behind)
