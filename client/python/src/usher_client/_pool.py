"""The blocking client's connections. Each serves one thread at a time, in a session of its own."""

from __future__ import annotations

import queue
import socket
import ssl
import threading
import time
from contextlib import closing, suppress

from ._atlas import Engines
from ._compass import SCOUTING_GAP, SILENCE
from ._decode import Reply
from ._errand import Exchange, wait_of
from ._errors import BadReply
from ._options import Shared
from ._session import SETBACKS, FrameReader, Session


class Channel:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._socket: socket.socket | None = None
        self._frames = FrameReader()

    def exchange(self, exchange: Exchange) -> Reply:
        errand, session = exchange.errand, self._session
        # Finding out first that an idle connection has closed keeps "not done" from "unknown".
        if self._socket and (session.replaced or not _is_quiet(self._socket)):
            self.close()
        while errand.time_left() > 0:
            try:
                connection = self._socket or self._connect(errand.deadline)
            except SETBACKS as error:
                self._recover(exchange, error)
                continue
            session.sending(exchange)
            try:
                reply = self._round_trip(connection, exchange.frame, errand.deadline, exchange)
                session.received(reply, exchange if reply.id == exchange.id else None)
                if reply.id not in (exchange.id, 0):
                    raise BadReply("a reply to no request")
                return reply
            except SETBACKS as error:
                self._recover(exchange, error)
        raise errand.overdue(session.compass.cause)

    def close(self) -> None:
        # Never a shutdown: after a fork, that would end the parent's connection too.
        connection, self._socket = self._socket, None
        if connection:
            connection.close()

    def _recover(self, exchange: Exchange, error: Exception) -> None:
        self.close()
        pause = self._session.compass.setback(error)
        if pause is None:
            raise exchange.errand.failure(self._session.compass.cause) from None
        if pause:
            for surveyor in self._session.surveyors():
                self._send_out(surveyor, exchange)
            time.sleep(max(0, min(pause, exchange.errand.time_left())))

    def _connect(self, deadline: float) -> socket.socket:
        shared, compass = self._session.shared, self._session.compass
        deadline = min(deadline, time.monotonic() + compass.aim())
        address = compass.address
        self._frames = FrameReader()
        self._socket = socket.create_connection(address, _time_until(deadline))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if shared.tls:
            self._socket.settimeout(_time_until(deadline))
            self._socket = shared.tls.wrap_socket(self._socket, server_hostname=address.host)
        frame: bytes | None = self._session.hello()
        while frame:
            frame = self._session.greeted(self._round_trip(self._socket, frame, deadline))
        return self._socket

    def _round_trip(
        self,
        connection: socket.socket,
        frame: bytes,
        deadline: float,
        exchange: Exchange | None = None,
    ) -> Reply:
        connection.settimeout(_time_until(deadline))
        connection.sendall(frame)
        watched, patience = exchange if self._session.replaceable else None, SILENCE
        while True:
            left = _time_until(deadline)
            connection.settimeout(min(left, patience) if watched else left)
            try:
                data = connection.recv(65536)
            except socket.timeout:
                if not watched or left <= patience:
                    raise
                self._look_for_leader(watched)
                patience = SCOUTING_GAP
                continue
            if not data:
                raise ConnectionError("the connection closed")
            for reply in self._frames.feed(data):
                return reply

    def _look_for_leader(self, exchange: Exchange) -> None:
        for scout in self._session.scouts(long_poll=wait_of(exchange.request) > 0):
            self._send_out(scout, exchange)
            self._session.check_not_replaced()
        self._session.check_not_replaced()

    @staticmethod
    def _send_out(scout: Session, exchange: Exchange) -> None:
        with suppress(*SETBACKS), closing(Channel(scout)) as channel:
            channel._connect(exchange.errand.deadline)


class Pool:
    """One process's channels to one shard. The last used is used next, so a lone thread has one."""

    def __init__(self, shared: Shared, engines: Engines, size: int) -> None:
        self.turn = threading.Lock()
        self._shared = shared
        self._engines = engines
        self._size = size
        self._closed = False
        self._channels: list[Channel] = []
        # None stands for a channel that has not been made yet.
        self._idle: queue.LifoQueue[Channel | None] = queue.LifoQueue()
        for _ in range(size):
            self._idle.put(None)

    def exchange(self, exchange: Exchange) -> Reply:
        try:
            channel = self._idle.get(timeout=max(0, exchange.errand.time_left()))
        except queue.Empty:
            busy = f"all {self._size} connections are in use; raise max_connections"
            raise exchange.errand.overdue(busy) from None
        if channel is None:
            channel = Channel(Session(self._shared, self._engines))
            self._channels.append(channel)
        try:
            return channel.exchange(exchange)
        except BaseException:
            # After an interruption the next reply on it might be this call's.
            channel.close()
            raise
        finally:
            self._idle.put(channel)
            if self._closed:
                self.close()

    def close(self) -> None:
        """Closes the idle connections now, and the others when their calls end."""
        self._closed = True
        with self._idle.mutex:
            for channel in filter(None, self._idle.queue):
                channel.close()

    def abandon(self) -> None:
        """After a fork: gives up this process's copies of the descriptors, and takes no lock."""
        for channel in self._channels:
            channel.close()


def _time_until(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimeoutError("timed out")
    return left


def _is_quiet(connection: socket.socket) -> bool:
    connection.settimeout(0)
    try:
        connection.recv(1)
    except OSError as error:
        return isinstance(error, (BlockingIOError, ssl.SSLWantReadError))
    return False
