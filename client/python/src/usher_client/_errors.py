"""The three ways in which a call fails. Bad arguments raise ValueError or TypeError instead."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._message import Request
    from ._schema import Refusal, Status


class UsherError(Exception):
    """The base of Refused, NotDone and OutcomeUnknown."""


class Refused(UsherError):
    """The answer was no. Each status has a subclass; one from a later release has none.

    `facts` is the whole refusal. Its most used fields are attributes too.
    """

    status: Status

    def __init__(self, status: Status, facts: Refusal) -> None:
        super().__init__(status, facts)
        self.status = status
        self.facts = facts
        self.message = facts.message
        self.showing = facts.showing
        self.seats = facts.seats
        self.area = facts.area
        self.limit = facts.limit
        self.allowed = facts.allowed
        self.available = facts.available
        self.held = facts.held
        self.version = facts.version
        self.retry_after = facts.retry_after
        self.refund = facts.refund
        self.scanned_at = facts.scanned_at

    def __str__(self) -> str:
        return f"{self.status}: {self.message}"


class NotDone(UsherError):
    """No answer came, and this call changed nothing: it was never sent, or it only reads."""


class OutcomeUnknown(UsherError):
    """A change was sent and no answer came. Passing `request` to `call` settles it safely."""

    def __init__(self, reason: str, request: Request[Any]) -> None:
        super().__init__(reason, request)
        self.request = request

    def __str__(self) -> str:
        return f"the outcome of {type(self.request).__name__} is unknown: {self.args[0]}"


class BadReply(Exception):
    """The peer's bytes are not the protocol. Callers see it as NotDone or OutcomeUnknown."""
