import asyncio
import functools
import itertools
import threading

import pytest
from rig import PATIENCE, ROOT, Awaiting, Proxy, Server, from_now
from shard_rig import Etcd

from usher_client import Area, AsyncClient, Client, ImportPlan, Seat

KINDS = ["blocking", "asyncio"]
names = itertools.count()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by the tests that leave it running. Each of them has showings of its own."""
    with Server(tmp_path_factory.mktemp("usher")) as running:
        running.command("plan", "import", "studio", ROOT / "examples/studio.txt")
        yield running


@pytest.fixture(scope="session")
def etcd(tmp_path_factory):
    with Etcd(tmp_path_factory.mktemp("etcd")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path) as running:
        yield running


@pytest.fixture
def admin(server):
    with Client(server.address, timeout=PATIENCE) as client:
        yield client


@pytest.fixture
def add_showing(admin):
    """Rows A, B and so on, of 10 seats each, and 20 standing places."""

    def add(client=admin, rows=3, **fields):
        name = fields.pop("name", f"gala-{next(names)}")
        labels = [chr(ord("A") + row) if row < 26 else f"R{row}" for row in range(rows)]
        seats = [
            Seat(f"{row}-{number}", "", row, str(number), x=number, y=y, joins_next=number < 10)
            for y, row in enumerate(labels)
            for number in range(1, 11)
        ]
        client.call(ImportPlan(f"plan-{name}", seats, [Area("standing", "", 20)]))
        fields = {"starts_at": from_now(days=1), "prices": {"": "45"}, "currency": "CNY", **fields}
        return client.add_showing(name, f"plan-{name}", **fields).name

    return add


@pytest.fixture
def gala(add_showing):
    return add_showing()


@pytest.fixture(scope="session")
def loop():
    running = asyncio.new_event_loop()
    thread = threading.Thread(target=running.run_forever)
    thread.start()
    yield running
    running.call_soon_threadsafe(running.stop)
    thread.join()
    running.close()


@pytest.fixture
def make_client(loop):
    made = []

    def make(kind, address, timeout=PATIENCE, connect_timeout=PATIENCE, **options):
        options.update(timeout=timeout, connect_timeout=connect_timeout)
        if kind == "blocking":
            made.append(Client(address, **options))
        else:
            made.append(Awaiting(AsyncClient(address, **options), loop))
        return made[-1]

    yield make
    for client in made:
        client.close()


@pytest.fixture(params=KINDS)
def connect(request, make_client):
    return functools.partial(make_client, request.param)


@pytest.fixture
def connect_both(make_client):
    return lambda address: [make_client(kind, address) for kind in KINDS]


@pytest.fixture
def usher(connect, server):
    return connect(server.address)


@pytest.fixture
def proxy_to():
    made = []

    def make(server):
        made.append(Proxy(server.port))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def proxy(proxy_to, server):
    return proxy_to(server)
