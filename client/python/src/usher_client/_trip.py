"""The ways in which one call asks shards: one, each in turn, or all. It does no I/O."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

from . import _schema as wire
from ._atlas import Engines
from ._errand import UNEXAMINED, Errand, Pause, Steps, wait_of
from ._errors import NotDone, OutcomeUnknown, Refused, UsherError
from ._message import Request
from ._options import Shared

T = TypeVar("T")

MAP_LIFE = 1.0
MAP_PAUSE = 0.1
# What a search allows a shard at first, so that a dead one hardly delays the others' orders.
GLANCE = 1.0
# Each repeat follows news of a shard or a plan, so a few are enough.
MAX_REDIRECTIONS = 4

# After these, nothing is known of what the shard holds.
NO_WORD = (NotDone, OutcomeUnknown, wire.NoQuorum, *UNEXAMINED)


class Trip:
    def __init__(self, shared: Shared, request: Request[Any], timeout: float) -> None:
        if not isinstance(request, Request):
            raise TypeError(f"expected a request such as GetOrder, not {type(request).__name__}")
        self.shared = shared
        self.atlas = shared.atlas
        self.request = request
        self.timeout = timeout + wait_of(request)
        self.deadline = time.monotonic() + self.timeout
        # Those that were sent a change, and have not said what became of it.
        self.unsettled: set[Engines] = set()
        self._has_read_map = False

    def time_left(self) -> float:
        return self.deadline - time.monotonic()

    def ask(self, shard: Engines, request: Request[T], seconds: float | None = None) -> Steps[T]:
        deadline = self.deadline
        if seconds is not None:
            deadline = min(deadline, time.monotonic() + seconds)
        resumed = request._changes and shard in self.unsettled
        errand = Errand(self.shared, shard, request, self.timeout, deadline, resumed)
        if errand.time_left() <= 0:
            raise errand.overdue()
        try:
            answer: T = yield from errand.steps()
        except (NotDone, OutcomeUnknown, wire.NoQuorum) as failure:
            shard.failed_at = time.monotonic()
            if isinstance(failure, OutcomeUnknown):
                self.unsettled.add(shard)
            raise
        except Refused:
            shard.answered_at = time.monotonic()
            raise
        shard.answered_at = time.monotonic()
        return answer

    def read_map(self, source: Engines, seconds: float | None = None) -> Steps[None]:
        # Noted first, so that one of a crowd reads it while the others go on.
        self.atlas.read_at = time.monotonic()
        self.atlas.learn((yield from self.ask(source, wire.GetShardMap(), seconds)))
        self._has_read_map = True

    def _glance_at_map(self) -> Steps[None]:
        with suppress(*NO_WORD):
            yield from self.read_map(self.atlas.liveliest(), min(GLANCE, self.time_left() / 2))

    def refresh_map(self) -> Steps[None]:
        """Gets a map if there is none, and tries briefly for a new one if it is old."""
        atlas = self.atlas
        if atlas.shards and time.monotonic() - atlas.read_at > MAP_LIFE:
            yield from self._glance_at_map()
        while atlas.home and not atlas.shards:
            yield from self.read_map(atlas.entrance)
            if not atlas.shards:
                yield Pause(MAP_PAUSE)

    def await_shards(self, source: Engines, count: int) -> Steps[None]:
        """For when `source` knows of more shards than the map has. Its copy may lag a little."""
        yield from self.read_map(source)
        while len(self.atlas.shards) < count:
            yield Pause(MAP_PAUSE)
            yield from self.read_map(source)

    def new_shards(self, known: Sequence[Engines]) -> Steps[list[Engines]]:
        """Those that have joined since. To be asked before anything is called unknown."""
        if not self._has_read_map:
            yield from self._glance_at_map()
        if not self._has_read_map:
            yield from self.read_map(self.atlas.entrance)
        return [shard for shard in self.atlas.shards if shard not in known]

    def search(self, request: Request[T], unknown: type[Refused]) -> Steps[tuple[Engines, T]]:
        """Finds the shard that does not refuse with `unknown`, which is raised only if all do."""
        asked = sorted(self.atlas.shards, key=lambda shard: shard.is_failing)
        refusals: list[Refused] = []
        failures: dict[Engines, UsherError] = {}
        pending = asked
        for is_glance in len(asked) > 1, False, False:
            for index, shard in enumerate(pending):
                share = self.time_left() / (len(pending) - index)
                failures.pop(shard, None)
                try:
                    seconds = min(GLANCE, share) if is_glance else share
                    return shard, (yield from self.ask(shard, request, seconds))
                except unknown as refusal:
                    refusals.append(refusal)
                    self.unsettled.discard(shard)
                except NO_WORD as failure:
                    failures[shard] = failure
            if failures and not is_glance:
                break
            pending = [*failures] or (yield from self.new_shards(asked))
            asked = asked + pending
        raise next(iter(failures.values())) if failures else refusals[0]

    def everywhere(self, request: Request[T]) -> Steps[T]:
        """Makes a change on every shard that can be reached, and gives the first one's answer."""
        shards = self.atlas.shards
        answers: list[T] = []
        failures = []
        for index, shard in enumerate(shards):
            try:
                share = self.time_left() / (len(shards) - index)
                answers.append((yield from self.ask(shard, request, share)))
            except UsherError as failure:
                failures.append((shard.name, failure))
        if failures and answers:
            reasons = "; ".join(f"shard {name}: {failure}" for name, failure in failures)
            raise OutcomeUnknown(f"only some shards did it: {reasons}", request)
        if failures:
            raise failures[0][1]
        return answers[0]
