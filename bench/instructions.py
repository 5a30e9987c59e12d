"""Counts a server's instructions for each request with callgrind. scripts/instructions runs it."""

from __future__ import annotations

import argparse
import re
import shutil
import socket
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID, uuid5

import usher_client as u
from usher_client import _schema as wire
from usher_client._encode import Encoder
from usher_client._message import Request
from usher_client._seating import Seating
from usher_client._session import PROTOCOL_VERSION, FrameReader

# The most instructions that a request may take, in user space and over all threads. Each is
# a twentieth above the count in docs/internals/benchmarks.md: lower it when that falls.
BUDGETS = {"lock": 7350, "concert": 8700, "refused": 3950, "sell": 6200, "priced": 16850}

# As many again go first and are not counted, so that each table doubles once in the counted part.
REQUESTS = 8192
# Sent in one write. Full batches make what a thread spends on waking and waiting negligible.
BURST = 2048
PATIENCE_SECONDS = 60
# Each is known by its loop in server/server.cpp, since callgrind only numbers threads.
THREADS = ("gateway", "engine", "journal")
OTHERS = "others"

HALL = u.ImportPlan("hall", seats=[u.Seat(str(seat)) for seat in range(4 * REQUESTS)])
FEES = [wire.Adjustment("booking", Decimal("1.50"))]
SEATING = Seating(u.Plan(seats=HALL.seats))


def require(holds: object, problem: str) -> None:
    if not holds:
        raise SystemExit(f"instructions: {problem}")


def order_of(kind: str, number: int) -> UUID:
    return uuid5(UUID(int=0), f"{kind}/{number}")


def lock_of(kind: str, showing: str, number: int, device: str = "") -> wire.Lock:
    """Two seats for a buyer who has not been seen before."""
    item = u.Item(showing, seats=[str(2 * number), str(2 * number + 1)])
    return wire.Lock(order_of(kind, number), f"{kind:-<8}{number:08}", [item], device=device)


def priced_lock_of(number: int) -> wire.Lock:
    lock = lock_of("family", "film", number)
    return replace(lock, types=[wire.TypeCount("child", 1)], voucher="SUMMER")


def sell_of(number: int) -> wire.Sell:
    return wire.Sell(order_of("lock", number), f"payment-{number:016}", "90.00", "EUR")


@dataclass
class Case:
    request: Callable[[int], Request[Any]]
    status: u.Status = u.Status.ok


# `refused` and `sell` need the orders of the first.
CASES = {
    "lock": Case(lambda number: lock_of("lock", "play", number)),
    "concert": Case(lambda number: lock_of("fan", "concert", number, f"device-{number:016}")),
    "refused": Case(lambda number: lock_of("late", "play", number), u.Status.seat_taken),
    "sell": Case(sell_of),
    "priced": Case(priced_lock_of),
}


class Connection:
    """Sends whole bursts, which the clients do not, and checks the status of each reply."""

    def __init__(self, link: socket.socket) -> None:
        self.link = link
        self.reader = FrameReader()
        self.send([wire.Hello(protocol_version=PROTOCOL_VERSION)])

    def send(self, requests: Sequence[Request[Any]], status: u.Status = u.Status.ok) -> None:
        seatings = {"play": SEATING, "concert": SEATING, "film": SEATING}
        frames = [Encoder(seatings, {id(one): "EUR"}).frame(1, one) for one in requests]
        for first in range(0, len(frames), BURST):
            burst = frames[first : first + BURST]
            self.link.sendall(b"".join(burst))
            owed = len(burst)
            while owed > 0:
                data = self.link.recv(1 << 20)
                require(data, "the server closed the connection")
                for reply in self.reader.feed(data):
                    require(reply.status is status, f"a request got {reply.status.name}")
                    owed -= 1


