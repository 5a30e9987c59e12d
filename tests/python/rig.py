"""A real server, a proxy that loses things, and a way to run one story on both clients."""

import asyncio
import contextlib
import inspect
import os
import re
import socket
import subprocess
import threading
import time
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from usher_client import AsyncClient, AsyncStream, NotDone

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "client/python/src"
USHER = os.environ.get("USHER_EXECUTABLE", ROOT / "build/usher")
PATIENCE = 60
# What a test's processes inherit: nothing that could point them at another server.
ENVIRONMENT = {"PATH": os.environ["PATH"], "PYTHONPATH": str(SOURCE)}


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.005)
    return result


def assert_not_done(reason, call):
    """Every try must be NotDone. On a busy machine a short timeout may come before `reason`."""

    def names_it():
        with pytest.raises(NotDone) as failure:
            call()
        return reason in str(failure.value)

    until(names_it)


def from_now(**span):
    return datetime.now(timezone.utc).replace(microsecond=0) + timedelta(**span)


def buy(usher, *items, buyer="li", **terms):
    return pay(usher, usher.lock(*items, buyer=buyer, **terms))


def pay(usher, order):
    paid = {"amount": order.to_pay, "currency": order.currency}
    return usher.sell(order.order, payment=f"pay-{order.order}", **paid)


def run(*words, **options):
    options.setdefault("env", ENVIRONMENT)
    done = subprocess.run(words, capture_output=True, text=True, timeout=2 * PATIENCE, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Server:
    # Words before the executable's.
    launcher = ()

    def __init__(self, folder, *flags):
        self.folder, self.flags, self.port = folder, flags, 0

    def start(self, data="data"):
        log = self.folder / "server.log"
        words = ["serve", "--data", self.folder / data, "--listen", self.address, *self.flags]
        with log.open("w") as errors:
            command = [*self.launcher, USHER, *words]
            self.process = subprocess.Popen(command, stderr=errors, env=ENVIRONMENT)

        def listening():
            assert self.process.poll() is None, log.read_text()
            return re.search(r"listening on 127.0.0.1:(\d+)\D", log.read_text())

        self.port = int(until(listening)[1])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def command(self, *words):
        return run(USHER, *words, "--server", self.address)

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()


def frames(connection):
    with connection.makefile("rb") as stream:
        while len(size := stream.read(4)) == 4:
            yield size + stream.read(int.from_bytes(size, "little"))


class Proxy:
    """Passes frames on. Each reply but a welcome goes through `on_reply`, which gives the bytes to
    send in its place, or None to cut the connection."""

    def __init__(self, port):
        self.port = port
        self.on_reply = lambda frame: frame
        self.requests, self.replies, self.sockets = [], [], []
        self.connections = 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def cut_next_replies(self, count):
        cuts = iter(range(count))
        self.on_reply = lambda frame: frame if next(cuts, None) is None else None

    def swallow_replies(self):
        self.on_reply = lambda frame: b""

    def restore(self):
        self.on_reply = lambda frame: frame

    def accept(self):
        while True:
            try:
                client, _ = self.listener.accept()
            except OSError:
                return
            self.connections += 1
            try:
                server = socket.create_connection(("127.0.0.1", self.port))
            except OSError:
                client.close()
                continue
            self.sockets += [client, server]
            for way in (client, server, self.requests), (server, client, self.replies):
                way[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self.pump, args=way, daemon=True).start()

    def pump(self, source, target, seen):
        with contextlib.suppress(OSError, ValueError):
            for index, frame in enumerate(frames(source)):
                if index > 0:
                    changed = self.on_reply(frame) if seen is self.replies else frame
                    seen.append(frame)
                    if (frame := changed) is None:
                        break
                target.sendall(frame)
        shut(source, target)

    def close(self):
        shut(self.listener, *self.sockets)
        for each in self.listener, *self.sockets:
            each.close()


def shut(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


class Awaiting:
    """An AsyncClient, or one of its streams, with the face of a blocking one."""

    def __init__(self, target, loop):
        self.target, self.loop = target, loop

    def finish(self, result):
        if inspect.iscoroutine(result):
            return asyncio.run_coroutine_threadsafe(result, self.loop).result(2 * PATIENCE)
        wraps = isinstance(result, (AsyncClient, AsyncStream))
        return Awaiting(result, self.loop) if wraps else result

    def __getattr__(self, name):
        found = getattr(self.target, name)
        return (lambda *a, **k: self.finish(found(*a, **k))) if callable(found) else found

    def __iter__(self):
        return self

    def __next__(self):
        try:
            return self.finish(self.target.__anext__())
        except StopAsyncIteration:
            raise StopIteration from None
