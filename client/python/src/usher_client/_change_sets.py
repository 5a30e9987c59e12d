"""Changes to many showings, all or none, as a change set of docs/reference/protocol.md."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Union
from uuid import uuid4

from . import _schema as wire
from ._call import Call, Composite, Pause, Steps
from ._encode import EPOCH
from ._errors import NotDone, OutcomeUnknown, Refused, UsherError
from ._message import Request

Change = Union[
    wire.ShowingChange, wire.AddShowing, wire.UpdateShowing, wire.CancelShowing, wire.ReopenShowing
]
ByVenue = dict[str, list[wire.ShowingChange]]

_MOST_CHANGES = 50_000
_CHANGES_PER_PIECE = 64
_SEATS_PER_PIECE = 20_000
# The server drops an open set after 15 seconds of silence.
_KEEP_OPEN_GAP = 4.0
_POLL_GAP = 0.02
_PARTS: dict[type, str] = {
    wire.AddShowing: "add",
    wire.UpdateShowing: "update",
    wire.CancelShowing: "cancel",
    wire.ReopenShowing: "reopen",
}


def as_changes(changes: Iterable[Change]) -> tuple[wire.ShowingChange, ...]:
    whole = tuple(map(_as_change, changes))
    if len(whole) > _MOST_CHANGES:
        raise ValueError(f"at most {_MOST_CHANGES} showings can change together, not {len(whole)}")
    for showing, count in Counter(map(_showing_in, whole)).items():
        if count > 1:
            raise ValueError(f"showing {showing} is listed twice")
    return whole


def _as_change(change: Change) -> wire.ShowingChange:
    if isinstance(change, wire.ShowingChange):
        return change
    if type(change) not in _PARTS:
        raise TypeError(f"expected a change such as AddShowing, not {type(change).__name__}")
    part: dict[str, Any] = {_PARTS[type(change)]: change}
    return wire.ShowingChange(**part)


def _showing_in(change: wire.ShowingChange) -> str:
    if change.add:
        return change.add.name
    part = change.update or change.cancel or change.reopen or change.block or change.unblock
    if part is None:
        raise ValueError("a ShowingChange is empty")
    return part.showing


def _place_in_halls(change: wire.ShowingChange) -> tuple[str, float]:
    """New showings go last, since the other changes may make room for them."""
    add = change.add
    return (add.hall or add.plan, (add.starts_at or EPOCH).timestamp()) if add else ("", 0)


def _piece_length(changes: Sequence[wire.ShowingChange]) -> int:
    seats = (part.seats for change in changes if (part := change.block or change.unblock))
    return max(1, min(_CHANGES_PER_PIECE, _SEATS_PER_PIECE // max([1, *map(len, seats)])))


def _by_venue(call: Call, changes: Sequence[wire.ShowingChange]) -> Steps[ByVenue]:
    venues: ByVenue = {}
    for change in sorted(changes, key=_place_in_halls):
        if change.add:
            venue = change.add.venue or "main"
        else:
            name = _showing_in(change)
            venue = (yield from call.another(wire.GetShowing(name)).showing(name)).venue
        venues.setdefault(venue, []).append(change)
    return venues


@dataclass(frozen=True)
class DryRun(Composite[list[wire.ChangeOutcome]]):
    changes: Sequence[wire.ShowingChange]

    _changes = False

    def steps(self, call: Call) -> Steps[list[wire.ChangeOutcome]]:
        # An outcome is no refusal, so nothing would be tried again with a newer plan.
        call.forget(_showing_in(each) for each in self.changes if each.block or each.unblock)
        outcomes: dict[str, wire.ChangeOutcome] = {}
        for venue, changes in (yield from _by_venue(call, self.changes)).items():
            # If any new showings clash, two neighbours do. So each piece begins with the last
            # change of the one before.
            length = _piece_length(changes)
            for first in range(0, len(changes), max(1, length - 1)):
                request = wire.CheckChanges(venue, changes[first : first + length])
                for outcome in (yield from call.another(request).steps()).outcomes:
                    outcomes.setdefault(outcome.showing, outcome)
        # A piece does not know what an earlier one cancels.
        cancelled = {change.cancel.showing for change in self.changes if change.cancel}
        for name, outcome in outcomes.items():
            if outcome.status is wire.Status.hall_clash and outcome.other in cancelled:
                outcomes[name] = wire.ChangeOutcome(name, changes=True, warnings=outcome.warnings)
        return [outcomes[_showing_in(change)] for change in self.changes]


@dataclass(frozen=True)
class ManyChanges(Composite[None]):
    changes: Sequence[wire.ShowingChange]

    _changes = True

    def steps(self, call: Call) -> Steps[None]:
        venues = yield from _by_venue(call, self.changes)
        change_set = _SetInProgress(call)
        try:
            yield from change_set.stage(venues)
        except (UsherError, ValueError, TypeError) as error:
            yield from change_set.drop()
            if isinstance(error, OutcomeUnknown):
                raise NotDone(error.args[0]) from error
            raise
        try:
            yield from change_set.commit()
        except UsherError as error:
            if isinstance(error, wire.Expired) and not change_set.is_committed:
                yield from change_set.drop()
                raise
            raise OutcomeUnknown(str(error), self) from error


class _SetInProgress:
    """Each shard has its own part of a set, and is reached by naming any of its venues."""

    def __init__(self, call: Call) -> None:
        self.is_committed = False
        self._call = call
        self._id = uuid4()
        self._venues: list[str] = []
        self._kept_open_at = time.monotonic()

    def stage(self, venues: ByVenue) -> Steps[None]:
        for venue, changes in venues.items():
            self._venues.append(venue)
            length = _piece_length(changes)
            for first in range(0, len(changes), length):
                yield from self._stage_piece(venue, changes[first : first + length])
        # A part that has been dropped must be noticed before any other is committed.
        if len(venues) > 1:
            yield from self._keep_open()

    def drop(self) -> Steps[None]:
        """What cannot be reached is dropped by the server in time."""
        with suppress(NotDone, OutcomeUnknown):
            for venue in self._venues:
                with suppress(Refused):
                    yield from self._ask(wire.DropChanges(self._id, venue))

    def commit(self) -> Steps[None]:
        for venue in self._venues:
            yield from self._ask(wire.CommitChanges(self._id, venue))
            self.is_committed = True
        for venue in self._venues:
            while (yield from self._ask(wire.GetChangeSet(self._id, venue))).left:
                yield Pause(_POLL_GAP)

    def _stage_piece(self, venue: str, piece: Sequence[wire.ShowingChange]) -> Steps[None]:
        deadline = time.monotonic() + self._call.timeout
        while True:
            if time.monotonic() - self._kept_open_at > _KEEP_OPEN_GAP:
                yield from self._keep_open()
            try:
                yield from self._ask(wire.StageChanges(self._id, venue, piece))
                return
            except wire.Busy as busy:
                pause = max(_POLL_GAP, min(busy.retry_after.total_seconds(), 1))
                if time.monotonic() + pause > deadline:
                    raise
            yield Pause(pause)

    def _keep_open(self) -> Steps[None]:
        self._kept_open_at = time.monotonic()
        for venue in self._venues:
            yield from self._ask(wire.StageChanges(self._id, venue))

    def _ask(self, request: Request[wire.ChangeSet]) -> Steps[wire.ChangeSet]:
        answer: wire.ChangeSet = yield from self._call.another(request).steps()
        return answer
