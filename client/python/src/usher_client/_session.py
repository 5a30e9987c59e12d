"""The rules of connecting and resending, without I/O. Both clients follow them."""

from __future__ import annotations

from collections.abc import Iterator
from uuid import uuid4

from . import _schema as wire
from ._decode import Decoder, Reply, refusal
from ._encode import Encoder
from ._errand import Exchange
from ._errors import BadReply, Refused
from ._options import Address, Shared

PROTOCOL_VERSION = 1
MAX_WELCOME_BYTES = 4096
MAX_REPLY_BYTES = 64 << 20
FIRST_PAUSE = 0.01
LONGEST_PAUSE = 0.5

# What ends a connection, or an attempt at one.
SETBACKS = (OSError, BadReply, Refused)
# The engine did nothing, and another of its shard may be able to.
_ASK_ELSEWHERE = (wire.Status.not_leader, wire.Status.no_quorum)
# Refusals that another connection may not meet.
_PASSING = (wire.TooManyConnections, wire.TimedOut, wire.Busy, wire.NotLeader, wire.NoQuorum)


class FrameReader:
    """Cuts the bytes of one connection into replies."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._greeted = False

    def feed(self, data: bytes) -> Iterator[Reply]:
        buffer = self._buffer
        buffer += data
        while len(buffer) >= 4:
            size = 4 + int.from_bytes(buffer[:4], "little")
            if not self._greeted and size > MAX_WELCOME_BYTES:
                raise BadReply("it does not answer like an Usher server: check the port")
            if size > MAX_REPLY_BYTES:
                raise BadReply(f"a reply of {size} bytes is over the limit")
            if len(buffer) < size:
                return
            frame = bytes(buffer[:size])
            del buffer[:size]
            self._greeted = True
            yield Reply(frame)


class Session:
    """A series of connections, of which the server lets only the newest decide anything."""

    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        # Why the latest connection failed, until a reply comes.
        self.cause: Exception | str = ""
        self._id = uuid4()
        self._attempt = 0
        self._index = shared.preferred
        self._welcome = wire.Welcome()
        self._reasons: dict[Address, str] = {}
        self._pause = FIRST_PAUSE

    @property
    def address(self) -> Address:
        return self.shared.addresses[self._index]

    def hello(self) -> bytes:
        self._attempt += 1
        hello = wire.Hello(PROTOCOL_VERSION, self.shared.token, self._id, self._attempt)
        return Encoder({}, None).frame(1, hello)

    def greeted(self, reply: Reply) -> None:
        """Takes the reply to the hello. Raises one of SETBACKS unless it is a welcome."""
        welcome = Decoder(reply).body(wire.Welcome)
        if isinstance(welcome, Refused):
            raise welcome
        if welcome.protocol_version != PROTOCOL_VERSION:
            message = f"the server speaks version {welcome.protocol_version}: update this client"
            facts = wire.Refusal(message, allowed=welcome.protocol_version)
            raise refusal(wire.Status.unsupported_version, facts)
        self._welcome = welcome
        self.shared.adopt(welcome.store)

    def sending(self, exchange: Exchange) -> None:
        """Notes that the frame is about to be written, or raises the error that ends its errand."""
        errand, welcome = exchange.errand, self._welcome
        if errand.catalogue is None:
            errand.catalogue = self.shared.adopt(welcome.store)
        elif errand.catalogue.store != welcome.store:
            self.shared.adopt(welcome.store)
            raise errand.failure("the server now holds other data, where seats may differ")
        if len(exchange.frame) > welcome.max_frame_bytes:
            raise errand.failure(self._too_large(exchange))
        exchange.sends += 1
        errand.change_sent |= exchange.request._changes

    def received(self, reply: Reply, exchange: Exchange | None) -> None:
        """Takes a reply and the exchange with its id. Raises one of SETBACKS if it is no answer."""
        if reply.status in _ASK_ELSEWHERE:
            if exchange:
                exchange.sends -= 1
                if exchange.request._changes:
                    exchange.errand.change_sent = exchange.sends > 0
            raise Decoder(reply).body(wire.Refusal)
        # Sending a malformed frame again could never help, so that refusal is the oldest request's.
        if reply.id == 0 and reply.status is not wire.Status.malformed_frame:
            raise BadReply(str(Decoder(reply).body(wire.Refusal)))
        self.shared.preferred = self._index
        self.cause = ""
        self._reasons.clear()
        self._pause = FIRST_PAUSE

    def setback(self, error: Exception) -> float | None:
        """Moves to the next address. Gives the pause before trying it, or None to give up."""
        self._reasons[self.address] = f"{self.address}: {str(error) or 'timed out'}"
        self.cause = "; ".join(self._reasons.values())
        self._index = (self._index + 1) % len(self.shared.addresses)
        if isinstance(error, Refused) and not isinstance(error, _PASSING):
            self.cause = error
        elif self.address not in self._reasons:
            return 0
        elif self.shared.catalogue is not None:
            pause, self._pause = self._pause, min(2 * self._pause, LONGEST_PAUSE)
            return pause
        # A server that was never reached is more likely a mistake than a restart.
        self._reasons.clear()
        return None

    def _too_large(self, exchange: Exchange) -> Refused:
        needed, role, limit = exchange.request._role, self._welcome.role, "max_frame_bytes"
        # A role that cannot import plans has a lower limit, and then the role is the thing to mend.
        if role.value < needed.value:
            message = f"this needs the role {needed}, and the token has the role {role}"
            return refusal(wire.Status.unauthorized, wire.Refusal(message))
        allowed = self._welcome.max_frame_bytes
        message = f"the request is over the limit of {allowed} bytes"
        facts = wire.Refusal(message, limit=limit, allowed=allowed)
        return refusal(wire.Status.frame_too_large, facts)
