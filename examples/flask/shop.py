"""A shop from lock to paid. docs/reference/client-python.md says how to run it.

It never talks to a payment provider, and has none of its keys. `usher web --providers` takes the
money, and `usher payments` pays the refunds.
"""

from __future__ import annotations

import os
import time
from typing import Any
from uuid import UUID, uuid4

import jwt
from flask import Flask, abort, request, session

from usher_client import (
    Client,
    Item,
    NotDone,
    Order,
    OutcomeUnknown,
    Refused,
    SeatState,
    UnknownOrder,
)

app = Flask(__name__)
app.secret_key = os.environ["SHOP_SECRET"]
app.config.update(MAX_CONTENT_LENGTH=256 * 1024, SESSION_COOKIE_SAMESITE="Lax")

# Where buyers reach `usher web`, and the secret by which it believes who they are.
USHER_WEB = os.environ["USHER_WEB"].rstrip("/")
JWT_SECRET = os.environ["USHER_JWT_SECRET"]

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
    # The order's page offers the providers, and shows the tickets once the money has come.
    token = jwt.encode({"sub": buyer(), "exp": int(time.time()) + 3600}, JWT_SECRET, "HS256")
    return {**describe(due), "pay_url": f"{USHER_WEB}/order?order={order}#token={token}"}


@app.get("/orders/<uuid:order>")
def show(order: UUID) -> Json:
    # The token may read every order, so the shop checks whose this is.
    try:
        found = usher.order(order)
    except UnknownOrder:
        abort(404)
    return describe(found) if found.buyer == buyer() else abort(404)


@app.errorhandler(Refused)
def refused(error: Refused) -> tuple[Json, int]:
    return {"status": error.status.name, "seats": error.seats}, 409


@app.errorhandler(NotDone)
@app.errorhandler(OutcomeUnknown)
def unavailable(error: Exception) -> tuple[Json, int]:
    # Every route is safe to repeat.
    app.logger.warning("%s", error)
    return {"status": "try_again"}, 503
