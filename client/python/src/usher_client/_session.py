"""The rules of connecting and resending, without I/O. Both clients follow them."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import timedelta
from typing import Any
from uuid import uuid4

from . import _schema as wire
from ._address import Address
from ._atlas import Engines
from ._compass import SCOUTING_GAP, SILENCE, Compass
from ._decode import Decoder, Reply, refusal
from ._encode import Encoder
from ._errand import ANY_ENGINE, Exchange, Sharded, wait_of
from ._errors import BadReply, Refused
from ._message import Request
from ._options import Shared

PROTOCOL_VERSION = 1
MAX_WELCOME_BYTES = 4096
MAX_REPLY_BYTES = 64 << 20

# What ends a connection, or an attempt at one.
SETBACKS = (OSError, BadReply, Refused)
# The engine did nothing, and another of its shard may be able to.
_ASK_ELSEWHERE = (wire.Status.not_leader, wire.Status.no_quorum)
# A standby's status does not say whether it has a quorum. Its refusal of any other read does.
_LEADERS_READ = wire.ListShowings(limit=1)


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

    def __init__(self, shared: Shared, engines: Engines, scouting: Address | None = None) -> None:
        self.shared = shared
        self.compass = Compass(engines, shared.connect_timeout, scouting)
        self._engines = engines
        self._is_scout = scouting is not None
        self._id = uuid4()
        self._attempt = 0
        self._welcome = wire.Welcome()
        self._question: Request[Any] = wire.Hello()
        self._leader: object = None

    def hello(self) -> bytes:
        self._attempt += 1
        return self._ask(wire.Hello(PROTOCOL_VERSION, self.shared.token, self._id, self._attempt))

    def greeted(self, reply: Reply) -> bytes | None:
        """Takes a reply of the greeting, and gives its next frame, or None once it is over.

        Raises one of SETBACKS if this engine will not do. For a shard only the leader will: a
        standby that took over in mid-pipeline would decide requests out of order.
        """
        answer = Decoder(reply).body(self._question._answer)
        if isinstance(answer, Refused):
            raise answer
        engines = self._engines
        if isinstance(answer, wire.Welcome):
            self._take_welcome(answer)
            return self._ask(wire.GetStatus()) if engines.name else None
        if not isinstance(answer, wire.ServerStatus):
            return self._ask(wire.GetStatus())
        if answer.role is not wire.ServerRole.leader:
            return self._ask(_LEADERS_READ)
        self._leader = answer.leader, answer.started_at
        if self._leader != engines.leader or not self._is_scout:
            self.compass.arrived()
            engines.leader = self._leader
        return None

    @property
    def replaceable(self) -> bool:
        """Whether another engine may take this one's place, so that its silence needs a look."""
        return bool(self._welcome.shard) and len(self.shared.atlas.entrance.addresses) > 1

    @property
    def replaced(self) -> bool:
        """Whether another leader has been met since this one."""
        return self._leader != self._engines.leader

    def scouts(self, long_poll: bool) -> list[Session]:
        """For when the engine is silent: sessions to greet the others, which may set `replaced`.

        The last may read the map instead, so that the next look includes engines that are new.
        Raises one of SETBACKS where any other engine will do.
        """
        engines, now = self._engines, time.monotonic()
        if not engines.name:
            raise TimeoutError
        # One look serves all the sessions that wait.
        if self.replaced or now - engines.scouted_at < (SILENCE if long_poll else SCOUTING_GAP):
            return []
        engines.scouted_at = now
        others = [address for address in engines.addresses if address != self.compass.address]
        scouts = [Session(self.shared, engines, address) for address in others]
        return scouts + self._surveyors(but=[self.compass.address])

    def surveyors(self) -> list[Session]:
        """For when no engine of the shard would do: a session to ask another shard for the map."""
        return self._surveyors(but=self._engines.addresses)

    def _surveyors(self, but: Collection[Address]) -> list[Session]:
        engines, now = self._engines, time.monotonic()
        if not engines.name or now - engines.surveyed_at < SILENCE:
            return []
        engines.surveyed_at = now
        witness = self.shared.atlas.take_witness(but)
        return [_Surveyor(self.shared, self.shared.atlas.entrance, witness)] if witness else []

    def check_not_replaced(self) -> None:
        if self.replaced:
            raise ConnectionError("it is silent, and another engine leads")

    def sending(self, exchange: Exchange) -> None:
        """Notes that the frame is about to be written, or raises the error that ends its errand."""
        errand, welcome = exchange.errand, self._welcome
        if welcome.shard and not self._engines.name:
            if not isinstance(exchange.request, ANY_ENGINE):
                raise Sharded(errand.change_sent)
        elif errand.catalogue is None:
            errand.catalogue = self._engines.adopt(welcome.store)
        elif errand.catalogue.store != welcome.store:
            self._engines.adopt(welcome.store)
            raise errand.failure("the server now holds other data, where seats may differ")
        if len(exchange.frame) > welcome.max_frame_bytes:
            raise errand.failure(self._too_large(exchange))
        if not exchange.first_sent_at:
            exchange.first_sent_at = time.monotonic()
        elif wait := wait_of(exchange.request):
            # The whole wait once more would outlast the deadline.
            left = timedelta(seconds=max(0, exchange.first_sent_at + wait - time.monotonic()))
            shorter = replace(exchange.request, wait=left)
            exchange.frame = Encoder({}, None).frame(exchange.id, shorter)
        exchange.sends += 1
        errand.change_sent |= exchange.request._changes

    def received(self, reply: Reply, exchange: Exchange | None) -> None:
        """Takes a reply and the exchange with its id. Raises one of SETBACKS if it is no answer."""
        if reply.status in _ASK_ELSEWHERE:
            if exchange:
                exchange.sends -= 1
                if exchange.request._changes:
                    exchange.errand.change_sent = exchange.sends > 0 or exchange.errand.resumed
            raise Decoder(reply).body(wire.Refusal)
        # Sending a malformed frame again could never help, so that refusal is the oldest request's.
        if reply.id == 0 and reply.status is not wire.Status.malformed_frame:
            raise BadReply(str(Decoder(reply).body(wire.Refusal)))
        if not self._engines.name:
            self.compass.arrived()
        self.compass.answered()

    def _ask(self, question: Request[Any]) -> bytes:
        self._question = question
        return Encoder({}, None).frame(1, question)

    def _take_welcome(self, welcome: wire.Welcome) -> None:
        if welcome.protocol_version != PROTOCOL_VERSION:
            message = f"the server speaks version {welcome.protocol_version}: update this client"
            facts = wire.Refusal(
                message, limit="protocol_version", allowed=welcome.protocol_version
            )
            raise refusal(wire.Status.unsupported_version, facts)
        engines = self._engines
        self.shared.atlas.met(self.compass.address, welcome.shard, is_entrance=not engines.name)
        if engines.name not in ("", welcome.shard):
            raise BadReply(f"it is not an engine of shard {engines.name}")
        self._welcome = welcome
        engines.reached = True
        if engines.name == welcome.shard:
            engines.adopt(welcome.store)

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


class _Surveyor(Session):
    """Its greeting reads the map. A lost leader cannot name a successor that has joined lately."""

    def greeted(self, reply: Reply) -> bytes | None:
        answer, atlas = Decoder(reply).body(self._question._answer), self.shared.atlas
        if isinstance(answer, Refused):
            raise answer
        if isinstance(answer, wire.ShardMap):
            atlas.witnessed(self.compass.address, answer)
            return None
        if not atlas.named(answer.shard):
            raise BadReply("it is not an engine of a known shard")
        return self._ask(wire.GetShardMap())
