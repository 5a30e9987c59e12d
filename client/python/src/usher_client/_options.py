"""Where the servers are, and what all of one client's connections share."""

from __future__ import annotations

import itertools
import os
import re
import ssl
from collections.abc import Sequence
from typing import NamedTuple, Union
from uuid import UUID

from ._seating import Catalogue

DEFAULT_ADDRESS = "127.0.0.1:7400"

Tls = Union[bool, str, "os.PathLike[str]", ssl.SSLContext]


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _address(text: str) -> Address:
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
    return context


def seconds(name: str, value: float) -> float:
    if not 0 < value <= 86_400:
        raise ValueError(f"{name} must be above 0 seconds and at most a day, not {value}")
    return value


class Shared:
    def __init__(
        self, server: str | Sequence[str], token: str, tls: Tls, connect_timeout: float
    ) -> None:
        parts = server.split(",") if isinstance(server, str) else server
        self.addresses = [_address(part) for part in parts]
        if not self.addresses:
            raise ValueError(f"name at least one server, like {DEFAULT_ADDRESS}")
        self.token = token
        self.tls = _tls_context(tls)
        self.connect_timeout = seconds("connect_timeout", connect_timeout)
        # A hello has the id 1.
        self.request_ids = itertools.count(2)
        # The address that answered last.
        self.preferred = 0
        # Of the latest welcome. None until a server has been reached.
        self.catalogue: Catalogue | None = None

    def adopt(self, store: UUID) -> Catalogue:
        catalogue = self.catalogue
        if catalogue is None or catalogue.store != store:
            catalogue = self.catalogue = Catalogue(store)
        return catalogue
