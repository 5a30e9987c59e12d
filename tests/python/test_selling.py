"""What a shop does, through both clients."""

import json
import pickle
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from rig import from_now, until

import usher_client as u
from usher_client import Adjustment, BestSeats, EventType, Item, OrderState, SeatState


def test_an_order_goes_from_lock_to_refund(usher, gala, server):
    order = usher.lock(Item(gala, ["A-1", "A-2"]), buyer="李", duration=timedelta(seconds=90))
    assert (order.state, order.buyer, str(order.total)) == (OrderState.locked, "李", "90.00")
    assert order.expires_at - order.created_at == timedelta(seconds=90)
    assert abs(order.created_at - from_now()) < timedelta(minutes=5)
    assert usher.renew(order.order, buyer="李").expires_at > order.expires_at

    due = usher.checkout(order.order.hex, buyer="李", adjustments=[Adjustment("fee", "2.5")])
    assert (due.state, due.total) == (OrderState.awaiting_payment, Decimal("92.50"))
    sold = usher.sell(order.order, payment=f"pay-{gala}", amount=due.total, currency="cny")
    assert (sold.state, sold.paid, str(sold.refunded)) == (OrderState.sold, due.total, "0.00")
    printed = json.loads(server.command("order", str(order.order), "--json"))
    assert (printed["total"], printed["items"][0]["seats"]) == ("92.50", ["A-1", "A-2"])

    refund = usher.refund(order.order, Item(gala, ["A-2"]), amount="40")
    assert refund.amount == 40 and refund in usher.refunds()
    assert usher.settle_refund(refund.refund).settled_at is not None
    assert refund.refund not in [due.refund for due in usher.refunds()]
    assert usher.order(order.order).refunded_items[0].seats == ("A-2",)
    assert usher.refund(order.order, all=True, amount="0").amount == 0
    assert usher.payment(f"pay-{gala}") in usher.payments(from_at=order.created_at)


def test_one_order_mixes_seats_best_seats_and_places(usher, gala, add_showing, server):
    film = add_showing(name=f"film-{gala}")
    order = usher.lock(
        Item(gala, ["C-10"]),
        Item(gala, area="standing", quantity=3),
        Item(film, best=BestSeats(2, max_price="45")),
        buyer="li",
    )
    places = sorted((item.showing, item.area, item.quantity) for item in order.items)
    assert places == [(film, "", 2), (gala, "", 1), (gala, "standing", 3)]
    best = next(item.seats for item in order.items if item.showing == film)
    states = usher.seat_map(film).states
    assert tuple(seat for seat in states if states[seat] is SeatState.locked) == best
    assert usher.seat_map(gala).areas[0].counts.free == 17
    assert usher.release(order.order, buyer="li").state is OrderState.released


def test_a_free_booking_is_swapped_and_cancelled(usher, add_showing, gala):
    with pytest.raises(u.PriceDiffers):
        usher.book(Item(gala, ["A-1"]), buyer="li", free_only=True)
    talk = add_showing(prices={})
    order = usher.book(Item(talk, ["A-1"]), buyer="li", free_only=True)
    swapped = usher.swap(order.order, Item(talk, ["B-2"]), buyer="li", version=order.version)
    assert swapped.items[0].seats == ("B-2",)
    with pytest.raises(u.StaleVersion) as stale:
        usher.swap(order.order, Item(talk, ["B-3"]), buyer="li", version=order.version)
    assert stale.value.version == swapped.version
    assert usher.cancel(order.order, buyer="li").state is OrderState.cancelled


@pytest.mark.parametrize("currency, price", [("JPY", "4500"), ("KWD", "4.125")])
def test_amounts_have_the_digits_of_their_currency(usher, add_showing, currency, price):
    name = add_showing(currency=currency, prices={"": price})
    paid = {"payment": f"pay-{name}", "amount": price, "currency": currency}
    assert str(usher.book(Item(name, ["A-1"]), buyer="li", **paid).paid) == price
    with pytest.raises(ValueError, match="Adjustment.amount: .* decimals"):
        usher.lock(Item(name, ["A-2"]), buyer="li", adjustments=[Adjustment("fee", "0.0005")])


def test_a_refusal_names_its_seats_and_can_be_pickled(usher, admin, gala):
    admin.lock(Item(gala, ["A-2"]), buyer="li")
    with pytest.raises(u.SeatTaken) as taken:
        usher.lock(Item(gala, ["A-1", "A-2"]), buyer="wang")
    copy = pickle.loads(pickle.dumps(taken.value))
    assert (type(copy), copy.showing, copy.seats) == (u.SeatTaken, gala, ("A-2",))
    with pytest.raises(u.UnknownSeat, match="has no seat Z-9"):
        usher.lock(Item(gala, ["Z-9"]), buyer="wang")


def test_bad_arguments_are_named_and_never_sent(usher, gala):
    seat = Item(gala, ["A-1"])
    for error, text, call in [
        (TypeError, "Item.seats: expected a list", lambda: usher.lock(Item(gala, "A"), buyer="li")),
        (TypeError, "Lock.buyer: expected str", lambda: usher.lock(seat, buyer=7)),
        (TypeError, "expected Item", lambda: usher.lock(gala, buyer="li")),
        (TypeError, "expected timedelta", lambda: usher.lock(seat, buyer="li", duration=90)),
        (ValueError, "Lock.order", lambda: usher.lock(seat, buyer="li", order="")),
        (ValueError, "quantity", lambda: usher.lock(Item(gala, (), "standing", -1), buyer="li")),
        (ValueError, "its currency", lambda: usher.book(seat, buyer="li", payment="p", amount="4")),
        (ValueError, "time zone", lambda: usher.update_showing(gala, ends_at=datetime(2040, 1, 1))),
        (TypeError, "expected a request", lambda: usher.call(seat)),
    ]:
        with pytest.raises(error, match=text):
            call()
    assert list(usher.orders(showing=gala)) == []


