"""Bots that play one tournament after another, and keep their own count of fees and prizes."""

import asyncio
import random
from collections import Counter

from paigow_api import Reason
from paigow_api.bot import play_tournament
from tests.support.club import outcome
from tests.support.playing import cashed_out

ENTRANTS = 5
FEE = 101
TERMS = {"rounds": 2, "rounds_per_stage": 1, "seats": 3, "time_limit": 600, "no_waits": True}


class League:
    """As with a `Party`, no command should ever be refused."""

    def __init__(self, client, staff_token, seed, pace):
        self.ended, self._client, self._pace = Counter(), client, pace
        self._staff = client.with_token(staff_token)
        self._random = random.Random(seed)
        self._players, self._gains = [], Counter()

    async def play(self, going_on):
        self._players = [await self._client.guest(f"Bot {n}", bot=True) for n in range(ENTRANTS)]
        while going_on():
            await self._tournament()
            await self._pace.rest()

    async def _tournament(self):
        scoring, chance = self._random.choice(["bets", "accuracy"]), self._random.random()
        opened = await self._staff.tournaments.create(
            max_entrants=ENTRANTS, fee=FEE, scoring=scoring, **TERMS
        )
        its_id, wavering = opened.tournament_id, self._random.choice(self._players)
        await wavering.tournaments.enter(its_id)
        await wavering.tournaments.leave(its_id)
        await asyncio.gather(*(player.tournaments.enter(its_id) for player in self._players))
        async with asyncio.TaskGroup() as playing:
            for player in self._players:
                playing.create_task(play_tournament(player, its_id))
            if chance < 0.25:
                await asyncio.sleep(4 * chance)
                cancelled = await outcome(self._staff.tournaments.cancel(its_id))
                assert cancelled in ("OK", Reason.TOURNAMENT_STARTED)
        shown = await self._staff.tournaments.get(its_id)
        self.ended["cancelled" if shown.tournament.cancelled else "finished"] += 1
        if not shown.tournament.cancelled:
            assert [each.own_hands for each in shown.standings] == [TERMS["rounds"]] * ENTRANTS
            self._gains.update({each.player_id: each.prize - FEE for each in shown.standings})

    async def findings(self):
        for player in self._players:
            if (await cashed_out(player)).wallet != 100_000 + self._gains[player.id]:
                yield "an entrant's wallet differs from their own count of fees and prizes"
