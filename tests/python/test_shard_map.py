"""The map changes under a client that has already read it."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from uuid import uuid4

import pytest
from rig import PATIENCE, until
from shard_rig import await_map, leads, paused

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


@pytest.mark.parametrize(
    "fault, witness", [("paused", "west"), ("killed", "west"), ("paused", "east")]
)
def test_a_successor_that_joined_after_the_map_was_read_is_found(
    etcd, tmp_path_factory, connect_both, add_showing, monkeypatch, fault, witness
):
    """The only other engine that the clients know is another shard's, or a standby."""
    leader, other, newcomer = (
        etcd.engine(tmp_path_factory.mktemp(shard), shard, f"late-{fault}-{witness}")
        for shard in ("east", witness, "east")
    )
    # No call begins by reading the map, so the news must come while it waits.
    monkeypatch.setattr("usher_client._trip.MAP_LIFE", math.inf)
    with leader, other, ThreadPoolExecutor() as threads, ExitStack() as later:
        await_map([leader, other])
        with u.Client(leader.address, timeout=PATIENCE) as admin:
            place = u.Item(add_showing(admin), area="standing", quantity=1)
        clients = connect_both(leader.address)
        orders = [usher.lock(place, buyer="li").order for usher in clients]
        later.enter_context(newcomer)
        await_map([leader, other, newcomer])

        # Paused, it cannot be the one that takes over.
        with paused(other):
            if fault == "paused":
                later.enter_context(paused(leader))
            else:
                leader.kill()
            until(lambda: leads(newcomer))
        orders += threads.map(lambda usher: usher.lock(place, buyer="li").order, clients)
        assert {order.order for order in clients[0].orders(showing=place.showing)} == {*orders}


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
