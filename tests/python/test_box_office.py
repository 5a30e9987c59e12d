"""Types, vouchers, exchanges, seasons and waiting lists, through both clients."""

from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from rig import buy, from_now

import usher_client as u
from usher_client import Adjustment, EventType, Item, OrderState, TypePrice, WaitlistState


def amounts(values):
    return [str(value) for value in values]


def events_of(usher, admin):
    """Makes a function that gives the first event of a type since now."""
    feed = admin.events(from_now=True)
    list(feed)
    return lambda kind: next(one for one in usher.events(after=feed.cursor) if one.type is kind)


def test_tickets_have_types_and_fees(usher, add_showing):
    gala = add_showing(
        usher,
        currency="KWD",
        types=[TypePrice("child", amount="8.5")],
        staff_types=["comp"],
        ticket_fees=[Adjustment("booking", "1.25")],
    )
    assert usher.showing(gala).types[0] == TypePrice("child", "", Decimal("8.500"))
    order = usher.lock(Item(gala, ["A-1..2"]), buyer="li", types={"child": 1}, reference=gala)
    (item,) = order.items
    assert (item.types, amounts(item.shares)) == (("child", ""), ["9.750", "46.250"])
    assert (str(order.fees), amounts(item.fees)) == ("2.500", ["1.250", "1.250"])
    assert list(usher.orders(reference=gala)) == [order]

    with pytest.raises(u.UnknownType):
        usher.book(Item(gala, ["B-1"]), buyer="li", types={"comp": 1})
    assert not usher.book(Item(gala, ["B-1"]), buyer="li", types={"comp": 1}, staff=True).total
    left = usher.update_showing(gala, types=[TypePrice("child")]).types
    assert [each.type for each in left] == ["comp"]


def test_a_voucher_takes_off_a_share_or_an_amount(usher, admin, gala):
    first_event, until_at = events_of(usher, admin), from_now(hours=1)
    share = usher.add_voucher(f"{gala} x", off="12.5%", showings=[gala], uses=1, until_at=until_at)
    assert (share.off_share, share.until_at, share.from_at) == (1250, until_at, None)
    assert str(usher.lock(Item(gala, ["A-1"]), buyer="li", voucher=share.code).total) == "39.37"
    with pytest.raises(u.VoucherUsedUp):
        usher.lock(Item(gala, ["A-2"]), buyer="wu", voucher=share.code)
    assert usher.voucher(share.code.upper()).used == 1
    assert first_event(EventType.order_locked).order.voucher == share.number

    codes = usher.generate_vouchers(3, prefix=f"gift-{gala}-", off="5", currency="cny").codes
    assert str(usher.book(Item(gala, ["A-2"]), buyer="wu", voucher=codes[0]).total) == "40.00"
    assert usher.revoke_voucher(codes[1]).revoked
    listed = usher.vouchers(prefix=f"gift-{gala}-")
    assert [(each.code, str(each.off_amount)) for each in listed] == [(c, "5.00") for c in codes]


def test_money_follows_tickets_through_an_exchange_a_transfer_and_a_return(
    usher, admin, gala, add_showing
):
    dearer = add_showing(rows=4, prices={"": "60"}, settings={"refund_before": "1h"})
    first_event, old = events_of(usher, admin), buy(usher, Item(gala, ["A-1", "A-2"]))
    new = usher.exchange(old.order, Item(dearer, ["d 1"]), buyer="li", give=[Item(gala, ["a 2"])])
    assert (new.state, new.from_order) == (OrderState.locked, old.order)
    assert amounts([new.credit, new.to_pay]) == ["45.00", "15.00"]
    new = usher.sell(new.order, payment=f"more-{gala}", amount=new.to_pay, currency="CNY")
    assert amounts(part.amount for part in new.payments) == ["45.00", "15.00"]
    (ticket,) = first_event(EventType.order_exchanged).handover.tickets
    assert (ticket.seats, str(ticket.passed_on)) == (("A-2",), "45.00")

    given = usher.transfer(new.order, Item(dearer, ["D-1"]), buyer="li", to="wu", staff=True)
    returned = usher.cancel(given.order, buyer="wu", items=[Item(dearer, ["D-1"])])
    assert (returned.state, str(returned.refunded)) == (OrderState.refunded, "60.00")


