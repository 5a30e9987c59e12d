"""Measures locks of one seat through both clients. scripts/bench-python runs it."""

from __future__ import annotations

import argparse
import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from typing import Callable

from usher_client import AsyncClient, Client, ImportPlan, Item, Seat

SEATS = 10_000
TIMEOUT = 60

# Each takes the server, the items to lock, and how many calls to keep going. It gives latencies.
Way = Callable[[str, "list[Item]", int], "list[float]"]


def with_threads(server: str, items: list[Item], threads: int) -> list[float]:
    def buy(share: int) -> None:
        for index in range(share, len(items), threads):
            start = time.perf_counter()
            usher.lock(items[index], buyer=f"buyer-{index}")
            latencies.append(time.perf_counter() - start)

    latencies: list[float] = []
    with Client(server, timeout=TIMEOUT) as usher, ThreadPoolExecutor(threads) as pool:
        list(pool.map(buy, range(threads)))
    return latencies


def with_tasks(server: str, items: list[Item], tasks: int) -> list[float]:
    async def buy(usher: AsyncClient, share: int) -> None:
        for index in range(share, len(items), tasks):
            start = time.perf_counter()
            await usher.lock(items[index], buyer=f"buyer-{index}")
            latencies.append(time.perf_counter() - start)

    async def buy_all() -> None:
        async with AsyncClient(server, timeout=TIMEOUT) as usher:
            await asyncio.gather(*(buy(usher, share) for share in range(tasks)))

    latencies: list[float] = []
    asyncio.run(buy_all())
    return latencies


def measure(admin: Client, server: str, name: str, way: Way, callers: int, locks: int) -> None:
    """The time includes connecting and fetching the plan, as a new process would."""
    showings = [f"{name}-{callers}-{index}" for index in range(-(-locks // SEATS))]
    for showing in showings:
        admin.add_showing(showing, "python", datetime.now(timezone.utc) + timedelta(days=1))
    items = [Item(showings[index // SEATS], [str(index % SEATS)]) for index in range(locks)]
    start, processor = time.perf_counter(), time.process_time()
    latencies = sorted(way(server, items, callers))
    elapsed, processor = time.perf_counter() - start, time.process_time() - processor
    locked = sum(counts.locked for each in showings if (counts := admin.showing(each).counts))
    if locked != locks:
        raise SystemExit(f"{name}: {locked} seats are locked, and not {locks}")
    row(name, callers, locks / elapsed, *(latencies[locks * p // 100] * 1e3 for p in (50, 99)))
    print(f" {processor / locks * 1e6:.0f} |", flush=True)


def row(name: str, callers: int | str, per_second: float, p50_ms: float, p99_ms: float) -> None:
    print(f"| {name} | {callers} | {per_second:,.0f} | {p50_ms:.2f} | {p99_ms:.2f} |", end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server")
    parser.add_argument("locks", type=int)
    parser.add_argument("load", type=json.loads, help="what `usher load single --json` printed")
    given = parser.parse_args()

    print("| Client | Callers | Locks a second | p50 ms | p99 ms | Client CPU, µs a lock |")
    print("|---|---|---|---|---|---|")
    row("`usher load single`", "", *(given.load[key] for key in ("per_second", "p50_ms", "p99_ms")))
    print(" |")
    with Client(given.server, timeout=TIMEOUT) as admin:
        places = [divmod(index, 100) for index in range(SEATS)]
        seats = [Seat(str(y * 100 + x), "", str(y), str(x), x=x, y=y) for y, x in places]
        admin.call(ImportPlan("python", seats))
        for threads in 1, 16:
            measure(admin, given.server, "Client", with_threads, threads, given.locks)
        for tasks in 1, 256:
            measure(admin, given.server, "AsyncClient", with_tasks, tasks, given.locks)


if __name__ == "__main__":
    main()
