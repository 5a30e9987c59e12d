"""The blocking client."""

from __future__ import annotations

import os
import time
from typing import Any, TypeVar

from ._atlas import Engines
from ._errand import Exchange, InTurn, Steps
from ._errors import UsherError
from ._managing import Managing
from ._message import Request
from ._options import Shared
from ._pool import Pool
from ._reading import Reading
from ._route import Route
from ._selling import Selling
from ._streams import Pager, Stream
from ._visiting import Visiting

T = TypeVar("T")


class Client(Reading, Selling, Visiting, Managing):
    """Blocking calls to Usher. Make one, and share it among threads and forked workers."""

    _links: dict[int, _Runner]

    def call(self, request: Request[T]) -> T:
        """Sends any operation of the protocol, and gives its answer."""
        answer: T = self._runner().run(Route(self._shared, request, self._timeout).steps())
        return answer

    def close(self) -> None:
        """Closes this process's connections. A later call opens a new one."""
        runner = self._runner()
        self._links.pop(os.getpid(), None)
        runner.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _stream(self, pager: Pager[T]) -> Stream[T]:
        return Stream(pager, self.call)

    def _runner(self) -> _Runner:
        # By process id, since servers written in C may fork without running Python's hooks.
        pid = os.getpid()
        runner = self._links.get(pid)
        if runner is None:
            runner = self._links.setdefault(pid, _Runner(self._shared, self._max_connections))
            for ancestor in set(self._links) - {pid}:
                if inherited := self._links.pop(ancestor, None):
                    inherited.abandon()
        return runner


class _Runner:
    """Does the steps of one process's calls, with a pool for each shard."""

    def __init__(self, shared: Shared, pool_size: int) -> None:
        self._shared = shared
        self._pool_size = pool_size
        self._pools: dict[Engines, Pool] = {}
        self._closed = False

    def run(self, steps: Steps[Any]) -> Any:
        try:
            step = next(steps)
            while True:
                result = None
                try:
                    if isinstance(step, Exchange):
                        result = self._pool(step.errand.engines).exchange(step)
                    elif isinstance(step, InTurn):
                        result = self._run_in_turn(step)
                    else:
                        time.sleep(step.seconds)
                except UsherError as error:
                    step = steps.throw(error)
                else:
                    step = steps.send(result)
        except StopIteration as end:
            return end.value

    def close(self) -> None:
        self._closed = True
        for pool in list(self._pools.values()):
            pool.close()

    def abandon(self) -> None:
        for pool in self._pools.values():
            pool.abandon()

    def _pool(self, engines: Engines) -> Pool:
        pool = self._pools.get(engines)
        if pool is None:
            pool = self._pools.setdefault(engines, Pool(self._shared, engines, self._pool_size))
            if self._closed:
                pool.close()
        return pool

    def _run_in_turn(self, step: InTurn) -> Any:
        turn = self._pool(step.errand.engines).turn
        if not turn.acquire(timeout=max(0, step.errand.time_left())):
            raise step.errand.overdue("a plan is still being fetched")
        try:
            return self.run(step.steps)
        finally:
            turn.release()
