"""Tokens and TLS, through both clients."""

import hashlib

import pytest
from rig import Server, run

import usher_client as u


@pytest.fixture(scope="module", params=["single", "shard"])
def guarded(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    run(
        *"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split(),
        *"-subj /CN=usher -addext subjectAltName=IP:127.0.0.1 -keyout key -out pem".split(),
        cwd=folder,
    )
    lines = ["[tls]", f'certificate = "{folder}/pem"', f'key = "{folder}/key"']
    for role in "read", "sales", "admin":
        digest = hashlib.sha256(f"secret-{role}".encode()).hexdigest()
        lines += [f"[tokens.{role}]", f'role = "{role}"', f'sha256 = "{digest}"']
    (folder / "usher.toml").write_text("\n".join(lines))
    server = Server(folder)
    if request.param == "shard":
        server = request.getfixturevalue("etcd").engine(folder, "east", "guarded")
        server.flags += ("--tls-peer-ca", folder / "pem")
    server.flags += ("--config", folder / "usher.toml")
    with server:
        yield server


@pytest.fixture
def holder_of(connect, guarded):
    return lambda role: connect(guarded.address, token=f"secret-{role}", tls=guarded.folder / "pem")


def test_each_token_may_do_what_its_role_allows(holder_of, add_showing):
    item = u.Item(add_showing(holder_of("admin")), ["A-1"])
    reader = holder_of("read")
    with pytest.raises(u.Unauthorized):
        reader.lock(item, buyer="li")
    order = holder_of("sales").lock(item, buyer="li")
    assert reader.order(order.order) == order
    with pytest.raises(u.Unauthorized):
        holder_of("nobody").status()


def test_a_frame_over_the_limit_is_refused_before_it_is_sent(holder_of, add_showing):
    sales = holder_of("sales")
    with pytest.raises(u.Unauthorized, match="needs the role admin"):
        add_showing(sales, rows=200)
    with pytest.raises(u.FrameTooLarge) as refused:
        sales.showing("x" * 70_000)
    assert refused.value.allowed == 65536


def test_the_certificate_is_checked(connect, guarded):
    with pytest.raises(u.NotDone, match="certificate verify failed"):
        connect(guarded.address, tls=True).status()
    with pytest.raises(u.NotDone, match="mismatch"):
        connect(f"localhost:{guarded.port}", tls=guarded.folder / "pem").status()
    with pytest.raises(u.TlsRequired):
        connect(guarded.address).status()


def test_the_environment_is_read_as_the_commands_read_it(guarded, monkeypatch):
    monkeypatch.setenv("USHER_SERVER", guarded.address)
    monkeypatch.setenv("USHER_TOKEN", "secret-read")
    monkeypatch.setenv("USHER_TLS_CA", str(guarded.folder / "pem"))
    with u.Client.from_environment(timeout=60, connect_timeout=60) as usher:
        assert usher.status().role is not u.ServerRole.standby
