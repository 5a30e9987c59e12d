"""Turns a frame into an answer or a refusal, by the kinds that the generated module gives.

It reads with `struct`: the library's reader looks each field up in the vtable through several
calls, where this works a vtable out once.
"""

from __future__ import annotations

import struct
from dataclasses import fields
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from typing import Any, Callable
from uuid import UUID

from . import _schema
from ._encode import CODES, EPOCH, MILLISECOND
from ._errors import BadReply, Refused
from ._message import Message
from ._money import from_minor
from ._schema import REFUSALS, Refusal, Status
from ._seating import Seating, SeatStates

_uint = struct.Struct("<I").unpack_from
_int = struct.Struct("<i").unpack_from
_ushort = struct.Struct("<H").unpack_from
_DAMAGE = (struct.error, IndexError, ValueError, RecursionError)
_LAST_MS = (datetime.max.replace(tzinfo=timezone.utc) - EPOCH) // MILLISECOND
_FIRST_MS = (datetime.min.replace(tzinfo=timezone.utc) - EPOCH) // MILLISECOND


def refusal(status: Status, facts: Refusal) -> Refused:
    return REFUSALS.get(status, Refused)(status, facts)


def _locate(data: bytes, at: int) -> tuple[int, bytes]:
    """Follows an offset to a table. Gives its position, and its vtable's entries."""
    at += _uint(data, at)[0]
    vtable = at - _int(data, at)[0]
    return at, data[vtable + 4 : vtable + _ushort(data, vtable)[0]]


