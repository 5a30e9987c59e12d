"""What a client knows of the shards, their engines, and what lives where.

Threads share it without a lock, as they do a Catalogue: lists are replaced and never changed, and
a race costs at most one more question.
"""

from __future__ import annotations

import math
from uuid import UUID

from ._address import Address, usable_addresses
from ._schema import ShardMap
from ._seating import Catalogue

CACHED_PLACES = 100_000
# Each shard numbers its own plans and archives. Callers see its position from these bits up.
PLAN_SHIFT = 24
ARCHIVE_SHIFT = 48


class Engines:
    """Addresses among which a connection moves: a shard's or, with no name, the entrance."""

    def __init__(self, name: str, addresses: list[Address]) -> None:
        self.name = name
        self.addresses = addresses
        self.position = 0
        # The address that answered last.
        self.preferred = addresses[0]
        # Tells the leader that was met last from other engines, by whatever address it is reached.
        self.leader: object = None
        self.reached = bool(name)
        # When the others were last asked who leads, and when a search last failed here.
        self.scouted_at = self.failed_at = -math.inf
        self.catalogue: Catalogue | None = None

    def adopt(self, store: UUID) -> Catalogue:
        catalogue = self.catalogue
        if catalogue is None or catalogue.store != store:
            catalogue = self.catalogue = Catalogue(store)
        return catalogue


class Atlas:
    def __init__(self, given: list[Address]) -> None:
        # A single server gets every request here. A shard's engine gets only those for its status
        # and the map, which it answers whether or not it leads.
        self.entrance = Engines("", given)
        # The shard of the first given address that answered. Empty for a single server.
        self.home = ""
        self.read_at = -math.inf
        # By position.
        self.shards: list[Engines] = []
        self.stores: list[UUID] = []
        self.venues: dict[str, str] = {}
        self.showings: dict[str, Engines] = {}
        self.orders: dict[str, Engines] = {}
        # Each given address, with its shard once it has answered.
        self._given: dict[Address, str | None] = dict.fromkeys(given)
        self._by_name: dict[str, Engines] = {}

    def named(self, name: str) -> Engines | None:
        return next((shard for shard in self.shards if shard.name == name), None)

    def met(self, address: Address, shard: str, is_entrance: bool) -> None:
        """Notes the shard that a welcome named."""
        if address in self._given:
            self._given[address] = shard
        if is_entrance and not (shard and self.home):
            self.home = shard

    def learn(self, news: ShardMap) -> None:
        stores = [shard.store for shard in news.shards]
        common = min(len(stores), len(self.stores))
        if stores[:common] != self.stores[:common]:
            self.showings, self.orders = {}, {}
        elif len(stores) < len(self.stores):
            # No shard is ever removed, so this copy is older than ours.
            return
        shards = []
        for position, shard in enumerate(news.shards):
            # The given ones come first, since the advertised ones may be out of reach from here.
            known = [address for address, name in self._given.items() if name == shard.name]
            untried = [address for address, name in self._given.items() if name is None]
            listed = usable_addresses(shard.addresses)
            addresses = [*dict.fromkeys(known + listed + untried)] or [*self._given]
            engines = self._by_name.setdefault(shard.name, Engines(shard.name, addresses))
            engines.addresses, engines.position = addresses, position
            engines.adopt(shard.store)
            shards.append(engines)
        everyone = [address for shard in shards for address in shard.addresses]
        self.entrance.addresses = [*dict.fromkeys([*self._given, *everyone])]
        self.venues = {place.venue: place.shard for place in news.venues}
        self.stores, self.shards = stores, shards
