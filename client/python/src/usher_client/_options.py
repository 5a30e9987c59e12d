"""Where the servers are, and what all of one client's connections share."""

from __future__ import annotations

import itertools
import os
import re
import ssl
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, Union
from uuid import UUID

from ._schema import ShardMap
from ._seating import StoreCache

DEFAULT_ADDRESS = "127.0.0.1:7400"

Tls = Union[bool, str, "os.PathLike[str]", ssl.SSLContext]


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str) -> Address:
    match = re.fullmatch(r"(?:\[([^\]]+)\]|([^:/\s]+)):([0-9]{1,5})", text.strip())
    if not match or not 0 < int(match[3]) < 65536:
        raise ValueError(f"{text!r} is not an address: write it like {DEFAULT_ADDRESS}")
    host = match[1] or match[2]
    # Raises the ValueError now that the resolver would raise on connecting.
    host.encode("idna")
    return Address(host, int(match[3]))


def _tls_context(tls: Tls) -> ssl.SSLContext | None:
    if isinstance(tls, ssl.SSLContext):
        return tls
    if tls is False:
        return None
    context = ssl.create_default_context(cafile=None if tls is True else os.fspath(tls))
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    # By RFC 9525 a common name does not name a host.
    context.hostname_checks_common_name = False
    if tls is not True:
        # Whatever the file holds is trusted, root or not. Python 3.9 has no name for this flag.
        context.verify_flags |= getattr(ssl, "VERIFY_X509_PARTIAL_CHAIN", 0x80000)
    return context


def seconds(name: str, value: float) -> float:
    if not 0 < value <= 86_400:
        raise ValueError(f"{name} must be above 0 seconds and at most a day, not {value}")
    return value


class Shared:
    """Threads use it without a lock: its lists are replaced, and never changed."""

    def __init__(
        self, server: str | Sequence[str], token: str, tls: Tls, connect_timeout: float
    ) -> None:
        parts = server.split(",") if isinstance(server, str) else server
        if not parts:
            raise ValueError(f"name at least one server, like {DEFAULT_ADDRESS}")
        self.addresses = self._given = [*dict.fromkeys(map(parse_address, parts))]
        self.token = token
        self.tls = _tls_context(tls)
        self.connect_timeout = seconds("connect_timeout", connect_timeout)
        # A session's own requests have the id 1.
        self.request_ids = itertools.count(2)
        # The address that answered last.
        self.preferred = self.addresses[0]
        # The shard of the first engine that answered. Empty for a single server.
        self.home = ""
        # None until a server has been reached.
        self.cache: StoreCache | None = None

    def learn_addresses(self, shard_map: ShardMap) -> None:
        # The given ones come first, since the advertised ones may be out of reach from here.
        addresses = [*self._given]
        for text in (text for shard in shard_map.shards for text in shard.addresses):
            with suppress(ValueError):
                addresses.append(parse_address(text))
        self.addresses = [*dict.fromkeys(addresses)]

    def cache_for(self, stores: list[UUID]) -> StoreCache:
        cache = self.cache
        if cache is None or not cache.fits(stores):
            cache = self.cache = StoreCache(stores)
        cache.stores = max(cache.stores, stores, key=len)
        return cache
