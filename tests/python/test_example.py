"""The Flask example, in workers that gunicorn forks after the client has connected."""

import contextlib
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener
from uuid import uuid4

import pytest
from rig import ENVIRONMENT, PATIENCE, ROOT, USHER, until
from shard_rig import free_ports

from usher_client import Item

SECRETS = {"SHOP_SECRET": "the shop's own secret", "USHER_JWT_SECRET": "j" * 32}


@pytest.fixture(scope="module")
def site(server):
    """The processes of docs/reference/client-python.md, with their addresses."""
    listen = f"127.0.0.1:{free_ports(1)[0]}"
    web = f"http://{listen}"
    settings = {**ENVIRONMENT, **SECRETS, "USHER_SERVER": server.address, "USHER_WEB": web}
    with contextlib.ExitStack() as stack:

        def start(name, words, ready):
            log = server.folder / f"{name}.log"
            with log.open("w") as output:
                process = subprocess.Popen(words, stdout=output, stderr=output, env=settings)
            stack.callback(process.wait, PATIENCE)
            stack.callback(process.terminate)

            def is_ready():
                assert process.poll() is None, log.read_text()
                return re.search(ready, log.read_text())

            return until(is_ready)

        folder = server.folder / "stand-in"
        words = [USHER, "stand-in", folder, "--listen", "127.0.0.1:0", "--shop", web]
        stand_in = start("stand-in", words, r"listening on (http://[\d.]+:\d+)\D")[1]
        providers = ["--providers", folder / "providers.toml"]
        start("web", [USHER, "web", "--listen", listen, *providers], "listening on")
        haste = "--poll 50ms --first-pause 50ms --longest-pause 100ms".split()
        start("payments", [USHER, "payments", *providers, *haste], "")
        flags = "--preload --workers 2 --threads 4 --bind 127.0.0.1:0 shop:app".split()
        words = [sys.executable, "-m", "gunicorn", "--chdir", ROOT / "examples/flask", *flags]
        shop = start("shop", words, r"(?s)Listening at: (\S+).*Booting")[1]
        yield SimpleNamespace(shop=shop, web=web, stand_in=f"{stand_in}/_stand-in")


@pytest.fixture
def shop(site):
    return site.shop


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


def test_a_buyer_locks_seats_and_checks_out(shop, gala):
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


@pytest.mark.parametrize(
    "currency, price, at_stripe", [("EUR", "45", 4500), ("ISK", "4500", 450000)]
)
def test_it_sells_through_stripe_checkout_and_a_refund_is_paid_once(
    site, add_showing, admin, currency, price, at_stripe
):
    gala = add_showing(currency=currency, prices={"": price})
    li, web, stripe = browser(site.shop), browser(site.web), browser(site.stand_in)
    order = str(uuid4())
    li("PUT", f"/showings/{gala}/orders/{order}", ["A-1", "A-2"])
    page, token = li("POST", f"/orders/{order}/checkout")[1]["pay_url"].split("#token=")
    assert page == f"{site.web}/order?order={order}"
    assert web("GET", page.removeprefix(site.web))[0] == 200

    # What that page does when the buyer chooses Stripe.
    as_li = {"Authorization": f"Bearer {token}"}
    started = web("POST", f"/v1/orders/{order}/pay", {"provider": "stripe"}, **as_li)[1]
    paid = stripe("POST", "/buyer", {"given": started["url"], "action": "pay"})[1]
    assert (paid["amount"], paid["currency"]) == (2 * at_stripe, currency)
    until(lambda: li("GET", f"/orders/{order}")[1]["state"] == "sold")
    assert admin.payment(paid["payment"]).amount == 2 * int(price)

    def refunds_at_stripe():
        made = stripe("GET", "/ledger")[1]["refunds"]
        return [one for one in made if one["payment"] == paid["payment"]]

    def calls():
        return stripe("GET", "/counts")[1]["stripe"]["calls"]

    # The refund stays pending, and Stripe has forgotten its key when Usher tries again.
    assert (
        stripe("POST", "/settings", {"refunds": "pending", "faults": {"forget_key": 1}})[0] == 200
    )
    admin.refund(order, Item(gala, ["A-2"]))
    (made,) = until(refunds_at_stripe)
    calls_so_far = calls()
    until(lambda: calls() >= calls_so_far + 2)
    assert admin.payment(paid["payment"]).refunds[0].settled_at is None
    stripe("POST", "/end-refund", {"handle": made["handle"], "state": "succeeded"})
    until(lambda: admin.payment(paid["payment"]).refunds[0].settled_at)
    assert [one["amount"] for one in refunds_at_stripe()] == [at_stripe]


def test_forked_workers_sell_each_seat_once(shop, gala, admin):
    def try_for(seat):
        status, reply = browser(shop)("PUT", f"/showings/{gala}/orders/{uuid4()}", [seat])
        assert reply["seats"] == [seat]
        return status

    with ThreadPoolExecutor(8) as threads:
        statuses = list(threads.map(try_for, sorted(list(admin.seat_map(gala).states) * 2)))
    assert sorted(statuses) == [200] * 30 + [409] * 30
