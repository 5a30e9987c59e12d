"""One asyncio connection, from dialling to its end."""

from __future__ import annotations

import asyncio
import os
from typing import Callable

from ._decode import Reply
from ._session import SETBACKS, FrameReader, Session


class Link(asyncio.Protocol):
    """Greets the engine, and then passes its replies on. With no `on_reply` it ends there."""

    transport: asyncio.WriteTransport | None = None

    def __init__(
        self,
        session: Session,
        on_reply: Callable[[Reply], None] | None = None,
        on_ready: Callable[[], None] | None = None,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[Exception] = self._loop.create_future()
        self._session = session
        self._on_reply = on_reply
        self._on_ready = on_ready or self.end
        self._frames = FrameReader()
        self._greeted = False

    @property
    def ready(self) -> bool:
        return self._greeted and not self._ended.done()

    async def run(self) -> Exception:
        """Gives the reason once the connection is of no more use."""
        pid = os.getpid()
        timer = self._loop.call_later(self._session.compass.aim(), self._end_unless_greeted)
        opening = self._loop.create_task(self._open())
        try:
            return await self._ended
        finally:
            # A forked child shares the parent's epoll set, and must leave it alone.
            if os.getpid() == pid and not self._loop.is_closed():
                timer.cancel()
                opening.cancel()
                if self.transport:
                    self.transport.abort()

    def end(self, error: Exception | None = None) -> None:
        if not self._ended.done():
            self._ended.set_result(error or ConnectionError("the connection closed"))

    def write(self, data: bytes) -> None:
        if self.transport:
            self.transport.write(data)

    def data_received(self, data: bytes) -> None:
        try:
            for reply in self._frames.feed(data):
                if self._ended.done():
                    return
                if self._greeted and self._on_reply:
                    self._on_reply(reply)
                elif question := self._session.greeted(reply):
                    self.write(question)
                else:
                    self._greeted = True
                    self._on_ready()
        except SETBACKS as error:
            self.end(error)

    def eof_received(self) -> None:
        self.end()

    def connection_lost(self, error: Exception | None) -> None:
        self.end(error)

    async def _open(self) -> None:
        host, port = self._session.compass.address
        try:
            self.transport, _ = await self._loop.create_connection(
                lambda: self, host, port, ssl=self._session.shared.tls
            )
            self.write(self._session.hello())
        except Exception as error:
            self.end(error)

    def _end_unless_greeted(self) -> None:
        if not self._greeted:
            self.end(TimeoutError())
