"""The map changes under a client that has already read it."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from rig import PATIENCE
from shard_rig import await_map

import usher_client as u
from usher_client._address import parse_address
from usher_client._atlas import Atlas


def test_nothing_on_a_new_shard_is_called_unknown(
    etcd, tmp_path_factory, connect_both, proxy_to, add_showing
):
    east, west = (etcd.engine(tmp_path_factory.mktemp(n), n, "growing") for n in ("east", "west"))
    with east:
        await_map([east])
        proxies = [proxy_to(east), proxy_to(east)]
        unlucky = [connect_both(proxy.address)[kind] for kind, proxy in enumerate(proxies)]
        recent = connect_both(east.address)
        for usher in unlucky + recent:
            assert list(usher.showings()) == []
        with west, u.Client(west.address, timeout=PATIENCE) as admin:
            await_map([east, west])
            gala = add_showing(admin, venue="arena")
            orders = [admin.lock(u.Item(gala, [seat]), buyer="li") for seat in ("A-1", "A-2")]

            # To these the old map seems new.
            for usher, order, seat in zip(recent, orders, ("B-1", "B-2")):
                getattr(usher, "target", usher)._shared.atlas.read_at = math.inf
                item = u.Item(gala, [seat])
                swapped = usher.swap(order.order, item, buyer="li", version=order.version)
                assert swapped.items[0].seats == (seat,)

            # These know that theirs is old, but their first try for another gets no reply.
            time.sleep(1)
            for proxy in proxies:
                proxy.on_reply = swallowing_first(b"west")
            with ThreadPoolExecutor() as threads:
                assert [*threads.map(lambda usher: usher.showing(gala).name, unlucky)] == [gala] * 2


def swallowing_first(word):
    once = iter([b""])
    return lambda frame: next(once, frame) if word in frame else frame


def test_plans_are_forgotten_when_their_shard_changes_store_or_position():
    atlas = Atlas([parse_address("127.0.0.1:7400")])
    east, west, north = (u.Shard(name, uuid4()) for name in ("east", "west", "north"))

    def catalogues(*shards):
        atlas.learn(u.ShardMap(shards))
        return {shard.name: shard.catalogue for shard in atlas.shards}

    before = catalogues(east, west, north)
    moved = catalogues(east, north, west)
    assert [name for name in before if moved[name] is before[name]] == ["east"]
    renewed = catalogues(u.Shard("east", uuid4()), north, west)
    assert [name for name in before if renewed[name] is moved[name]] == ["west", "north"]
