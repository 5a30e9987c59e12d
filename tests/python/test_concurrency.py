"""Threads, forks, tasks and cancellation."""

import asyncio
import os
import signal
import traceback
from concurrent.futures import ThreadPoolExecutor

from rig import PATIENCE, assert_not_done, until

import usher_client as u
from usher_client import AsyncClient, Client, Item

PATIENT = {"timeout": PATIENCE, "connect_timeout": PATIENCE}


def seats_of(admin, showing):
    return list(admin.seat_map(showing).states)


def in_child(work):
    """Runs it in a forked process, and gives whether it ended without an exception."""
    pid = os.fork()
    if pid == 0:
        try:
            signal.alarm(PATIENCE)
            work()
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def test_threads_race_for_seats_and_each_gets_its_own_answer(proxy, admin, gala):
    seats = seats_of(admin, gala)

    def try_for(seat):
        try:
            return usher.lock(Item(gala, [seat]), buyer="li").items[0].seats == (seat,)
        except u.SeatTaken as taken:
            assert taken.seats == (seat,)
            return False

    with Client(proxy.address, max_connections=4, **PATIENT) as usher:
        with ThreadPoolExecutor(12) as threads:
            assert sum(threads.map(try_for, sorted(seats * 4))) == len(seats)
    assert proxy.connections <= 4


def test_a_thread_that_finds_no_free_connection_gives_up_in_time(proxy):
    with ThreadPoolExecutor() as threads:
        with Client(proxy.address, max_connections=1, **PATIENT) as usher:
            proxy.swallow_replies()
            stuck = threads.submit(usher.status)
            until(lambda: proxy.replies)
            assert_not_done("raise max_connections", usher.with_timeout(0.05).status)
            proxy.restore()
            proxy.sockets[0].shutdown(2)
            assert stuck.result().role is u.ServerRole.single


def test_a_child_leaves_its_parents_connection_and_session_alone(proxy, gala):
    usher = Client(proxy.address, **PATIENT)
    usher.lock(Item(gala, ["A-1"]), buyer="parent")
    assert in_child(lambda: usher.lock(Item(gala, ["A-2"]), buyer="child"))
    assert in_child(usher.close)
    assert [order.buyer for order in usher.orders(showing=gala)] == ["parent", "child"]
    # With a shared session, the server would have closed the first.
    assert proxy.connections == 2
    usher.close()


def test_an_async_client_serves_a_child_and_later_loops(proxy, gala):
    usher = AsyncClient(proxy.address, **PATIENT)
    loop = asyncio.new_event_loop()
    loop.run_until_complete(usher.status())
    assert in_child(lambda: asyncio.run(usher.lock(Item(gala, ["A-1"]), buyer="child")))
    assert loop.run_until_complete(usher.showing(gala)).counts.locked == 1
    assert proxy.connections == 2
    loop.run_until_complete(usher.close())
    loop.close()
    for _ in range(2):
        assert asyncio.run(usher.showing(gala)).name == gala


def on_async_client(proxy, story):
    async def main():
        async with AsyncClient(proxy.address, **PATIENT) as usher:
            await story(usher)

    asyncio.run(main())


def eventually(condition):
    return asyncio.to_thread(until, condition)


def test_tasks_share_one_connection_and_one_fetch_of_the_plan(proxy, admin, add_showing):
    hall = add_showing(rows=20)
    seats = seats_of(admin, hall)

    async def story(usher):
        orders = await asyncio.gather(*(usher.lock(Item(hall, [s]), buyer="li") for s in seats))
        assert [order.items[0].seats[0] for order in orders] == seats

    on_async_client(proxy, story)
    assert proxy.connections == 1
    assert sum(b"T-10" in reply for reply in proxy.replies) == 1


def test_a_broken_pipeline_is_resent_in_order_without_the_cancelled(proxy, gala):
    async def story(usher):
        await usher.status()
        proxy.swallow_replies()
        item = Item(gala, area="standing", quantity=1)
        calls = [asyncio.ensure_future(usher.lock(item, buyer=f"buyer-{n}")) for n in range(6)]
        await eventually(lambda: len(proxy.replies) == 7)
        calls.pop(2).cancel()
        proxy.restore()
        proxy.sockets[0].shutdown(2)
        orders = await asyncio.gather(*calls)
        assert [order.buyer[-1] for order in orders] == list("01345")
        assert proxy.requests[7:] == proxy.requests[1:3] + proxy.requests[4:7]

    on_async_client(proxy, story)


def test_cancelling_at_any_moment_disturbs_no_other_call(proxy, admin, gala):
    seats = seats_of(admin, gala)

    async def story(usher):
        for turns, seat in enumerate(seats):
            doomed = asyncio.ensure_future(usher.seat_map(gala))
            kept = asyncio.ensure_future(usher.lock(Item(gala, [seat]), buyer="li"))
            for _ in range(turns):
                await asyncio.sleep(0)
            doomed.cancel()
            assert (await kept).items[0].seats == (seat,)

    on_async_client(proxy, story)
    assert proxy.connections == 1


def test_a_cancelled_fetch_of_a_plan_passes_to_the_next_task(proxy, admin, gala):
    plan_id = admin.showing(gala).plan_id

    async def story(usher):
        proxy.swallow_replies()
        first, second, third = [asyncio.ensure_future(usher.plan(plan_id)) for _ in range(3)]
        await eventually(lambda: proxy.replies)
        proxy.restore()
        second.cancel()
        first.cancel()
        assert len((await third).seats) == 30

    on_async_client(proxy, story)


def test_waiting_for_events_holds_up_no_sale_and_survives_cancelling(proxy, gala):
    async def story(usher):
        feed = usher.events(from_now=True, follow=True)
        waiting = asyncio.ensure_future(feed.__anext__())
        await eventually(lambda: len(proxy.requests) == 2)
        waiting.cancel()
        order = await usher.lock(Item(gala, ["A-1"]), buyer="li")
        assert (await feed.__anext__()).order.order == order.order

    on_async_client(proxy, story)


def test_closing_tells_each_call_where_it_stands(proxy, gala):
    async def story(usher):
        proxy.swallow_replies()
        lock = usher.lock(Item(gala, area="standing", quantity=1), buyer="li")
        calls = asyncio.gather(lock, usher.status(), return_exceptions=True)
        await eventually(lambda: len(proxy.replies) == 2)
        await usher.close()
        assert [type(error) for error in await calls] == [u.OutcomeUnknown, u.NotDone]

    on_async_client(proxy, story)
