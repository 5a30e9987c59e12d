"""The adapter of Python's Client or, with --asyncio, its AsyncClient: see ../README.md."""

import asyncio
import itertools
import json
import re
import sys
import time
import traceback
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from datetime import datetime, timedelta, timezone
from enum import Enum

import usher_client as usher
from usher_client import _schema

IS_ASYNC = "--asyncio" in sys.argv
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MILLISECOND = timedelta(milliseconds=1)
# As many as a Client has connections.
THREADS = ThreadPoolExecutor(32)
clients = {}


def slots(table):
    """Each field's name in Python, its name in the schema, and its kind."""
    for field, kind in zip(fields(table), table._kinds.split()):
        yield field.name, field.name + "_ms" * (kind == "duration"), kind.rstrip("?")


def arguments(table, given):
    return {own: read(kind, given[name]) for own, name, kind in slots(table) if name in given}


def read(kind, value):
    if kind[0] == "[":
        return [read(kind[1:-1], each) for each in value]
    if kind[0] == "{":
        return dict(vars(read(kind[1:-1], each)).values() for each in value)
    if ":" in kind:
        return getattr(_schema, kind.partition(":")[0])[value]
    if kind[0].isupper():
        table = getattr(_schema, kind)
        return table(**arguments(table, value))
    if kind == "time":
        return EPOCH + value * MILLISECOND if value else None
    if kind == "duration":
        return value * MILLISECOND
    return int(value) if kind == "ulong" else value


def write(value, kind=""):
    if hasattr(value, "_kinds"):
        return {name: write(getattr(value, own), of) for own, name, of in slots(value)}
    if isinstance(value, Mapping):
        return {key: write(each) for key, each in value.items()}
    if isinstance(value, (tuple, list)):
        return [write(each, kind[1:-1]) for each in value]
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, datetime):
        return (value - EPOCH) // MILLISECOND
    if isinstance(value, timedelta):
        return value // MILLISECOND
    if isinstance(value, bytes):
        return value.hex()
    is_plain = value is None or (isinstance(value, (int, float)) and kind != "ulong")
    return value if is_plain else str(value)


def failure(error):
    if isinstance(error, usher.Refused):
        facts = write(error.facts)
        return {"refused": error.status.name, "facts": facts, "type": type(error).__name__}
    for kinds, name in (
        (usher.NotDone, "not_done"),
        (usher.OutcomeUnknown, "outcome_unknown"),
        ((ValueError, TypeError), "invalid"),
    ):
        if isinstance(error, kinds):
            return {"failed": name, "message": str(error)}
    return {"broken": "".join(traceback.format_exception(None, error, error.__traceback__))}


def in_thread(function, *given):
    return asyncio.get_running_loop().run_in_executor(THREADS, function, *given)


async def take(stream, count=None):
    if not IS_ASYNC:
        return write(list(itertools.islice(stream, count)))
    items = []
    async for item in stream:
        items.append(write(item))
        if len(items) == count:
            break
    return items


async def do_call(client, command):
    try:
        request = read(command["operation"], command["request"])
        answer = await (client.call(request) if IS_ASYNC else in_thread(client.call, request))
    except Exception as error:
        return failure(error)
    return {"answer": write(answer)}


async def do_pipeline(client, command):
    return {"outcomes": await asyncio.gather(*(do_call(client, one) for one in command["calls"]))}


async def do_list(client, command):
    name = command["operation"]
    method = getattr(client, re.sub("(?<=.)(?=[A-Z])", "_", name.removeprefix("List")).lower())
    return {"items": await take(method(**arguments(getattr(usher, name), command["request"])))}


async def do_events(client, command):
    feed = client.events(after=command["after"], follow=True)
    return {"events": await take(feed, command["count"]), "cursor": feed.cursor}


async def do_load(client, command):
    places = list(itertools.product(command["showings"], command["seats"]))
    orders, failures = [None] * len(places), []
    numbers = iter(range(len(places)))

    def lock(number):
        showing, seat = places[number]
        return client.lock(usher.Item(showing, [seat]), buyer=f"{command['buyer']}-{number}")

    def thread():
        for number in numbers:
            try:
                orders[number] = lock(number).order
            except usher.UsherError as error:
                failures.append(error)

    async def task():
        for number in numbers:
            try:
                orders[number] = (await lock(number)).order
            except usher.UsherError as error:
                failures.append(error)

    start = time.perf_counter()
    callers = (task() if IS_ASYNC else in_thread(thread) for _ in range(command["window"]))
    await asyncio.gather(*callers)
    return {
        "seconds": time.perf_counter() - start,
        "locked": len(places) - len(failures),
        "failures": [failure(error) for error in failures[:10]],
        "orders": write(orders) if command.get("report") else None,
    }


async def do_open(_, command):
    clients[command["client"]] = (usher.AsyncClient if IS_ASYNC else usher.Client)(
        command["servers"],
        token=command.get("token", ""),
        tls=command.get("tls_ca", False),
        timeout=command["timeout_ms"] / 1000,
        connect_timeout=command.get("connect_timeout_ms", 3000) / 1000,
    )
    return {}


async def do_close(client, command):
    del clients[command["client"]]
    await (client.close() if IS_ASYNC else in_thread(client.close))
    return {}


async def main():
    while line := await in_thread(sys.stdin.buffer.readline):
        command = json.loads(line)
        try:
            result = await globals()["do_" + command["do"]](clients.get(command["client"]), command)
        except Exception as error:
            result = failure(error)
        print(json.dumps(result), flush=True)


asyncio.run(main())