class Reply:
    """A frame whose envelope has been read."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        try:
            at, entries = _locate(data, 4)
            id_at, status_at, type_at, body_at = struct.unpack_from("<4H", entries + bytes(8))
            self.id: int = struct.unpack_from("<Q", data, at + id_at)[0] if id_at else 0
            self.status = Status(_ushort(data, at + status_at)[0]) if status_at else Status.ok
            self.body_type = data[at + type_at] if type_at and body_at else 0
            self.body_at = at + body_at
        except _DAMAGE as error:
            raise BadReply("a reply is damaged") from error


class Decoder:
    """Decodes one reply. If it has put plans in `missing`, fetch them and decode again."""

    def __init__(
        self,
        reply: Reply,
        seating: Callable[[int], Seating | None] = lambda _: None,
    ) -> None:
        self.reply = reply
        self.data = reply.data
        self.find_seating = seating
        self.missing: set[int] = set()
        # Those of the latest table to have such a field: amounts and seats never come before it.
        self.currency = ""
        self.plan_id = 0

    def body(self, answer: type[Message]) -> Any:
        """An instance of `answer`, or the Refused to raise."""
        reply = self.reply
        try:
            if reply.status is not Status.ok:
                known = reply.body_type == Refusal._number
                facts = self.table(reply.body_at, Refusal) if known else Refusal()
                return refusal(reply.status, facts)
            if reply.body_type != answer._number:
                raise BadReply(f"the reply is not a {answer.__name__}")
            return self.table(reply.body_at, answer)
        except _DAMAGE as error:
            raise BadReply("a reply is damaged") from error

    def table(self, at: int, table: Any) -> Any:
        at, entries = _locate(self.data, at)
        message = object.__new__(table)
        # Absent fields are left to the defaults of the class.
        values = message.__dict__
        for name, offset, read in _layout(table, entries):
            values[name] = read(self, offset and at + offset)
        return message

    def vector(self, at: int) -> tuple[int, int]:
        """The position of its first element, and their number."""
        if not at:
            return 0, 0
        at += _uint(self.data, at)[0]
        count = _uint(self.data, at)[0]
        if count > len(self.data) - at - 4:
            raise IndexError
        return at + 4, count

    def raw(self, at: int) -> bytes:
        start, count = self.vector(at)
        return self.data[start : start + count]

    def string(self, at: int) -> str:
        return self.raw(at).decode("utf-8", "replace")

    def uuid(self, at: int) -> UUID:
        return UUID(bytes=self.data[at : at + 16])

    def note_currency(self, at: int) -> str:
        self.currency = self.string(at)
        return self.currency

    def note_plan_id(self, at: int) -> int:
        self.plan_id = _uint(self.data, at)[0] if at else 0
        return self.plan_id

    def seating(self) -> Seating | None:
        seating = self.find_seating(self.plan_id)
        if seating is None and self.plan_id:
            self.missing.add(self.plan_id)
        return seating

    def seat(self, index: int) -> str:
        seating = self.seating()
        return seating.ids[index] if seating and index < len(seating.ids) else f"#{index}"

    def area(self, index: int) -> str:
        seating = self.seating()
        return seating.plan.areas[index].name if seating else f"#{index}"

    def states(self, at: int) -> Any:
        packed = self.raw(at)
        seating = self.seating() if packed else None
        if seating and len(packed) * 4 < len(seating.ids):
            raise IndexError
        return SeatStates(seating, packed) if seating else {}

    def amount(self, minor: int) -> Any:
        return from_minor(minor, self.currency)

    def time(self, milliseconds: int) -> datetime | None:
        return EPOCH + self.duration(milliseconds) if milliseconds else None

    def duration(self, milliseconds: int) -> timedelta:
        return MILLISECOND * max(_FIRST_MS, min(milliseconds, _LAST_MS))


# Takes the value's position, which is 0 for an absent field.
Reader = Callable[[Decoder, int], Any]


def _vector_reader(kind: str) -> Reader:
    read, size = _reader(kind), struct.calcsize(CODES.get(kind.rpartition(":")[2], "I"))

    def read_all(decoder: Decoder, at: int) -> tuple[Any, ...]:
        start, count = decoder.vector(at)
        return tuple([read(decoder, each) for each in range(start, start + count * size, size)])

    return read_all


@lru_cache(maxsize=None)
def _reader(kind: str) -> Reader:
    if kind[0] == "[":
        return _vector_reader(kind[1:-1])
    if kind[0] == "{":
        read = _vector_reader(kind[1:-1])
        key, value = (field.name for field in fields(getattr(_schema, kind[1:-1])))
        return lambda it, at: {getattr(one, key): getattr(one, value) for one in read(it, at)}
    if kind in ("string", "uuid", "states", "bytes"):
        method: Reader = getattr(Decoder, kind.replace("bytes", "raw"))
        return method
    name, _, storage = kind.partition(":")
    if not storage and name not in CODES:
        table = getattr(_schema, name)
        return lambda it, at: it.table(at, table)
    unpack = struct.Struct("<" + CODES[storage or name]).unpack_from
    if storage:
        enum = getattr(_schema, name)
        return lambda it, at: enum(unpack(it.data, at)[0])
    if name in ("seat", "area", "amount", "time", "duration"):
        convert = getattr(Decoder, name)
        return lambda it, at: convert(it, unpack(it.data, at)[0] if at else 0)
    return lambda it, at: unpack(it.data, at)[0]


@lru_cache(maxsize=4096)
def _layout(table: Any, entries: bytes) -> list[tuple[str, int, Reader]]:
    """What to read of a table with this vtable: each field's name, offset and reader."""
    kinds = table._kinds.split()
    offsets = struct.unpack_from(f"<{len(kinds)}H", entries + bytes(2 * len(kinds)))
    notes = {"currency": Decoder.note_currency, "plan_id": Decoder.note_plan_id}
    first: list[tuple[str, int, Reader]] = []
    rest: list[tuple[str, int, Reader]] = []
    for field, kind, offset in zip(fields(table), kinds, offsets):
        if field.name in notes:
            first.append((field.name, offset, notes[field.name]))
        # The class has no default for these: even a zero depends on the currency or the plan.
        elif offset or kind in ("amount", "area", "states") or kind[0] == "{":
            rest.append((field.name, offset, _reader(kind.rstrip("?"))))
    return first + rest
