"""A real etcd of one member, and engines on it."""

import contextlib
import signal
import socket
import subprocess

from rig import ENVIRONMENT, Server, until

import usher_client as u


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


class Etcd:
    def __init__(self, folder):
        self.folder = folder

    def __enter__(self):
        self.address, peer = (f"127.0.0.1:{port}" for port in free_ports(2))
        flags = f"""--name only --initial-cluster only=http://{peer} --logger zap
            --listen-client-urls http://{self.address} --advertise-client-urls http://{self.address}
            --listen-peer-urls http://{peer} --initial-advertise-peer-urls http://{peer}
            --heartbeat-interval 50 --election-timeout 500""".split()
        log = self.folder / "etcd.log"
        with log.open("w") as errors:
            words = ["etcd", "--data-dir", self.folder / "etcd", *flags]
            self.process = subprocess.Popen(words, stderr=errors, env=ENVIRONMENT)

        def serving():
            assert self.process.poll() is None, log.read_text()
            return "serving client traffic" in log.read_text()

        until(serving)
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()

    def engine(self, folder, shard, chain):
        """Engines of one `chain` share a map."""
        return Server(
            folder, "--etcd", self.address, "--shard", shard, "--etcd-prefix", f"{chain}/"
        )


@contextlib.contextmanager
def paused(running):
    running.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        running.process.send_signal(signal.SIGCONT)


def ask(engine, request):
    with u.Client(engine.address, timeout=60, connect_timeout=60) as usher:
        return usher.call(request)


def leads(engine):
    try:
        return ask(engine, u.GetStatus()).role is u.ServerRole.leader
    except u.NotDone:
        # A deposed leader does not listen while it reloads its state.
        return False


def await_map(engines):
    """Until each of them has all of them in its map."""

    def listed(engine):
        assert engine.process.poll() is None
        try:
            shards = ask(engine, u.GetShardMap()).shards
        except u.NotDone:
            # A deposed leader does not listen while it reloads its state.
            return set()
        return {address for shard in shards for address in shard.addresses}

    until(lambda: all(listed(one) >= {each.address for each in engines} for one in engines))
