"""Waiting rooms, bans, tickets and study rooms, through both clients."""

from datetime import timedelta
from uuid import uuid4

import pytest
from rig import from_now, until

import usher_client as u
from usher_client import Item, OrderState, QueueState


def test_a_buyer_passes_the_waiting_room(usher, add_showing):
    gala = add_showing(settings={"admit_per_second": "100"})
    with pytest.raises(u.NotInQueue):
        usher.queue_place(gala, buyer="li")
    with pytest.raises((u.NotAdmitted, u.NotInQueue)):
        usher.lock(Item(gala, ["A-1"]), buyer="li")
    assert usher.join_queue(gala, buyer="li").ahead == 0
    until(lambda: usher.queue_place(gala, buyer="li").state is QueueState.admitted)
    assert usher.lock(Item(gala, ["A-1"]), buyer="li").state is OrderState.locked
    assert usher.queue(gala).joined == 1


def test_a_banned_device_locks_nothing_until_the_ban_is_lifted(usher, gala):
    device, tomorrow = f"phone-{gala}", from_now(days=1)
    ban = usher.add_ban(device=device, until_at=tomorrow, reason="scalping")
    assert ban.until_at == tomorrow and ban in usher.bans()
    with pytest.raises(u.Banned):
        usher.lock(Item(gala, ["A-1"]), buyer="li", device=device)
    usher.lift_ban(device=device)
    assert usher.lock(Item(gala, ["A-1"]), buyer="li", device=device).state is OrderState.locked


@pytest.mark.parametrize("key", ["device", "identity", "address"])
@pytest.mark.parametrize("method", ["lock", "book"])
def test_a_limit_follows_what_two_buyers_share(usher, add_showing, key, method):
    gala, take = add_showing(settings={f"seats_per_{key}": "1"}), getattr(usher, method)
    take(Item(gala, ["A-1"]), buyer="li", **{key: "shared"})
    with pytest.raises(u.LimitExceeded) as limited:
        take(Item(gala, ["A-2"]), buyer="wang", **{key: "shared"})
    assert limited.value.limit == f"seats_per_{key}"


def test_a_ticket_admits_once(usher, add_showing):
    gala = add_showing(starts_at=from_now(minutes=5))
    order = usher.book(Item(gala, ["B-4"]), buyer="li").order
    (lost,) = usher.tickets(order, buyer="li").tickets
    assert (lost.seats, str(lost.price)) == (("B-4",), "45.00")
    (ticket,) = usher.reissue_ticket(order, lost.code).tickets
    with pytest.raises(u.UnknownTicket):
        usher.scan(lost.code)
    scan = uuid4()
    admission = usher.scan(ticket.code, showing=gala, scan=scan)
    assert admission.seats == ("B-4",) and usher.scan(ticket.code, scan=scan) == admission
    with pytest.raises(u.AlreadyScanned) as again:
        usher.scan(ticket.code)
    assert again.value.scanned_at == admission.scanned_at
    assert again.value.seats == ("B-4",)
    assert usher.unscan(ticket.code).scan == scan
    assert usher.scan(ticket.code + "\r").seats == ("B-4",)


def test_a_reader_arrives_steps_out_and_leaves(usher, add_showing):
    room, buyer, start = f"room-{uuid4().hex[:8]}", f"reader-{uuid4()}", from_now(minutes=5)
    slot = add_showing(
        name=f"{room}/{start:%Y-%m-%d/%H:%M}", starts_at=start, preset="study-room", prices={}
    )
    order = usher.book(Item(slot, ["A-3"]), buyer=buyer)
    assert order.check_in_opens_at == start - timedelta(minutes=10)
    (listed,) = usher.room_day(room, start.date()).slots
    assert (listed.showing, listed.states["A-3"]) == (slot, u.SeatState.sold)

    arrival = uuid4()
    here = usher.check_in(order.order, buyer=buyer, change=arrival)
    away = usher.step_out(order.order, buyer=buyer, version=here.version)
    assert usher.check_in(order.order, buyer=buyer, change=arrival) == away
    back = usher.check_in(order.order, buyer=buyer, version=away.version)
    gone = usher.leave(order.order, buyer=buyer)
    states = [each.state.name for each in (here, away, back, gone)]
    assert states == ["checked_in", "away", "checked_in", "completed"]
