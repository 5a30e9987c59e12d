"""The methods that need the role admin."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Callable, TypeVar

from . import _schema as wire
from ._base import Base, listing, operation
from ._message import Request
from ._streams import Pager

if TYPE_CHECKING:
    from ._base import Operation, P

T = TypeVar("T")


def _with_fields_of(request: Callable[P, Request[T]]) -> Operation[P, T]:
    """A method whose arguments are the fields of the request."""

    def make(self: Base, /, *arguments: P.args, **keywords: P.kwargs) -> Request[T]:
        return request(*arguments, **keywords)

    make.__doc__ = f"Sends {request.__doc__}."
    return operation(make)


class Managing(Base):
    add_showing = _with_fields_of(wire.AddShowing)
    update_showing = _with_fields_of(wire.UpdateShowing)

    @operation
    def cancel_showing(self, showing: str) -> wire.CancelShowing:
        """Ends the sale for good. The server then releases and refunds its orders."""
        return wire.CancelShowing(showing)

    @operation
    def place_venue(self, venue: str, *, shard: str) -> wire.PlaceVenue:
        """Says where a venue's showings will live, before it has any. Once placed it stays."""
        return wire.PlaceVenue(venue, shard)

    @operation
    def add_ban(
        self,
        *,
        buyer: str = "",
        device: str = "",
        until_at: datetime | None = None,
        reason: str = "",
    ) -> wire.AddBan:
        """Puts a buyer or a device on the block list."""
        return wire.AddBan(buyer, device, until_at, reason)

    @operation
    def lift_ban(self, *, buyer: str = "", device: str = "") -> wire.LiftBan:
        """Takes a buyer or a device off the block list."""
        return wire.LiftBan(buyer, device)

    @listing
    def bans(self) -> Pager[wire.Ban]:
        """The bans that are in force."""
        return Pager(wire.ListBans(), "bans")
