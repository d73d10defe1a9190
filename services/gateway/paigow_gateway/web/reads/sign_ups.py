"""Tells each watcher when a guest whose name it was given has signed up, or been erased."""

import sys
from collections import OrderedDict
from collections.abc import Iterable
from itertools import islice

from paigow_api.v1.lobby_pb2 import Player
from paigow_gateway.web.frames import message_json
from paigow_gateway.web.reads.sources import Sources
from paigow_gateway.web.reads.watches import Watch

# A page that knows more guests than this asks after them itself, in `net/names.js`.
GUESTS_PER_WATCH = 200
GUESTS_PER_LOOK = 2000


class SignUps:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._watches_of: OrderedDict[str, set[Watch]] = OrderedDict()
        """By guest, with the one who has waited longest for a look first."""
        self._guests_of: dict[Watch, set[str]] = {}

    def follow(self, watch: Watch, players: Iterable[Player]) -> None:
        guests = self._guests_of.setdefault(watch, set())
        for player in players:
            if player.guest and not player.bot and len(guests) < GUESTS_PER_WATCH:
                guests.add(guest_id := sys.intern(player.player_id))
                self._watches_of.setdefault(guest_id, set()).add(watch)

    def forget(self, watch: Watch) -> None:
        for guest_id in self._guests_of.pop(watch, ()):
            self._watches_of[guest_id].remove(watch)
            if not self._watches_of[guest_id]:
                del self._watches_of[guest_id]

    async def look(self) -> None:
        if not (guest_ids := list(islice(self._watches_of, GUESTS_PER_LOOK))):
            return
        for guest_id in guest_ids:
            self._watches_of.move_to_end(guest_id)
        for player in await self._sources.former_guests(guest_ids):
            body = f'{{"players":[{message_json(player)}]}}'
            for watch in self._watches_of.pop(player.player_id, ()):
                self._guests_of[watch].remove(player.player_id)
                watch.tell(body)
