"""Which address a session tries next, for how long, and when it gives up. It does no I/O."""

from __future__ import annotations

import socket
import time

from . import _schema as wire
from ._address import Address, usable_addresses
from ._atlas import Engines
from ._errors import Refused

FIRST_PAUSE = 0.01
LONGEST_PAUSE = 0.5
# An engine that says nothing for this long may have been replaced.
SILENCE = 1.0
# How often the other engines are then asked who leads.
SCOUTING_GAP = 0.25
# By this time a failover would be over, so a hello that still hangs may only be slow.
HURRY = 4.0
NO_QUORUM_TIME = 1.0

# Refusals that another connection may not meet.
_PASSING = (wire.TooManyConnections, wire.TimedOut, wire.Busy, wire.NotLeader, wire.NoQuorum)


class Compass:
    """Goes round the addresses, and pauses between rounds."""

    def __init__(self, engines: Engines, connect_timeout: float, start: Address | None) -> None:
        self._followed = engines.preferred
        self.address = start or self._followed
        self._engines = engines
        self._connect_timeout = connect_timeout
        self._hurried = False
        self._setback_at = 0.0
        self._start_afresh()

    def _start_afresh(self) -> None:
        # Why the latest connections failed, until a reply comes.
        self.cause: Exception | str = ""
        self._reasons: dict[Address, str] = {}
        self._tried: set[Address] = set()
        self._pause = FIRST_PAUSE
        self._hurry_until: float | None = None
        self._cut_short = False
        self._no_quorum_since: float | None = None

    def aim(self) -> float:
        """Settles `address` for a new connection, and gives the seconds that it has to be ready."""
        now = time.monotonic()
        if now - self._setback_at > 2 * LONGEST_PAUSE:
            self._start_afresh()
        # Another session may have found the way meanwhile.
        if self._followed != self._engines.preferred:
            self.address = self._followed = self._engines.preferred
        if self._hurry_until is None:
            self._hurry_until = now + HURRY
        has_choice = len(self._engines.addresses) > 1
        self._hurried = has_choice and now < self._hurry_until and SILENCE < self._connect_timeout
        return SILENCE if self._hurried else self._connect_timeout

    def arrived(self) -> None:
        self._engines.preferred = self._followed = self.address

    def answered(self) -> None:
        if self._hurry_until is not None:
            self._start_afresh()

    def setback(self, error: Exception) -> float | None:
        """Moves to the next address. Gives the pause before trying it, or None to give up."""
        now = self._setback_at = time.monotonic()
        self._hurry_until = self._hurry_until or now + HURRY
        self._tried.add(self.address)
        self._reasons[self.address] = f"{self.address}: {str(error) or 'timed out'}"
        self.cause = "; ".join(self._reasons.values())
        self._cut_short |= self._hurried and isinstance(error, (TimeoutError, socket.timeout))
        named = []
        if isinstance(error, wire.NoQuorum):
            self._no_quorum = error
            self._no_quorum_since = self._no_quorum_since or now
        elif isinstance(error, wire.NotLeader):
            self._no_quorum_since = None
            named = usable_addresses([error.facts.leader] if self._engines.name else [])

        addresses = self._engines.addresses
        start = addresses.index(self.address) + 1 if self.address in addresses else 0
        in_turn = addresses[start:] + addresses[:start]
        untried = [address for address in named + in_turn if address not in self._tried]
        self.address = (untried or in_turn)[0]
        if isinstance(error, Refused) and not isinstance(error, _PASSING):
            return self._give_up(error)
        return 0 if untried else self._end_round(now)

    def _end_round(self, now: float) -> float | None:
        self._tried.clear()
        if self._no_quorum_since and now - self._no_quorum_since >= NO_QUORUM_TIME:
            return self._give_up(self._no_quorum)
        if not self._engines.reached:
            # A server that was never reached is more likely a mistake than a restart.
            if not self._cut_short:
                return self._give_up(self.cause)
            self._hurry_until, self._cut_short = now, False
        longest = SCOUTING_GAP if self._engines.name else LONGEST_PAUSE
        pause, self._pause = self._pause, min(2 * self._pause, longest)
        return pause

    def _give_up(self, cause: Exception | str) -> float | None:
        self._start_afresh()
        self.cause = cause
        return None
