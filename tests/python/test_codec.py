"""Amounts, and replies from a later release, which flatc builds from a changed schema."""

import decimal
import json
import pickle
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from rig import ROOT, frames, run, until

import usher_client as u
from usher_client._decode import Decoder, Reply
from usher_client._errors import BadReply


@pytest.fixture(scope="module")
def later_reply(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schemas")
    shutil.copytree(ROOT / "schemas", folder, dirs_exist_ok=True)
    events = folder / "events.fbs"
    events.write_text(re.sub(r"(table Event \{[^}]*)", r"\1 novelty: string;", events.read_text()))

    def build(**reply):
        (folder / "reply.json").write_text(json.dumps(reply))
        flags = "--binary --size-prefixed --root-type usher.wire.Reply"
        run("flatc", *flags.split(), "usher.fbs", "reply.json", cwd=folder)
        return (folder / "reply.bin").read_bytes()

    return build


def test_an_unknown_event_is_passed_on_with_its_cursor(later_reply):
    event = {"type": 999, "cursor": "c", "novelty": "x", "order": {"state": 200}}
    page = {"events": [{**event, "decided_at": 2**63 - 1}]}
    (event,) = (
        Decoder(Reply(later_reply(body_type="EventPage", body=page))).body(u.EventPage).events
    )
    assert (event.type.name, event.cursor, event.decided_at.year) == ("unknown_999", "c", 9999)
    assert event.order.state is u.OrderState(200)
    assert pickle.loads(pickle.dumps(event)) == event


@pytest.mark.parametrize("status", ["not_leader", "no_quorum"])
def test_an_engine_that_cannot_decide_is_left_for_another(
    connect, proxy, server, later_reply, status
):
    # Each client here makes one request, which has the id 2.
    refusal = later_reply(id=2, status=status)
    proxy.on_reply = lambda frame: refusal
    with pytest.raises(u.UnknownOrder):
        connect([proxy.address, server.address]).release(uuid4(), buyer="li")

    def meets_it_twice():
        before = len(proxy.replies)
        # The deadline may also come while a resend is under way, which leaves the outcome unknown.
        with pytest.raises((u.NotDone, u.OutcomeUnknown)) as failure:
            connect(proxy.address, timeout=0.25).release(uuid4(), buyer="li")
        said = failure.type is u.NotDone and status in str(failure.value)
        return said and len(proxy.replies) > before + 1

    until(meets_it_twice)


def test_a_shard_that_does_not_route_is_told_to_upgrade(connect, later_reply):
    welcome = {"protocol_version": 1, "server_version": "0.1.0", "shard": "east"}
    replies = [
        later_reply(id=1, body_type="Welcome", body=welcome),
        later_reply(id=1, body_type="ShardMap", body={}),
    ]
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        call = threads.submit(connect(f"127.0.0.1:{listener.getsockname()[1]}").status)
        with listener.accept()[0] as connection:
            for reply, _ in zip(replies, frames(connection)):
                connection.sendall(reply)
            with pytest.raises(u.NotDone, match="0.1.0, does not route .* upgrade it"):
                call.result()


def test_any_damaged_byte_gives_an_answer_or_a_bad_reply(later_reply):
    item = {"showing": "gala", "seats": [1, 2], "prices": [5, 5]}
    frame = later_reply(id=2, body_type="Order", body={"items": [item], "created_at": 5})
    outcomes = set()
    for at in range(len(frame)):
        for byte in b"\x00", b"\x7f", b"\xff":
            try:
                outcomes.add(
                    type(Decoder(Reply(frame[:at] + byte + frame[at + 1 :])).body(u.Order))
                )
            except BadReply:
                outcomes.add(BadReply)
    assert {u.Order, BadReply} <= outcomes


def test_currencies_have_the_servers_digits():
    table = re.findall(r'among\("([A-Z ]+)"\)\) return (\d)', (ROOT / "base/money.cpp").read_text())
    digits = {code: int(count) for codes, count in table for code in codes.split()}
    assert digits["JPY"] == 0
    for code, count in {**digits, "CNY": 2, "XXX": 2}.items():
        assert u.to_minor("1", code) == 10**count


def test_amounts_are_never_rounded():
    with decimal.localcontext() as context:
        context.prec = 3
        assert u.to_minor("-1234567.890", "EUR") == -123456789
        assert str(u.from_minor(123456789, "EUR")) == "1234567.89"
    for bad in "45.001", "NaN", "Infinity", "1e999999999", "1e-999999999", "ten", "":
        with pytest.raises(ValueError):
            u.to_minor(bad, "EUR")
    for inexact in 45.1, 45:
        with pytest.raises(TypeError):
            u.to_minor(inexact, "EUR")


@pytest.mark.parametrize("address", ["", [], "host", "host:0", "host:70000", "::1:5", "a..b:5"])
def test_a_bad_address_is_refused_at_once(address):
    with pytest.raises(ValueError):
        u.Client(address)
