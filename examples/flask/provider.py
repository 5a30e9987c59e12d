"""The part of a shop that belongs to its payment provider. This one reads Stripe's callbacks.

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
from typing import NamedTuple
from uuid import UUID

from werkzeug.datastructures import Headers

from usher_client import from_minor

TOLERANCE_SECONDS = 300


class NotVerified(Exception):
    pass


class Payment(NamedTuple):
    order: UUID
    reference: str
    amount: Decimal
    currency: str


def secret() -> bytes:
    value = os.environ.get("PROVIDER_SECRET", "")
    if len(value) < 16:
        raise RuntimeError("set PROVIDER_SECRET to the signing secret, of at least 16 characters")
    return value.encode()


def signature(body: bytes, timestamp: int, key: bytes) -> str:
    return hmac.new(key, b"%d.%b" % (timestamp, body), "sha256").hexdigest()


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

    event = json.loads(body)
    intent = event["data"]["object"]
    if event["type"] != "payment_intent.succeeded" or "order" not in intent["metadata"]:
        return None
    # Check that your provider counts your currency in the same minor units as ISO 4217.
    amount = from_minor(intent["amount_received"], intent["currency"])
    return Payment(UUID(intent["metadata"]["order"]), intent["id"], amount, intent["currency"])