def test_an_empty_list_or_filter_never_means_everything(usher, gala):
    order = usher.book(Item(gala, ["A-1", "A-2"]), buyer="li").order
    press = [u.ShowingSeats(gala, ["B-1"])]
    usher.call(u.BlockSeats(press, allocation="press"))
    nothing, no_seats = [], [u.ShowingSeats(gala, [])]
    for call in [
        lambda: usher.refund(order, *nothing),
        lambda: usher.refund(order, codes=nothing, amount="5"),
        lambda: usher.refund(order, Item(gala, ["A-1"]), all=True),
        lambda: usher.call(u.RefundOrder(uuid4(), order)),
        lambda: usher.call(u.UnblockSeats(no_seats, allocation="press")),
    ]:
        with pytest.raises(ValueError, match="all=True"):
            call()
    with pytest.raises(u.NoSeats):
        usher.refund(order, Item(gala, nothing))
    for call in [
        lambda: usher.orders(buyer=""),
        lambda: usher.orders(showing=""),
        lambda: usher.orders(payment=""),
        lambda: usher.refunds(showing=""),
        lambda: usher.showings(venue=""),
        lambda: usher.tickets(order, buyer=""),
        lambda: usher.reissue_ticket(order, "CODE", buyer=""),
        lambda: usher.scan("CODE", showing=""),
    ]:
        with pytest.raises(ValueError, match="is empty"):
            call()
    counts = usher.showing(gala).counts
    assert (counts.sold, counts.blocked) == (2, 1)

    usher.refund(order, all=True)
    usher.call(u.UnblockSeats(no_seats, allocation="press", all=True))
    counts = usher.showing(gala).counts
    assert counts.free == counts.capacity


def test_a_showing_is_updated_listed_and_cancelled(usher, gala):
    changed = usher.update_showing(
        gala,
        title=f"The {gala}!",
        prices={"standard": "50"},
        seat_prices=[u.SeatPrice(["A-1"], "0")],
        settings={"lock_time": "2m"},
        capacities={"standing": 5},
        paused=True,
    )
    assert (changed.prices, changed.policy["lock_time"]) == ({"standard": 50}, "2m")
    assert list(usher.showings(title=f"{gala}!", state=u.ShowingState.paused)) == [changed]
    assert list(usher.seat_prices(gala)) == [u.SeatPrice(("A-1",), Decimal(0))]
    assert usher.update_showing(gala, paused=False).state is u.ShowingState.selling
    blocked = usher.call(u.BlockSeats([u.ShowingSeats(gala, ["B-1", "B-2"])]))
    assert blocked.showings[0].counts.blocked == 2
    usher.cancel_showing(gala)
    assert until(lambda: usher.showing(gala).wound_up_at)
    assert usher.status().showings >= 1


def test_a_plan_of_many_pages_is_fetched_once(connect, proxy, add_showing):
    arena = add_showing(rows=700)
    usher = connect(proxy.address)
    assert usher.lock(Item(arena, ["R699-10"]), buyer="li").items[0].seats == ("R699-10",)
    asked = len(proxy.requests)
    assert asked > 3
    usher.lock(Item(arena, ["A-1"]), buyer="li")
    assert len(usher.plan(usher.showing(arena).plan_id).seats) == 7000
    assert len(proxy.requests) == asked + 2


def test_events_resume_from_a_cursor(usher, admin, gala):
    start = usher.events(from_now=True)
    assert list(start) == []
    order = admin.lock(Item(gala, ["A-1"]), Item(gala, area="standing", quantity=2), buyer="li")
    admin.release(order.order, buyer="li")

    feed = usher.events(after=start.cursor)
    locked = next(feed)
    assert (locked.type, locked.order.total) == (EventType.order_locked, 135)
    places = {(item.seats, item.area) for item in locked.order.items}
    assert places == {(("A-1",), None), ((), "standing")}
    following = usher.events(after=feed.cursor, follow=True)
    assert next(following).type is EventType.order_released
    admin.update_showing(gala, capacities={"standing": 7})
    assert next(following).showing.capacities == (u.EventCapacity("standing", 7),)
    opens_at = from_now(hours=1)
    admin.update_showing(gala, stages={admin.plan(f"plan-{gala}").categories[0]: opens_at})
    assert opens_at in next(following).showing.stages
    with pytest.raises(u.InvalidRequest):
        next(usher.events(after="nonsense"))


def test_a_watch_keeps_the_whole_map(usher, admin, add_showing):
    hall = add_showing(rows=20)
    admin.lock(Item(hall, ["A-1"]), buyer="li")
    watch = usher.watch_seats(hall)
    first = next(watch)
    admin.book(Item(hall, ["B-3"]), buyer="li")
    second = next(watch)
    assert first.whole and first.map.states["B-3"] is SeatState.free
    assert second.map.states["B-3"] is SeatState.sold
    assert second.map == admin.seat_map(hall)
