"""Tells each watcher their balance when it changes, and decides when to look for a change."""

import contextlib
import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping

from paigow_api.v1.settlement_pb2 import Balance
from paigow_gateway.web.frames import compact
from paigow_gateway.web.reads.sources import BALANCES_PER_CALL, Sources
from paigow_gateway.web.reads.watches import Watch

# The ledger trails the tables, so a showdown is looked for after each of these until it is there.
SHOWDOWN_PAUSES = (0.75, 0.5, 1.0, 2.0, 4.0, 8.0)
IDLE_SECONDS = 30.0
# Someone who is playing will soon be looked up anyway.
PLAYING_SECONDS = 60.0
RETRY_SECONDS = 2.0

_FIELDS = [(field.json_name, field.name) for field in Balance.DESCRIPTOR.fields]


class _Follower:
    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.told = b"?"
        self.rounds = math.inf
        self.rounds_awaited = 0.0
        self.pauses: tuple[float, ...] = ()


class Balances:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        sources.on_balances = self._tell_changes
        self._followers: defaultdict[str, dict[Watch, _Follower]] = defaultdict(dict)
        self._due_at: dict[_Follower, float] = {}

    @contextlib.contextmanager
    def followed(self, watch: Watch) -> Iterator[None]:
        tabs = self._followers[watch.player_id]
        tabs[watch] = _Follower(watch)
        self._due_at[tabs[watch]] = 0
        try:
            yield
        finally:
            del self._due_at[tabs.pop(watch)]
            if not tabs:
                del self._followers[watch.player_id]

    def after_showdown(self, watch: Watch) -> None:
        follower = self._followers[watch.player_id][watch]
        # Showdowns that come faster than the ledger are all awaited.
        awaited = follower.rounds_awaited if follower.pauses else 0
        follower.rounds_awaited = max(awaited, follower.rounds) + 1
        follower.pauses = SHOWDOWN_PAUSES[1:]
        self._due_at[follower] = min(self._due_at[follower], time.monotonic() + SHOWDOWN_PAUSES[0])

    async def read_due(self) -> None:
        now = time.monotonic()
        due = [follower for follower, due_at in self._due_at.items() if due_at <= now]
        for start in range(0, len(due), BALANCES_PER_CALL):
            batch = [one for one in due[start : start + BALANCES_PER_CALL] if one in self._due_at]
            self._due_at.update(dict.fromkeys(batch, now + RETRY_SECONDS))
            balances = await self._sources.balances.ask({one.watch.player_id for one in batch})
            for follower in batch:
                if follower in self._due_at:
                    pause = _next_pause(follower, balances.get(follower.watch.player_id))
                    self._due_at[follower] = now + pause

    def _tell_changes(self, balances: Mapping[str, Balance]) -> None:
        for player_id, balance in balances.items():
            for follower in self._followers.get(player_id, {}).values():
                if (encoded := balance.SerializeToString()) != follower.told:
                    follower.told, follower.rounds = encoded, balance.rounds
                    follower.watch.tell(_as_news(balance))


def _as_news(balance: Balance) -> str:
    """Every field is a number or a flag, so this can skip protobuf's slow encoder."""
    return compact({"balance": {key: getattr(balance, name) for key, name in _FIELDS}})


def _next_pause(follower: _Follower, balance: Balance | None) -> float:
    if not follower.pauses:
        return IDLE_SECONDS
    if balance is not None and balance.rounds >= follower.rounds_awaited:
        follower.pauses = ()
        return PLAYING_SECONDS
    pause, follower.pauses = follower.pauses[0], follower.pauses[1:]
    return pause
