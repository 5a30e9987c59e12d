"""Shares, refunds, settling and sales at the counter, through both clients."""

from decimal import Decimal
from uuid import uuid4

import pytest

import usher_client as u
from usher_client import Adjustment, Item


def buy(usher, gala, *items, **terms):
    order = usher.lock(*items, buyer="li", **terms)
    return usher.sell(order.order, payment=f"pay-{gala}", amount=order.total, currency="CNY")


def test_a_ticket_is_refunded_for_its_share(usher, gala):
    order = buy(usher, gala, Item(gala, ["A-1", "A-2"]), adjustments=[Adjustment("coupon", "-40")])
    assert order.items[0].shares == (25, 25)
    code = usher.tickets(order.order).tickets[1].code
    refund = usher.refund(order.order, codes=[code], version=order.version)
    (ticket,) = refund.tickets
    assert (refund.amount, ticket.seats, ticket.share, ticket.taken) == (25, ("A-2",), 25, True)
    with pytest.raises(u.StaleVersion):
        usher.refund(order.order, all=True, version=order.version)
    with pytest.raises(TypeError, match="codes: expected a list"):
        usher.refund(order.order, codes=code)


def test_money_that_was_kept_is_paid_back_later(usher, gala):
    order = buy(usher, gala, Item(gala, area="standing", quantity=1)).order
    first = usher.refund(order, all=True, amount="5")
    assert (first.kept, first.tickets[0].area) == (40, "standing")
    assert usher.refund(order, all=True, amount="40").kept == 0


def test_the_second_to_settle_learns_of_the_first(usher, gala):
    refund = usher.refund(buy(usher, gala, Item(gala, ["A-1"])).order, all=True).refund
    mine = uuid4()
    settled = usher.settle_refund(refund, change=mine)
    assert usher.settle_refund(refund, change=mine) == settled
    with pytest.raises(u.AlreadySettled) as second:
        usher.settle_refund(refund, change=uuid4())
    assert second.value.refund == settled


def test_a_swap_with_a_known_id_changes_nothing(usher, gala):
    order = usher.lock(Item(gala, ["A-1"]), buyer="li").order
    first = {"buyer": "li", "version": 1, "change": uuid4()}
    usher.swap(order, Item(gala, ["A-2"]), **first)
    usher.swap(order, Item(gala, ["A-3"]), buyer="li", version=2)
    assert usher.swap(order, Item(gala, ["A-2"]), **first).items[0].seats == ("A-3",)


def test_a_sale_at_the_counter_is_recorded_as_paid(usher, gala):
    order = usher.book(Item(gala, ["A-1"]), buyer="walk-in", counter=True, till="2")
    payment = usher.payment(order.payment)
    assert (order.counter, order.paid, payment.method, payment.till) == (True, 45, "cash", "2")


def test_a_booking_is_paid_for_afterwards(usher, gala):
    order = usher.book(Item(gala, ["A-1"]), buyer="li")
    source = {"payment": f"pay-{gala}", "provider": "stripe", "method": "card"}
    paid = usher.sell(order.order, amount=order.to_pay, currency="CNY", **source)
    assert (paid.paid, paid.to_pay) == (45, 0)
    assert usher.payment(paid.payment).provider == "stripe"


@pytest.mark.parametrize(
    "amount, currency, whole", [("45.0050", "CNY", 45), (Decimal("12.5"), "JPY", 12)]
)
def test_a_payment_finer_than_its_currency_is_due_back(usher, gala, amount, currency, whole):
    order = usher.lock(Item(gala, ["A-1"]), buyer="li").order
    with pytest.raises(u.RefundDue) as due:
        usher.sell(order, payment=f"pay-{gala}", amount=amount, currency=currency)
    refund = due.value.refund
    assert (refund.amount, refund.reported_amount) == (whole, str(amount).rstrip("0"))
