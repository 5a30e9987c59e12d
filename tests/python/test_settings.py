"""Settings that must not go wrong in silence."""

from decimal import Decimal

import pytest
from rig import from_now

import usher_client as u


def test_ambiguous_text_is_no_price_but_pays_for_an_order(admin, add_showing):
    with pytest.raises(ValueError, match="as 10000 or as 10"):
        add_showing(prices={"": "10.000"}, currency="CLP")
    add_showing(prices={"": "10.000"}, currency="KWD")
    gala = add_showing(prices={"": Decimal("10.000")}, currency="EUR")
    order = admin.lock(u.Item(gala, ["A-1"]), buyer="li")
    sold = admin.sell(order.order, payment=f"pay-{gala}", amount="10.000", currency="EUR")
    assert sold.state == u.OrderState.sold


def test_a_doubtful_setting_is_warned_of_or_refused(admin, gala):
    with pytest.raises(u.InvalidRequest, match="max_lock_time"):
        admin.update_showing(gala, settings={"pay_time": "7d"}, strict=True)
    (warning,) = admin.update_showing(gala, settings={"pay_time": "7d"}).warnings
    assert "max_lock_time" in warning


def test_a_block_names_the_seats_that_leave_an_allocation(admin, gala):
    seats = [u.ShowingSeats(gala, ["A-1"])]
    admin.call(u.BlockSeats(seats, "fans", closes_at=from_now(hours=1), then_public=True))
    (moved,) = admin.call(u.BlockSeats(seats)).moved
    assert (list(moved.seats), moved.from_allocation) == (["A-1"], "fans")
