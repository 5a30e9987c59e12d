"""Reads seats as people type them, by the rules of client/cpp/seat_names.cpp."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from ._schema import Plan, Refusal, Seat, Status, UnknownSeat

_WIDE = [*range(0xFF10, 0xFF1A), *range(0xFF21, 0xFF3B), *range(0xFF41, 0xFF5B), 0xFF0D, 0xFF0E]
_PLAIN = {
    **{code: chr(code - 0xFEE0) for code in _WIDE},
    **dict.fromkeys((0x2010, 0x2011, 0x2212), "-"),
    **dict.fromkeys((0xFEFF, 0x200B, 0x200E, 0x200F, 0x2060, 0xAD), ""),
}
_LUMPED = {
    **dict.fromkeys(map(ord, " -\u2012\u2013\u2014\u2015"), "_"),
    **dict.fromkeys(map(ord, "\u2018\u2019\u02bc"), "'"),
}
_LIST_SIGN = re.compile("[,;\uff0c\uff1b\u3001]")
_RANGE_SIGN = re.compile("(?=(-|\\.\\.|~|\uff5e|\u2013|\u2014| to | bis |\u81f3))")
_NUMBERED = re.compile("(.*?)([0-9]+)([^0-9]*)")
_LONGEST_RANGE = 408


def clean_name(text: str) -> str:
    """The spelling in which an import stores a name."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_PLAIN)).split())


def folded(text: str) -> str:
    """What all spellings of one name have in common."""
    compatible = unicodedata.normalize("NFKC", clean_name(text))
    return unicodedata.normalize("NFKC", compatible.casefold()).translate(_LUMPED)


def _joined(*parts: str) -> str:
    return clean_name("-".join(filter(None, parts)).replace(",", ""))


def _numbered(seat: Seat) -> tuple[str, int, str] | None:
    parts = _NUMBERED.fullmatch(seat.number)
    return (parts[1], int(parts[2]), parts[3]) if parts else None


def _range_ends(text: str) -> Iterator[tuple[str, str]]:
    for sign in _RANGE_SIGN.finditer(text if len(text) <= _LONGEST_RANGE else "", 1):
        yield text[: sign.start()].strip(), text[sign.end(1) :].strip()


class SeatNames:
    """Finds the seats of a plan by id, or by section, row and number, in any spelling."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._named: dict[str, list[tuple[str, int]]] = {}
        for index, seat in enumerate(plan.seats):
            for name in {seat.id, _joined(seat.section, seat.row, seat.number)}:
                self._named.setdefault(folded(name), []).append((name, index))

    def find(self, typed: str, showing: str) -> list[int]:
        """The indexes for a seat, a range or a list. Raises UnknownSeat, with any candidates."""
        if whole := self._find_one(typed, showing):
            return whole
        parts = [part.strip() for part in _LIST_SIGN.split(clean_name(typed)) if part.strip()]
        seats: list[int] = []
        for part in parts or [typed]:
            found = self._find_one(part, showing) or self._find_range(part, showing)
            if not found:
                raise self._refusal(f"{showing} has no seat {part}", showing, [part])
            seats += found
            # So many have one twice, which the server refuses.
            if len(seats) > len(self._plan.seats):
                break
        return seats

    def _refusal(self, message: str, showing: str, seats: list[str]) -> UnknownSeat:
        facts = Refusal(message, showing, self._plan.plan_id, tuple(seats))
        return UnknownSeat(Status.unknown_seat, facts)

    def _find_one(self, typed: str, showing: str) -> list[int]:
        seats, clean = self._plan.seats, clean_name(typed)
        alike = self._named.get(folded(typed), []) if clean else []
        found = sorted(
            {index for _, index in alike if seats[index].id == clean}
            or {index for name, index in alike if name == typed}
            or {index for name, index in alike if clean_name(name) == clean}
            or {index for _, index in alike}
        )
        if len(found) <= 1:
            return found
        ids = [seats[index].id for index in found]
        message = f"'{typed}' could be the seat {' or '.join(ids)}: give one of these ids"
        raise self._refusal(message, showing, ids)

    def _find_range(self, typed: str, showing: str) -> list[int]:
        seats = self._plan.seats
        readings = set()
        for left, right in _range_ends(typed):
            for first in self._find_one(left, showing) if right else []:
                # After A-1 a number is one of that row. After the id 17 it is another id.
                in_row = _joined(seats[first].section, seats[first].row, right)
                for end in [right] if left.isdigit() else [right, in_row]:
                    for last in self._find_one(end, showing):
                        readings.add(self._between(first, last))
        readings.discard(())
        if len(readings) > 1:
            ranges = " or ".join(f"{seats[r[0]].id}..{seats[r[-1]].id}" for r in sorted(readings))
            raise self._refusal(f"'{typed}' could be {ranges}: list the seats", showing, [typed])
        return list(readings.pop()) if readings else []

    def _between(self, first: int, last: int) -> tuple[int, ...]:
        seats = self._plan.seats
        one, other = _numbered(seats[first]), _numbered(seats[last])
        if not one or not other or one[0] != other[0]:
            return ()
        row = seats[first].section, seats[first].row
        start, end = first, first
        while start > 0 and (seats[start - 1].section, seats[start - 1].row) == row:
            start -= 1
        while end < len(seats) and (seats[end].section, seats[end].row) == row:
            end += 1
        low, high = sorted((one, other))
        found = tuple(
            at for at in range(start, end) if (own := _numbered(seats[at])) and low <= own <= high
        )
        return found if last in found else ()
