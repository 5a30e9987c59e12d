"""A shop from lock to paid. docs/python.md says how to run it."""

from __future__ import annotations

import os
from typing import Any
from uuid import UUID, uuid4

import provider
from flask import Flask, abort, request, session

from usher_client import (
    Client,
    Item,
    NotDone,
    Order,
    OutcomeUnknown,
    RefundDue,
    Refused,
    SeatState,
    UnknownOrder,
)

app = Flask(__name__)
app.secret_key = os.environ["SHOP_SECRET"]
app.config.update(MAX_CONTENT_LENGTH=256 * 1024, SESSION_COOKIE_SAMESITE="Lax")
PROVIDER_SECRET = provider.secret()

# One client for all threads. Each forked worker opens connections of its own.
usher = Client.from_environment()
# A wrong address or token stops the shop here, and not at its first buyer.
usher.status()

Json = dict[str, Any]


def buyer() -> str:
    """A real shop gives the id of the user who is logged in."""
    return str(session.setdefault("buyer", f"guest-{uuid4().hex}"))


def describe(order: Order) -> Json:
    return {
        "order": order.order,
        "state": order.state.name,
        "seats": [seat for item in order.items for seat in item.seats],
        "total": str(order.total),
        "currency": order.currency,
        "expires_at": order.expires_at and order.expires_at.isoformat(),
    }


@app.get("/showings/<showing>/seats")
def free_seats(showing: str) -> Json:
    buyer()
    states = usher.seat_map(showing).states
    return {"free": [seat for seat, state in states.items() if state is SeatState.free]}


@app.put("/showings/<showing>/orders/<uuid:order>")
def lock(showing: str, order: UUID) -> Json:
    # The page picks the order's id, so a double click or a retry makes only one order.
    seats = request.get_json()
    if not isinstance(seats, list) or not all(isinstance(seat, str) for seat in seats):
        abort(400, 'send a list of seats, like ["A-1", "A-2"]')
    return describe(usher.lock(Item(showing, seats), buyer=buyer(), order=order))


@app.post("/orders/<uuid:order>/checkout")
def checkout(order: UUID) -> Json:
    due = usher.checkout(order, buyer=buyer())
    # Create the provider's payment here, for due.total, and give it due.order as your reference.
    return describe(due)


@app.get("/orders/<uuid:order>")
def show(order: UUID) -> Json:
    # The token may read every order, so the shop checks whose this is.
    try:
        found = usher.order(order)
    except UnknownOrder:
        abort(404)
    return describe(found) if found.buyer == buyer() else abort(404)


@app.post("/payment-callback")
def paid() -> Json:
    # Usher believes whatever sell() tells it. Nothing may reach it that the provider did not sign.
    try:
        payment = provider.verified_payment(request.get_data(), request.headers, PROVIDER_SECRET)
    except provider.NotVerified as error:
        abort(400, str(error))
    if payment is None:
        return {"result": "ignored"}
    try:
        usher.sell(
            payment.order,
            payment=payment.reference,
            amount=payment.amount,
            currency=payment.currency,
            provider=provider.NAME,
            method=payment.method,
        )
    except RefundDue:
        # Recorded, so the provider need not call again. Pay it back from usher.refunds().
        return {"result": "refund_due"}
    return {"result": "sold"}


@app.errorhandler(Refused)
def refused(error: Refused) -> tuple[Json, int]:
    return {"status": error.status.name, "seats": error.seats}, 409


@app.errorhandler(NotDone)
@app.errorhandler(OutcomeUnknown)
def unavailable(error: Exception) -> tuple[Json, int]:
    # Every route is safe to repeat, and a provider repeats a callback until it succeeds.
    app.logger.warning("%s", error)
    return {"status": "try_again"}, 503
