"""What a client knows of the shards, their engines, and what lives where.

Threads share it without a lock, as they do a Catalogue: lists are replaced and never changed, and
a race costs at most one more question.
"""

from __future__ import annotations

import math
import time
from collections.abc import Collection
from uuid import UUID

from ._address import Address, usable_addresses
from ._schema import ShardMap
from ._seating import Catalogue, remember

CACHED_PLACES = 100_000
# Each shard numbers its own plans and archives. Callers see its position from these bits up.
PLAN_SHIFT = 24
ARCHIVE_SHIFT = 44
# For how long an engine that was asked for the map in vain is left alone.
WITNESS_REST = 5.0


def _order_key(order: object) -> str:
    return str(order).replace("-", "").lower()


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
        # When the others were last asked who leads.
        self.scouted_at = -math.inf
        # When the map was last sought for news of this shard's engines.
        self.surveyed_at = -math.inf
        self.answered_at = self.failed_at = -math.inf
        self.catalogue: Catalogue | None = None

    @property
    def is_failing(self) -> bool:
        return self.failed_at > self.answered_at

    def adopt(self, store: UUID) -> Catalogue:
        catalogue = self.catalogue
        if catalogue is None or (catalogue.store, catalogue.position) != (store, self.position):
            catalogue = self.catalogue = Catalogue(store, self.position)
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
        self._orders: dict[str, Engines] = {}
        # Each given address, with its shard once it has answered.
        self._given: dict[Address, str | None] = dict.fromkeys(given)
        self._by_name: dict[str, Engines] = {}
        self._witness_due: dict[Address, float] = {}

    def named(self, name: str) -> Engines | None:
        return next((shard for shard in self.shards if shard.name == name), None)

    def liveliest(self) -> Engines:
        """The likeliest to answer at once."""
        healthy = [each for each in (self.entrance, *self.shards) if not each.is_failing]
        return max(healthy, key=lambda each: each.answered_at, default=self.entrance)

    def take_witness(self, but: Collection[Address]) -> Address | None:
        """An engine to ask for the map. They take turns, since any one's copy may be stale."""
        now, due = time.monotonic(), self._witness_due
        known = [address for shard in self.shards for address in shard.addresses]
        rested = [each for each in known if each not in but and due.get(each, now) <= now]
        witness = min(rested, key=lambda each: due.get(each, -math.inf), default=None)
        if witness:
            due[witness] = now + WITNESS_REST
        return witness

    def witnessed(self, witness: Address, news: ShardMap) -> None:
        self._witness_due[witness] = time.monotonic()
        self.learn(news)

    def shard_of_order(self, order: object) -> Engines | None:
        return self._orders.get(_order_key(order))

    def note_order(self, order: object, shard: Engines) -> None:
        remember(self._orders, _order_key(order), shard, CACHED_PLACES)

    def forget_order(self, order: object) -> None:
        self._orders.pop(_order_key(order), None)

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
            self.showings, self._orders = {}, {}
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
