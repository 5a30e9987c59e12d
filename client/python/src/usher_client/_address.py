"""Where an engine listens."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

DEFAULT_ADDRESS = "127.0.0.1:7400"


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


def usable_addresses(texts: Iterable[str]) -> list[Address]:
    """Of those that an engine has named. One that is empty or unsound is left out."""
    addresses = []
    for text in texts:
        with suppress(ValueError):
            addresses.append(parse_address(text))
    return addresses
