"""Lost replies, dead servers and wrong ports, through both clients."""

import contextlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from rig import assert_not_done, until

import usher_client as u
from usher_client import Item, NotDone, OutcomeUnknown


@pytest.fixture
def closed_port():
    # Bound and not listening, so that nothing else can take it.
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


def retried(call):
    """For a client whose timeouts are too short for a loaded machine."""

    def attempt():
        with contextlib.suppress(NotDone):
            return call()

    return until(attempt)


def test_silence_leaves_a_change_unknown_and_a_read_not_done(connect, proxy, admin, gala):
    usher = connect(proxy.address)
    usher.status()
    proxy.swallow_replies()
    place = Item(gala, area="standing", quantity=1)
    with pytest.raises(OutcomeUnknown, match="no answer within 1 s") as unknown:
        retried(lambda: usher.with_timeout(1).lock(place, buyer="li"))
    with pytest.raises(NotDone):
        usher.with_timeout(0.1).showing(gala)
    # It gets no further than looking up the seat.
    with pytest.raises(NotDone):
        usher.with_timeout(0.1).lock(Item(gala, ["A-1"]), buyer="li")
    proxy.restore()
    order = usher.call(unknown.value.request)
    assert list(admin.orders(showing=gala)) == [order]


def test_a_change_whose_seats_cannot_be_named_is_not_called_undone(connect, proxy, admin, gala):
    usher = connect(proxy.address)
    usher.status()
    proxy.on_reply = lambda frame: frame if len(proxy.replies) == 1 else b""
    with pytest.raises(OutcomeUnknown):
        retried(lambda: usher.with_timeout(1).lock(Item(gala, best=u.BestSeats(2)), buyer="li"))
    assert len(until(lambda: list(admin.orders(showing=gala)))) == 1


def test_crashes_under_load_lose_and_repeat_nothing(connect, own_server, add_showing):
    usher = connect(own_server.address)
    gala = add_showing(usher)
    usher.update_showing(gala, capacities={"standing": 1_000_000})
    granted, done = [], threading.Event()

    def buy():
        while not done.is_set():
            granted.append(usher.book(Item(gala, area="standing", quantity=1), buyer="li").order)

    with ThreadPoolExecutor() as threads:
        buyers = [threads.submit(buy) for _ in range(4)]
        try:
            for _ in range(2):
                target = len(granted) + 20
                until(lambda: len(granted) > target)
                own_server.kill()
                own_server.start()
        finally:
            done.set()
    assert [buyer.result() for buyer in buyers] == [None] * 4
    assert sorted(order.order for order in usher.orders(showing=gala)) == sorted(granted)


def test_a_change_for_a_server_that_has_gone_is_not_done(connect, own_server, add_showing):
    usher = connect(own_server.address)
    gala = add_showing(usher)
    feed = usher.with_timeout(0.3).events()
    own_server.kill()
    place = Item(gala, area="standing", quantity=1)
    assert_not_done(own_server.address, lambda: usher.with_timeout(0.2).lock(place, buyer="li"))
    with pytest.raises(NotDone):
        next(feed)
    own_server.start()
    assert retried(lambda: next(feed)).type is u.EventType.plan_imported


def test_cached_seats_never_reach_another_store(connect, own_server, add_showing):
    usher = connect(own_server.address)
    add_showing(usher, name="gala")
    usher.lock(Item("gala", ["A-1"]), buyer="li")
    own_server.kill()
    own_server.start("other")
    other = connect(own_server.address)
    other.call(u.ImportPlan("hall", [u.Seat(f"A-{n}", "", "A", str(n), x=-n) for n in (2, 1)]))
    own_server.command("showing", "create", "gala", "--plan=hall", "--starts=2099-01-01T10:00Z")
    with pytest.raises(NotDone, match="other data"):
        usher.lock(Item("gala", ["A-1"]), buyer="li")
    usher.lock(Item("gala", ["A-1"]), buyer="li")
    assert other.seat_map("gala").states == {"A-1": u.SeatState.locked, "A-2": u.SeatState.free}


def test_addresses_are_tried_in_turn(connect, server, closed_port):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        addresses = f"{closed_port},127.0.0.1:{silent.getsockname()[1]},{server.address}"
        assert retried(connect(addresses, connect_timeout=0.3).status).role is u.ServerRole.single


def test_a_server_that_was_never_reached_is_reported_without_waiting(connect, closed_port):
    with pytest.raises(NotDone, match=f"^{closed_port}: "):
        connect(closed_port).status()


def test_another_protocol_is_named(connect):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        call = threads.submit(connect(f"127.0.0.1:{listener.getsockname()[1]}").status)
        with listener.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            with pytest.raises(NotDone, match="check the port"):
                call.result()


def test_a_damaged_reply_to_a_change_leaves_it_unknown(connect, proxy, gala):
    usher = connect(proxy.address)
    proxy.on_reply = lambda frame: (60).to_bytes(4, "little") + frame[4:64]
    with pytest.raises(OutcomeUnknown, match="damaged"):
        usher.lock(Item(gala, area="standing", quantity=1), buyer="li")
