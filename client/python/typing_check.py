"""Never run: mypy checks that these calls have these types, and that the marked ones are wrong."""

from __future__ import annotations

from typing_extensions import assert_type

import usher_client as u


def blocking(usher: u.Client) -> None:
    assert_type(usher.lock(u.Item("gala", ["A-1"]), buyer="li"), u.Order)
    assert_type(usher.with_timeout(1).update_showing("gala", paused=True), u.Showing)
    assert_type(usher.call(u.TakeSnapshot()), u.Snapshot)
    assert_type(next(usher.events()), u.Event)
    assert_type(usher.generate_vouchers(10, off="5%"), u.VoucherBatch)
    usher.lock(u.Item("gala", ["A-1"]))  # type: ignore[call-arg]
    usher.sell("", payment="p", amount=4.5, currency="CNY")  # type: ignore[arg-type]
    usher.add_showing("gala", start=None)  # type: ignore[call-arg]


async def awaited(usher: u.AsyncClient) -> None:
    assert_type(await usher.plan(1), u.Plan)
    assert_type(await usher.add_showing("gala", "hall"), u.Showing)
    assert_type(await usher.transfer("", buyer="li", to="wu", all=True), u.Order)
    async for order in usher.orders(buyer="li"):
        assert_type(order, u.Order)
    await usher.orders()  # type: ignore[misc]
