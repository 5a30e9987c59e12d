"""The methods for tickets and the door."""

from __future__ import annotations

from . import _schema as wire
from ._base import Base, Id, narrowing, operation
from ._selling import or_random


class Visiting(Base):
    @operation
    def tickets(self, order: Id, *, buyer: str | None = None) -> wire.GetTickets:
        """The ticket codes of a sold order. With `buyer`, the order must be theirs."""
        return wire.GetTickets(order, narrowing("buyer", buyer))

    @operation
    def reissue_ticket(
        self, order: Id, code: str, *, buyer: str | None = None
    ) -> wire.ReissueTicket:
        """Voids a code, and gives its ticket a new one."""
        return wire.ReissueTicket(order, narrowing("buyer", buyer), code)

    @operation
    def scan(
        self, code: str, *, showing: str | None = None, scan: Id | None = None
    ) -> wire.ScanTicket:
        """Admits a ticket once. The same `scan` id gets the same answer."""
        return wire.ScanTicket(code, or_random(scan), narrowing("showing", showing))

    @operation
    def unscan(self, code: str, *, unscan: Id | None = None) -> wire.UnscanTicket:
        """Makes a scanned ticket unused again. The same `unscan` id undoes no later scan."""
        return wire.UnscanTicket(code, or_random(unscan))

    @operation
    def check_in(
        self,
        order: Id,
        *,
        buyer: str,
        remote: bool = False,
        version: int = 0,
        change: Id | None = None,
    ) -> wire.CheckIn:
        """Arrives, or returns from stepping out. Set `remote` if the buyer may be anywhere.

        With a `change` id that the order knows, it changes nothing, whatever came between.
        """
        return wire.CheckIn(order, buyer, remote, version, or_random(change))

    @operation
    def step_out(
        self, order: Id, *, buyer: str, version: int, change: Id | None = None
    ) -> wire.StepOut:
        """Keeps the seat for the policy's away_time. `version` is the order's.

        `change` is as in `check_in`.
        """
        return wire.StepOut(order, buyer, version, or_random(change))

    @operation
    def leave(self, order: Id, *, buyer: str) -> wire.Leave:
        """Completes the visit, and frees its seats."""
        return wire.Leave(order, buyer)
