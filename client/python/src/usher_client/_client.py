"""The blocking client."""

from __future__ import annotations

import os
from typing import Any, TypeVar

from ._errand import Errand, Exchange, Steps
from ._managing import Managing
from ._message import Request
from ._pool import Pool
from ._reading import Reading
from ._selling import Selling
from ._streams import Pager, Stream
from ._visiting import Visiting

T = TypeVar("T")


class Client(Reading, Selling, Visiting, Managing):
    """Blocking calls to Usher. Make one, and share it among threads and forked workers."""

    _links: dict[int, Pool]

    def call(self, request: Request[T]) -> T:
        """Sends any operation of the protocol, and gives its answer."""
        errand = Errand(self._shared, request, self._timeout)
        answer: T = _run(self._pool(), errand, errand.steps())
        return answer

    def close(self) -> None:
        """Closes this process's connections. A later call opens a new one."""
        pool = self._pool()
        self._links.pop(os.getpid(), None)
        pool.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _stream(self, pager: Pager[T]) -> Stream[T]:
        return Stream(pager, self.call)

    def _pool(self) -> Pool:
        # By process id, since servers written in C may fork without running Python's hooks.
        pid = os.getpid()
        pool = self._links.get(pid)
        if pool is None:
            pool = self._links.setdefault(pid, Pool(self._shared, self._max_connections))
            for ancestor in set(self._links) - {pid}:
                if inherited := self._links.pop(ancestor, None):
                    inherited.abandon()
        return pool


def _run(pool: Pool, errand: Errand, steps: Steps[Any]) -> Any:
    result = None
    while True:
        try:
            step = steps.send(result)
        except StopIteration as end:
            return end.value
        if isinstance(step, Exchange):
            result = pool.exchange(step)
            continue
        if not pool.turn.acquire(timeout=max(0, errand.time_left())):
            raise errand.overdue("a plan is still being fetched")
        try:
            result = _run(pool, errand, step.steps)
        finally:
            pool.turn.release()
