"""The asyncio client."""

from __future__ import annotations

import asyncio
import os
from typing import Any, TypeVar

from ._atlas import Engines
from ._errand import Errand, Exchange, InTurn, Steps
from ._errors import UsherError
from ._managing import Managing
from ._message import Request
from ._options import Shared
from ._pipeline import Pipeline
from ._reading import Reading
from ._route import Route
from ._selling import Selling
from ._streams import AsyncStream, Pager
from ._visiting import Visiting

T = TypeVar("T")


class AsyncClient(Reading, Selling, Visiting, Managing):
    """Awaited calls to Usher. Those of one event loop are pipelined on one connection a shard.

    A cancelled call is not sent again, but a change that had been sent may still happen.
    """

    # A forked child keeps its parent's entries, since tearing them down would disturb the parent.
    _links: dict[tuple[int, asyncio.AbstractEventLoop], _Runner]

    async def call(self, request: Request[T]) -> T:
        """Sends any operation of the protocol, and gives its answer."""
        answer: T = await self._runner().run(Route(self._shared, request, self._timeout).steps())
        return answer

    async def close(self) -> None:
        """Closes this event loop's connections and fails its calls. A later call opens more."""
        if runner := self._links.pop((os.getpid(), asyncio.get_running_loop()), None):
            await runner.close()

    async def __aenter__(self) -> AsyncClient:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def _stream(self, pager: Pager[T]) -> AsyncStream[T]:
        return AsyncStream(pager, self.call)

    def _runner(self) -> _Runner:
        key = os.getpid(), asyncio.get_running_loop()
        if key not in self._links:
            for pid, loop in list(self._links):
                if pid == key[0] and loop.is_closed():
                    self._links.pop((pid, loop), None)
            self._links[key] = _Runner(self._shared)
        return self._links[key]


class _Runner:
    """Does the steps of one event loop's calls, with a pipeline for each shard."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._pipelines: dict[Engines, Pipeline] = {}
        self._closed = False

    async def run(self, steps: Steps[Any]) -> Any:
        try:
            step = next(steps)
            while True:
                result = None
                try:
                    if isinstance(step, Exchange):
                        result = await self._pipeline(step.errand).exchange(step)
                    elif isinstance(step, InTurn):
                        result = await self._run_in_turn(step)
                    else:
                        await asyncio.sleep(step.seconds)
                except UsherError as error:
                    step = steps.throw(error)
                else:
                    step = steps.send(result)
        except StopIteration as end:
            return end.value

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(*(pipeline.close() for pipeline in self._pipelines.values()))

    def _pipeline(self, errand: Errand) -> Pipeline:
        if self._closed:
            raise errand.failure("the client was closed")
        if errand.engines not in self._pipelines:
            self._pipelines[errand.engines] = Pipeline(self._shared, errand.engines)
        return self._pipelines[errand.engines]

    async def _run_in_turn(self, step: InTurn) -> Any:
        lock = self._pipeline(step.errand).turn
        # Not wait_for, which before Python 3.12 can swallow a cancellation.
        turn = asyncio.ensure_future(lock.acquire())
        try:
            await asyncio.wait([turn], timeout=max(0, step.errand.time_left()))
            if not turn.done():
                raise step.errand.overdue("a plan is still being fetched")
            return await self.run(step.steps)
        finally:
            if not turn.cancel() and not turn.cancelled():
                lock.release()
