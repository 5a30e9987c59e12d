"""The Flask example, in workers that gunicorn forks after the client has connected."""

import hmac
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from uuid import uuid4

import pytest
from rig import ENVIRONMENT, PATIENCE, ROOT, run, until

from usher_client import Item

EXAMPLE = ROOT / "examples/flask"
SECRET = "the provider's own secret"
SETTINGS = {**ENVIRONMENT, "SHOP_SECRET": "the shop's own secret", "PROVIDER_SECRET": SECRET}


@pytest.fixture(scope="module")
def shop(server):
    log = server.folder / "shop.log"
    flags = "--preload --workers 2 --threads 4 --bind 127.0.0.1:0 shop:app".split()
    with log.open("w") as errors:
        process = subprocess.Popen(
            [sys.executable, "-m", "gunicorn", *flags],
            cwd=EXAMPLE,
            stderr=errors,
            env={**SETTINGS, "USHER_SERVER": server.address},
        )
    try:
        until(lambda: "Booting" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield re.search(r"Listening at: (\S+)", log.read_text())[1]
    finally:
        process.terminate()
        process.wait(PATIENCE)


def browser(shop):
    opener = build_opener(HTTPCookieProcessor(), ProxyHandler({}))

    def ask(method, path, body=None, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers["Content-Type"] = "application/json"
        request = Request(shop + path, None if body is None else data, headers, method=method)
        try:
            reply = opener.open(request, timeout=PATIENCE)
        except HTTPError as error:
            reply = error
        with reply:
            is_json = reply.headers.get_content_type() == "application/json"
            return reply.status, json.load(reply) if is_json else None

    return ask


def pay(shop, order, *flags):
    words = [EXAMPLE / "pay.py", f"{shop}/payment-callback", order, "90.00", "CNY", *flags]
    return json.loads(run(sys.executable, *words, env=SETTINGS))["result"]


def test_a_buyer_goes_from_lock_to_paid(shop, gala):
    li, wang, order = browser(shop), browser(shop), str(uuid4())
    assert "A-1" in li("GET", f"/showings/{gala}/seats")[1]["free"]
    locked = li("PUT", f"/showings/{gala}/orders/{order}", ["A-1", "A-2"])
    assert (locked[1]["state"], locked[1]["total"]) == ("locked", "90.00")
    assert li("PUT", f"/showings/{gala}/orders/{order}", ["A-1", "A-2"]) == locked
    taken = wang("PUT", f"/showings/{gala}/orders/{uuid4()}", ["A-2"])
    assert taken == (409, {"status": "seat_taken", "seats": ["A-2"]})
    assert wang("PUT", f"/showings/{gala}/orders/{uuid4()}", "A-3")[0] == 400
    assert wang("GET", f"/orders/{order}")[0] == 404
    assert wang("POST", f"/orders/{order}/checkout")[1]["status"] == "not_owner"

    assert li("POST", f"/orders/{order}/checkout")[1]["state"] == "awaiting_payment"
    assert [pay(shop, order), pay(shop, order)] == ["sold", "sold"]
    assert pay(shop, order, "--reference", "second") == "refund_due"
    assert li("GET", f"/orders/{order}")[1]["state"] == "sold"


def signed(body, at, key=SECRET):
    digest = hmac.new(key.encode(), f"{at}.".encode() + body, "sha256").hexdigest()
    return f"t={at},v1={digest}"


def notify(shop, kind, **about):
    body = json.dumps({"type": kind, "data": {"object": about}}).encode()
    signature = {"Stripe-Signature": signed(body, int(time.time()))}
    return browser(shop)("POST", "/payment-callback", body, **signature)[1]["result"]


def test_a_checkout_session_sells_once_it_is_paid(shop, add_showing, admin):
    gala = add_showing(currency="ISK", prices={"": "4500"})
    order = admin.lock(Item(gala, ["A-1"]), buyer="li").order
    money = {"currency": "isk", "payment_method_types": ["card"]}
    session = {"payment_intent": f"pi_{gala}", "amount_total": 450000, **money}
    session["metadata"] = {"order": str(order)}
    intent = {"id": f"pi_{gala}", "amount_received": 450000, "metadata": {}, **money}

    unpaid = notify(shop, "checkout.session.completed", payment_status="unpaid", **session)
    assert (unpaid, notify(shop, "payment_intent.succeeded", **intent)) == ("ignored", "ignored")
    paid = "checkout.session.async_payment_succeeded"
    assert notify(shop, paid, payment_status="paid", **session) == "sold"
    payment = admin.payment(f"pi_{gala}")
    assert (payment.amount, payment.provider, payment.method) == (4500, "stripe", "card")


def test_money_for_an_unreadable_order_is_due_back(shop, gala):
    intent = {"id": f"pi_{gala}", "amount_received": 4500, "currency": "cny"}
    result = notify(shop, "payment_intent.succeeded", metadata={"order": "17"}, **intent)
    assert result == "refund_due"


def test_only_a_verified_callback_sells(shop, gala):
    li, order, now = browser(shop), str(uuid4()), int(time.time())
    li("PUT", f"/showings/{gala}/orders/{order}", ["A-1"])
    intent = {"id": order, "amount_received": 4500, "currency": "cny", "metadata": {"order": order}}

    def event(kind="succeeded"):
        return json.dumps({"type": f"payment_intent.{kind}", "data": {"object": intent}}).encode()

    def post(body, signature):
        return li("POST", "/payment-callback", body, **{"Stripe-Signature": signature})

    failed = event("payment_failed")
    stale, foreign = signed(event(), at=now - 3600), signed(event(), now, key="another secret")
    for signature in (
        "",
        f"t={now}",
        f"t={now},v1=é",
        "t=x,v1=0",
        stale,
        foreign,
        signed(failed, now),
    ):
        assert post(event(), signature)[0] == 400
    assert post(failed, signed(failed, now)) == (200, {"result": "ignored"})
    assert li("GET", f"/orders/{order}")[1]["state"] == "locked"
    assert post(event(), signed(event(), now)) == (200, {"result": "sold"})


def test_forked_workers_sell_each_seat_once(shop, gala, admin):
    def try_for(seat):
        status, reply = browser(shop)("PUT", f"/showings/{gala}/orders/{uuid4()}", [seat])
        assert reply["seats"] == [seat]
        return status

    with ThreadPoolExecutor(8) as threads:
        statuses = list(threads.map(try_for, sorted(list(admin.seat_map(gala).states) * 2)))
    assert sorted(statuses) == [200] * 30 + [409] * 30
