"""Plays the provider, for trying the shop: posts a signed callback. No money moves."""

import argparse
import json
import time
from decimal import Decimal
from urllib.request import Request, urlopen

import provider


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("url", "order", "amount", "currency"):
        parser.add_argument(name)
    parser.add_argument("--reference", help="the payment's id (default: one made from the order)")
    given = parser.parse_args()

    intent = {
        "id": given.reference or f"test-{given.order}",
        "amount_received": int(Decimal(given.amount) / provider.minor_unit(given.currency)),
        "currency": given.currency.lower(),
        "metadata": {"order": given.order},
    }
    body = json.dumps({"type": "payment_intent.succeeded", "data": {"object": intent}}).encode()
    now = int(time.time())
    signed = f"t={now},v1={provider.signature(body, now, provider.secret())}"
    headers = {"Stripe-Signature": signed, "Content-Type": "application/json"}
    with urlopen(Request(given.url, body, headers), timeout=30) as reply:
        print(reply.read().decode(), end="")


if __name__ == "__main__":
    main()
