"""The blocking client's connections. Each serves one thread at a time, in a session of its own."""

from __future__ import annotations

import queue
import socket
import ssl
import threading
import time

from ._decode import Reply
from ._errand import Exchange
from ._errors import BadReply
from ._options import Shared
from ._session import SETBACKS, FrameReader, Session


class Channel:
    def __init__(self, shared: Shared) -> None:
        self._session = Session(shared)
        self._socket: socket.socket | None = None
        self._frames = FrameReader()

    def exchange(self, exchange: Exchange) -> Reply:
        errand, session = exchange.errand, self._session
        # Finding out first that an idle connection has closed keeps "not done" from "unknown".
        if self._socket and not _is_quiet(self._socket):
            self.close()
        while errand.time_left() > 0:
            try:
                connection = self._socket or self._connect(errand.deadline)
            except SETBACKS as error:
                self._recover(exchange, error)
                continue
            session.sending(exchange)
            try:
                reply = self._round_trip(connection, exchange.frame, errand.deadline)
                session.received(reply, exchange if reply.id == exchange.id else None)
                if reply.id not in (exchange.id, 0):
                    raise BadReply("a reply to no request")
                return reply
            except SETBACKS as error:
                self._recover(exchange, error)
        raise errand.overdue(session.cause)

    def close(self) -> None:
        # Never a shutdown: after a fork, that would end the parent's connection too.
        connection, self._socket = self._socket, None
        if connection:
            connection.close()

    def _recover(self, exchange: Exchange, error: Exception) -> None:
        self.close()
        pause = self._session.setback(error)
        if pause is None:
            raise exchange.errand.failure(self._session.cause) from None
        time.sleep(max(0, min(pause, exchange.errand.time_left())))

    def _connect(self, deadline: float) -> socket.socket:
        shared, address = self._session.shared, self._session.address
        deadline = min(deadline, time.monotonic() + shared.connect_timeout)
        self._frames = FrameReader()
        self._socket = socket.create_connection(address, _time_until(deadline))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if shared.tls:
            self._socket.settimeout(_time_until(deadline))
            self._socket = shared.tls.wrap_socket(self._socket, server_hostname=address.host)
        self._session.greeted(self._round_trip(self._socket, self._session.hello(), deadline))
        return self._socket

    def _round_trip(self, connection: socket.socket, frame: bytes, deadline: float) -> Reply:
        connection.settimeout(_time_until(deadline))
        connection.sendall(frame)
        while True:
            connection.settimeout(_time_until(deadline))
            data = connection.recv(65536)
            if not data:
                raise ConnectionError("the connection closed")
            for reply in self._frames.feed(data):
                return reply


class Pool:
    """The channels of one process. The one used last is used next, so a lone thread has one."""

    def __init__(self, shared: Shared, size: int) -> None:
        self.turn = threading.Lock()
        self._shared = shared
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
            channel = Channel(self._shared)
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
