"""The asyncio client's connection to one shard, which all the tasks of one event loop share.

A task of its own connects and reconnects, and callers only wait on futures. So cancelling a caller
can never leave half a frame written or a reply unread.
"""

from __future__ import annotations

import asyncio
from collections import OrderedDict

from ._atlas import Engines
from ._compass import SCOUTING_GAP, SILENCE
from ._decode import Reply
from ._errand import Exchange, wait_of
from ._errors import UsherError
from ._link import Link
from ._options import Shared
from ._session import SETBACKS, Session

# A server reads no further ahead by default. The rest wait here, where they are surely not done.
MAX_IN_FLIGHT = 2048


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
    def __init__(self, shared: Shared, engines: Engines) -> None:
        self.turn = asyncio.Lock()
        self._loop = asyncio.get_running_loop()
        self._session = Session(shared, engines)
        self._unsent: OrderedDict[int, _Waiter] = OrderedDict()
        self._in_flight: dict[int, _Waiter] = {}
        self._keeper: asyncio.Task[None] | None = None
        self._watcher: asyncio.Task[None] | None = None
        self._link: Link | None = None
        self._flush_due = False
        self._replies = 0

    async def exchange(self, exchange: Exchange) -> Reply:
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
        self._fail_all("the client was closed")
        if tasks := [task for task in (self._keeper, self._watcher) if task]:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _keep_connected(self) -> None:
        compass = self._session.compass
        while self._unsent:
            self._link = Link(self._session, self._on_reply, self._flush_soon)
            try:
                error = await self._link.run()
            finally:
                self._take_back()
            if not self._unsent and isinstance(error, ConnectionError):
                return
            pause = compass.setback(error)
            if pause is None:
                self._fail_all(compass.cause)
                continue
            for surveyor in self._session.surveyors() if pause else ():
                await Link(surveyor).run()
            await asyncio.sleep(pause)

    async def _watch(self) -> None:
        """While replies are awaited, looks for another leader whenever this one is silent."""
        heard, heard_at = (self._link, self._replies), self._loop.time()
        while self._in_flight:
            await asyncio.sleep(SCOUTING_GAP)
            link, now = self._link, self._loop.time()
            if heard != (link, self._replies):
                heard, heard_at = (link, self._replies), now
            elif link and self._in_flight and now - heard_at >= SILENCE:
                polls = all(wait_of(each.exchange.request) for each in self._in_flight.values())
                try:
                    for scout in self._session.scouts(long_poll=polls):
                        await Link(scout).run()
                        self._session.check_not_replaced()
                    self._session.check_not_replaced()
                except SETBACKS as error:
                    link.end(error)

    def _take_back(self) -> None:
        self._link = None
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
        if self._link and self._link.ready and self._unsent and not self._flush_due:
            self._flush_due = True
            self._loop.call_soon(self._flush)

    def _flush(self) -> None:
        self._flush_due = False
        if not (self._link and self._link.ready):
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
        self._link.write(b"".join(frames))
        if self._session.replaceable and (self._watcher is None or self._watcher.done()):
            self._watcher = self._loop.create_task(self._watch())

    def _on_reply(self, reply: Reply) -> None:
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
        waiter.fail(waiter.exchange.errand.overdue(self._session.compass.cause))
        if self._in_flight.pop(waiter.exchange.id, None) and self._link:
            if self._replies == waiter.replies_before:
                self._link.end(TimeoutError())
            self._flush_soon()