def test_a_season_needs_no_showing_named(usher, gala, add_showing):
    plan, start = f"plan-{gala}", from_now(days=2)
    later = usher.add_showing(f"{gala}-b", plan, starts_at=start, currency="CNY").name
    season = usher.add_season(gala, [gala, later], prices={"": "70"})
    assert amounts(season.prices.values()) == ["70.00"]
    order = buy(usher, Item(seats=["A-1..2"]), season=gala)
    assert (order.season, str(order.total)) == (gala, "140.00")
    best = Item(best=u.BestSeats(1))
    assert usher.lock(best, buyer="wu", season=gala, adjustments=[Adjustment("x", "1")]).total == 71
    with pytest.raises(u.UnknownSeason):
        usher.lock(Item(seats=["B-1"]), buyer="li", season="nothing")

    order = usher.give_back(order.order, buyer="li", showing=later, all=True)
    assert order.given_back_items[0].seats == ("A-1", "A-2")
    order = usher.reclaim(order.order, Item(later, ["A-2"]), buyer="li")
    assert order.given_back_items[0].seats == ("A-1",)


def test_places_that_an_allocation_gives_up_go_to_the_waiting_list(usher, add_showing):
    gala = add_showing(settings={"offer_time": "10m"})
    standing = [u.ShowingSeats(gala, area="standing", quantity=20)]
    usher.call(u.BlockSeats(standing, "club"))
    assert next(usher.watch_seats(gala, allocation="club")).map.areas[0].counts.free == 20
    assert usher.join_waitlist(gala, 2, buyer="li", area="standing").state is WaitlistState.waiting

    usher.call(u.UnblockSeats(standing, "club"))
    place = usher.waitlist_place(gala, buyer="li")
    assert timedelta(minutes=5) < place.expires_at - place.joined_at < timedelta(minutes=15)
    assert usher.order(place.order).offer
    assert usher.leave_waitlist(gala, buyer="li").state is WaitlistState.lapsed
    assert usher.waitlist(gala).lapsed == 1


def test_a_change_whose_reply_is_lost_counts_once(connect, proxy, admin, gala):
    usher, old = connect(proxy.address), buy(admin, Item(gala, ["A-1..3"]))
    admin.update_showing(gala, settings={"refund_before": "1h"})
    usher.seat_map(gala)

    def seat(name):
        return Item(gala, [name])

    for change in (
        lambda: usher.exchange(old.order, seat("B-1"), buyer="li", give=[seat("A-1")]),
        lambda: usher.transfer(old.order, seat("A-2"), buyer="li", to="wu", staff=True),
        lambda: usher.cancel(old.order, buyer="li", items=[seat("A-3")]),
        lambda: usher.generate_vouchers(1, prefix=f"lost-{gala}-", off="5%"),
    ):
        proxy.cut_next_replies(1)
        change()
    assert proxy.connections == 5
    assert len(list(admin.orders(showing=gala))) == 3
    assert len(list(admin.vouchers(prefix=f"lost-{gala}-"))) == 1


def test_a_slip_is_named_and_never_sent(connect, proxy):
    usher, order, seat = connect(proxy.address), uuid4(), Item("gala", ["A-1"])
    for said, call in [
        ("all=True", lambda: usher.exchange(order, seat, buyer="li", give=[])),
        ("all=True", lambda: usher.exchange(order, seat, buyer="li", give=[seat], all=True)),
        ("all=True", lambda: usher.transfer(order, buyer="li", to="wu")),
        ("all=True", lambda: usher.give_back(order, buyer="li", showing="gala")),
        ("needs the showing", lambda: usher.reclaim(order, buyer="li", all=True)),
        ("items is empty", lambda: usher.cancel(order, buyer="li", items=[])),
        ("season is empty", lambda: usher.lock(seat, buyer="li", season="")),
        ("showings is empty", lambda: usher.add_voucher("X", off="5%", showings=[])),
        ("venue is empty", lambda: usher.generate_vouchers(5, off="5%", venue="")),
        ("needs a currency", lambda: usher.add_voucher("X", off="5")),
        ("two decimals", lambda: usher.add_voucher("X", off="5.125%")),
    ]:
        with pytest.raises(ValueError, match=said):
            call()
    assert not proxy.requests
