"""The asyncio client."""

from __future__ import annotations

import asyncio
import os
from typing import Any, TypeVar

from ._errand import Errand, Exchange, Steps
from ._managing import Managing
from ._message import Request
from ._pipeline import Pipeline
from ._reading import Reading
from ._selling import Selling
from ._streams import AsyncStream, Pager
from ._visiting import Visiting

T = TypeVar("T")


class AsyncClient(Reading, Selling, Visiting, Managing):
    """Awaited calls to Usher. Those of one event loop are pipelined on one connection.

    A cancelled call is not sent again, but a change that had been sent may still happen.
    """

    # A forked child keeps its parent's entries, since tearing them down would disturb the parent.
    _links: dict[tuple[int, asyncio.AbstractEventLoop], Pipeline]

    async def call(self, request: Request[T]) -> T:
        """Sends any operation of the protocol, and gives its answer."""
        errand = Errand(self._shared, request, self._timeout)
        answer: T = await _run(self._pipeline(), errand, errand.steps())
        return answer

    async def close(self) -> None:
        """Closes this event loop's connection and fails its calls. A later call opens another."""
        if pipeline := self._links.pop((os.getpid(), asyncio.get_running_loop()), None):
            await pipeline.close()

    async def __aenter__(self) -> AsyncClient:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def _stream(self, pager: Pager[T]) -> AsyncStream[T]:
        return AsyncStream(pager, self.call)

    def _pipeline(self) -> Pipeline:
        key = os.getpid(), asyncio.get_running_loop()
        if key not in self._links:
            for pid, loop in list(self._links):
                if pid == key[0] and loop.is_closed():
                    self._links.pop((pid, loop), None)
            self._links[key] = Pipeline(self._shared)
        return self._links[key]


async def _run(pipeline: Pipeline, errand: Errand, steps: Steps[Any]) -> Any:
    result = None
    while True:
        try:
            step = steps.send(result)
        except StopIteration as end:
            return end.value
        if isinstance(step, Exchange):
            result = await pipeline.exchange(step)
        else:
            result = await _run_in_turn(pipeline, errand, step.steps)


async def _run_in_turn(pipeline: Pipeline, errand: Errand, steps: Steps[Any]) -> Any:
    # Not wait_for, which before Python 3.12 can swallow a cancellation.
    turn = asyncio.ensure_future(pipeline.turn.acquire())
    try:
        await asyncio.wait([turn], timeout=max(0, errand.time_left()))
        if not turn.done():
            raise errand.overdue("a plan is still being fetched")
        return await _run(pipeline, errand, steps)
    finally:
        if not turn.cancel() and not turn.cancelled():
            pipeline.turn.release()
