"""The part of a shop that belongs to its payment provider. This one reads Stripe's callbacks.

Give the order's id as `metadata[order]`, on the PaymentIntent or the Checkout Session.

For WeChat Pay, replace verified_payment. With its SDK, check the Wechatpay-Signature of the raw
body and decrypt `resource`; check that the merchant id is yours and `trade_state` is SUCCESS. The
order is `out_trade_no` (send order.hex), the reference `transaction_id`, the amount `amount.total`.
"""

from __future__ import annotations

import hmac
import json
import os
import time
from decimal import Decimal
from typing import Any, NamedTuple
from uuid import NAMESPACE_OID, UUID, uuid5

from werkzeug.datastructures import Headers

from usher_client import from_minor

NAME = "stripe"
TOLERANCE_SECONDS = 300
# The decimals in which Stripe counts, where they are not those of ISO 4217.
DECIMALS = {"isk": 2, "mga": 0, "ugx": 2}


class NotVerified(Exception):
    pass


class Payment(NamedTuple):
    order: UUID
    reference: str
    amount: Decimal
    currency: str
    method: str


def secret() -> bytes:
    value = os.environ.get("PROVIDER_SECRET", "")
    if len(value) < 16:
        raise RuntimeError("set PROVIDER_SECRET to the signing secret, of at least 16 characters")
    return value.encode()


def signature(body: bytes, timestamp: int, key: bytes) -> str:
    return hmac.new(key, b"%d.%b" % (timestamp, body), "sha256").hexdigest()


def minor_unit(currency: str) -> Decimal:
    """What one of the provider's units is worth."""
    decimals = DECIMALS.get(currency.lower())
    return from_minor(1, currency) if decimals is None else Decimal(10) ** -decimals


def order_id(reference: str) -> UUID:
    try:
        return UUID(reference)
    except ValueError:
        # No order has this id, so Usher records the payment as a refund due.
        return uuid5(NAMESPACE_OID, reference)


def payment_in(event: dict[str, Any]) -> Payment | None:
    paid = event["data"]["object"]
    if event["type"] == "payment_intent.succeeded":
        reference, units = paid["id"], paid["amount_received"]
    elif event["type"].startswith("checkout.session.") and paid["payment_status"] == "paid":
        # Checkout keeps the metadata on its session. The intent's id makes both events one payment.
        reference, units = paid["payment_intent"], paid["amount_total"]
    else:
        return None
    order = (paid.get("metadata") or {}).get("order")
    if not order or not reference:
        return None
    amount = units * minor_unit(paid["currency"])
    # These are the ways that were offered, so only a single one tells how the buyer paid.
    methods = paid.get("payment_method_types") or []
    method = methods[0] if len(methods) == 1 else ""
    return Payment(order_id(order), reference, amount, paid["currency"], method)


def verified_payment(body: bytes, headers: Headers, key: bytes) -> Payment | None:
    """The payment that a callback reports, or None for a genuine callback about something else."""
    parts = [part.partition("=") for part in headers.get("Stripe-Signature", "").split(",")]
    try:
        (timestamp,) = [int(value) for name, _, value in parts if name == "t"]
    except ValueError:
        raise NotVerified("the callback is not signed") from None
    expected = signature(body, timestamp, key).encode()
    # There are several while the secret is being replaced.
    offered = [value.encode() for name, _, value in parts if name == "v1"]
    if not any(hmac.compare_digest(expected, one) for one in offered):
        raise NotVerified("the signature is wrong")
    if abs(time.time() - timestamp) > TOLERANCE_SECONDS:
        raise NotVerified("the signature is too old")
    return payment_in(json.loads(body))
