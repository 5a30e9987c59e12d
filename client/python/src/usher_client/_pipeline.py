"""The asyncio client's connection, which all the tasks of one event loop share.

A task of its own connects and reconnects, and callers only wait on futures. So cancelling a caller
can never leave half a frame written or a reply unread.
"""

from __future__ import annotations

import asyncio
import os
from collections import OrderedDict
from typing import Callable

from ._decode import Reply
from ._errand import Exchange
from ._errors import UsherError
from ._options import Shared
from ._session import SETBACKS, FrameReader, Session

# A server reads no further ahead by default. The rest wait here, where they are surely not done.
MAX_IN_FLIGHT = 2048


class _Link(asyncio.Protocol):
    """One connection. `ended` gives the reason once it is of no more use."""

    def __init__(self, on_reply: Callable[[Reply], None]) -> None:
        self.ended: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self.on_reply = on_reply
        self._frames = FrameReader()

    def data_received(self, data: bytes) -> None:
        try:
            for reply in self._frames.feed(data):
                if not self.ended.done():
                    self.on_reply(reply)
        except SETBACKS as error:
            self.end(error)

    def eof_received(self) -> None:
        self.end(None)

    def connection_lost(self, error: Exception | None) -> None:
        self.end(error)

    def end(self, error: Exception | None) -> None:
        if not self.ended.done():
            self.ended.set_result(error or ConnectionError("the connection closed"))


class _Waiter:
    timer: asyncio.TimerHandle

    def __init__(self, exchange: Exchange, future: asyncio.Future[Reply]) -> None:
        self.exchange = exchange
        self.future = future
        self.replies_before = 0

    def fail(self, error: UsherError) -> None:
        self.timer.cancel()
        if not self.future.done():
            self.future.set_exception(error)


class Pipeline:
    def __init__(self, shared: Shared) -> None:
        self.turn = asyncio.Lock()
        self._loop = asyncio.get_running_loop()
        self._pid = os.getpid()
        self._session = Session(shared)
        self._unsent: OrderedDict[int, _Waiter] = OrderedDict()
        self._in_flight: dict[int, _Waiter] = {}
        self._keeper: asyncio.Task[None] | None = None
        self._link: _Link | None = None
        self._transport: asyncio.WriteTransport | None = None
        # Set from the welcome until the connection ends.
        self._ready = False
        self._flush_due = False
        self._closed = False
        self._replies = 0

    async def exchange(self, exchange: Exchange) -> Reply:
        if self._closed:
            raise exchange.errand.failure("the client was closed")
        waiter = self._unsent[exchange.id] = _Waiter(exchange, self._loop.create_future())
        waiter.timer = self._loop.call_later(exchange.errand.time_left(), self._expire, waiter)
        if self._keeper is None or self._keeper.done():
            self._keeper = self._loop.create_task(self._keep_connected())
        self._flush_soon()
        try:
            return await waiter.future
        finally:
            # One that is in flight keeps its timer, which may yet find the connection dead.
            if self._unsent.pop(exchange.id, None):
                waiter.timer.cancel()

    async def close(self) -> None:
        self._closed = True
        self._fail_all("the client was closed")
        if self._keeper:
            self._keeper.cancel()
            await asyncio.wait([self._keeper])

    async def _keep_connected(self) -> None:
        while self._unsent:
            try:
                error = await self._run_connection()
            finally:
                # A forked child shares the parent's epoll set, and must leave it alone.
                if os.getpid() == self._pid and not self._loop.is_closed():
                    self._disconnect()
            if not self._unsent and isinstance(error, ConnectionError):
                return
            pause = self._session.setback(error)
            if pause is None:
                self._fail_all(self._session.cause)
            else:
                await asyncio.sleep(pause)

    async def _run_connection(self) -> Exception:
        link = self._link = _Link(self._on_reply)
        opening = self._loop.create_task(self._open(link))
        timer = self._loop.call_later(self._session.shared.connect_timeout, self._end_unless_ready)
        try:
            return await link.ended
        finally:
            if not self._loop.is_closed():
                timer.cancel()
                opening.cancel()

    async def _open(self, link: _Link) -> None:
        host, port = self._session.address
        try:
            self._transport, _ = await self._loop.create_connection(
                lambda: link, host, port, ssl=self._session.shared.tls
            )
            self._transport.write(self._session.hello())
        except Exception as error:
            link.end(error)

    def _end_unless_ready(self) -> None:
        if self._link and not self._ready:
            self._link.end(TimeoutError())

    def _disconnect(self) -> None:
        if self._transport:
            self._transport.abort()
        self._link, self._transport, self._ready = None, None, False
        waiters = (*self._in_flight.values(), *self._unsent.values())
        self._unsent = OrderedDict(
            (waiter.exchange.id, waiter) for waiter in waiters if not waiter.future.done()
        )
        self._in_flight.clear()

    def _fail_all(self, cause: Exception | str) -> None:
        for waiters in (self._in_flight, self._unsent):
            for waiter in waiters.values():
                waiter.fail(waiter.exchange.errand.failure(cause))
            waiters.clear()

    def _flush_soon(self) -> None:
        # All that is asked in one turn of the loop leaves in one write.
        if self._ready and self._unsent and not self._flush_due:
            self._flush_due = True
            self._loop.call_soon(self._flush)

    def _flush(self) -> None:
        self._flush_due = False
        if not (self._ready and self._transport and self._link) or self._link.ended.done():
            return
        frames = []
        while self._unsent and len(self._in_flight) < MAX_IN_FLIGHT:
            request_id, waiter = self._unsent.popitem(last=False)
            if waiter.future.done():
                continue
            try:
                self._session.sending(waiter.exchange)
            except UsherError as error:
                waiter.fail(error)
                continue
            waiter.replies_before = self._replies
            self._in_flight[request_id] = waiter
            frames.append(waiter.exchange.frame)
        self._transport.write(b"".join(frames))

    def _on_reply(self, reply: Reply) -> None:
        if not self._ready:
            self._session.greeted(reply)
            self._ready = True
        else:
            asker = self._in_flight.get(reply.id)
            self._session.received(reply, asker.exchange if asker else None)
            self._replies += 1
            waiter = self._in_flight.pop(reply.id or next(iter(self._in_flight), 0), None)
            if waiter:
                waiter.timer.cancel()
                if not waiter.future.done():
                    waiter.future.set_result(reply)
        self._flush_soon()

    def _expire(self, waiter: _Waiter) -> None:
        waiter.fail(waiter.exchange.errand.overdue(self._session.cause))
        if self._in_flight.pop(waiter.exchange.id, None) and self._link:
            if self._replies == waiter.replies_before:
                self._link.end(TimeoutError())
            self._flush_soon()
