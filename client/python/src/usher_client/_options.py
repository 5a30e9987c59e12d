"""Where the servers are, and what all of one client's connections share."""

from __future__ import annotations

import itertools
import os
import ssl
from collections.abc import Sequence
from typing import Union

from ._address import DEFAULT_ADDRESS, parse_address
from ._atlas import Atlas

Tls = Union[bool, str, "os.PathLike[str]", ssl.SSLContext]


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
        if not parts:
            raise ValueError(f"name at least one server, like {DEFAULT_ADDRESS}")
        self.atlas = Atlas([*dict.fromkeys(map(parse_address, parts))])
        self.token = token
        self.tls = _tls_context(tls)
        self.connect_timeout = seconds("connect_timeout", connect_timeout)
        # The greeting's requests have the id 1.
        self.request_ids = itertools.count(2)