class CountedServer:
    """`usher serve` under callgrind, with its files in the folder."""

    def __init__(self, process: subprocess.Popen[bytes], folder: Path) -> None:
        self.process = process
        self.folder = folder

    def address(self) -> tuple[str, int]:
        log = self.folder / "log"
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(r"listening on (\S+):(\d+)\n", log.read_text())):
            require(self.process.poll() is None and time.monotonic() < deadline, log.read_text())
            time.sleep(0.05)
        return found[1], int(found[2])

    def await_spare_segment(self) -> None:
        """The journal's next file is filled by the clock, which must not count to a later case."""
        while any(time.time() - one.stat().st_mtime < 1 for one in self.folder.glob("data/**/*")):
            time.sleep(0.2)

    def tell_callgrind(self, *words: str) -> None:
        command = ["vgdb", f"--vgdb-prefix={self.folder}/vgdb", f"--pid={self.process.pid}", *words]
        subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE_SECONDS)

    def take_profiles(self) -> Iterator[tuple[str, Path]]:
        """What each thread has run since the last `zero`. A file lasts until the next is asked."""
        self.tell_callgrind("dump")
        for profile in sorted(self.folder.glob("counts.*-*")):
            text = profile.read_text()
            yield next((one for one in THREADS if f"::run_{one}()" in text), OTHERS), profile
            profile.unlink()


@contextmanager
def serve(executable: str) -> Iterator[CountedServer]:
    with tempfile.TemporaryDirectory(prefix="usher-instructions-") as name:
        folder = Path(name)
        command = ["valgrind", "--tool=callgrind", "--separate-threads=yes", "--instr-atstart=no"]
        command += [f"--callgrind-out-file={folder}/counts", f"--vgdb-prefix={folder}/vgdb"]
        command += [executable, "serve", "--data", f"{folder}/data", "--listen", "127.0.0.1:0"]
        with (folder / "log").open("w") as log, subprocess.Popen(command, stderr=log) as process:
            try:
                yield CountedServer(process, folder)
            finally:
                process.kill()


def open_sale(host: str, port: int) -> None:
    tomorrow = datetime.now(timezone.utc) + timedelta(days=1)
    with u.Client(f"{host}:{port}", timeout=PATIENCE_SECONDS) as usher:
        usher.call(HALL)
        for name, preset in ("play", ""), ("concert", "concert"), ("film", ""):
            usher.add_showing(
                name, "hall", tomorrow, hall=name, prices={"": "45"}, currency="EUR", preset=preset
            )
        child = wire.TypePrice("child", amount=Decimal(20))
        usher.call(wire.UpdateShowing("film", types=[child], ticket_fees=FEES))
        usher.call(wire.AddVoucher("SUMMER", off_share=1000))


def count(server: CountedServer, usher: Connection, name: str, keep: Path | None) -> Counter[str]:
    """The instructions of each thread for one request of the case."""
    case = CASES[name]
    requests = [case.request(number) for number in range(2 * REQUESTS)]
    usher.send(requests[:REQUESTS], case.status)
    server.await_spare_segment()
    server.tell_callgrind("instrumentation", "on")
    server.tell_callgrind("zero")
    usher.send(requests[REQUESTS:], case.status)
    totals: Counter[str] = Counter()
    for thread, profile in server.take_profiles():
        totals[thread] += sum(map(int, re.findall(r"^totals: (\d+)", profile.read_text(), re.M)))
        if keep:
            number = profile.name.rpartition("-")[2] if thread == OTHERS else ""
            shutil.copy(profile, keep / f"{name}.{thread}{number}")
    server.tell_callgrind("instrumentation", "off")
    require(all(totals[one] for one in THREADS[:2]), "callgrind has not told the threads apart")
    return Counter({thread: round(total / REQUESTS) for thread, total in totals.items()})


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/instructions")
    parser.add_argument("executable", help=argparse.SUPPRESS)
    parser.add_argument("cases", nargs="*", metavar="|".join(CASES))
    parser.add_argument("--profiles", type=Path, metavar="FOLDER")
    given = parser.parse_args()
    require(set(given.cases) <= set(CASES), f"the cases are {', '.join(CASES)}")
    if given.profiles:
        given.profiles.mkdir(parents=True, exist_ok=True)

    columns = (*THREADS, OTHERS)
    over = []
    with serve(given.executable) as server:
        address = server.address()
        open_sale(*address)
        with socket.create_connection(address, PATIENCE_SECONDS) as link:
            usher = Connection(link)
            print(" " * 8, *(f"{title:>8}" for title in (*columns, "all", "budget")))
            for name in (one for one in CASES if one in ("lock", *(given.cases or CASES))):
                counts = count(server, usher, name, given.profiles)
                total = sum(counts.values())
                row = (*(counts[thread] for thread in columns), total, BUDGETS[name])
                print(f"{name:8}", *(f"{figure:8,}" for figure in row), flush=True)
                over += [name] if total > BUDGETS[name] else []
    require(not over, f"over budget: {', '.join(over)}")


if __name__ == "__main__":
    main()
