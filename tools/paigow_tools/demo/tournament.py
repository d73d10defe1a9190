"""Has bots play a tournament while each service in turn is killed, and checks its outcome."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from paigow_api import Client, Player
from paigow_api.bot import Bot
from paigow_api.scores import add_round, in_bets
from paigow_api.v1.events_pb2 import Score
from paigow_api.v1.tournament_pb2 import TOURNAMENT_PHASE_FINISHED, Entrant, Tournament
from paigow_rules import Strength
from paigow_tools.demo.game import NAMES, settled_wallets
from paigow_tools.stack import Stack
from paigow_tools.staff.tokens import sign_token

FEE = 1000
STAGES = 3
# No bot may run out of time, however slow the machine.
TIME_LIMIT_SECONDS = 600
STACK_SETTINGS = {"PAIGOW_NEW_PLAYERS_PER_MINUTE": "2000", "PAIGOW_STREAMS_PER_ADDRESS": "2000"}


class Kill(NamedTuple):
    service: str
    round: int
    seconds_down: float


@dataclass
class TournamentReport:
    bus: str
    tournament: Tournament = field(default_factory=Tournament)
    standings: list[Entrant] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    wallets: dict[str, int] = field(default_factory=dict)
    kills: list[Kill] = field(default_factory=list)
    scores_match: bool = False
    wallets_match: bool = False
    ledger_total: int = 0

    @property
    def is_sound(self) -> bool:
        has_finished = self.tournament.phase == TOURNAMENT_PHASE_FINISHED
        return has_finished and self.scores_match and self.wallets_match and not self.ledger_total


class TournamentDemo:
    def __init__(self, stack: Stack, client: Client, show: Callable[[Kill], None]) -> None:
        self.report = TournamentReport(stack.bus)
        self._stack = stack
        self._client = client
        self._show = show
        self._staff = client.with_token(sign_token(stack.keys_dir, "operator", "demo").token)
        self._table_ids: set[str] = set()
        self._victims: dict[int, list[str]] = defaultdict(list)
        self._tasks = asyncio.TaskGroup()

    async def play(self, players: int, rounds: int) -> TournamentReport:
        per_stage = -(-rounds // STAGES)
        # The lobby is down as a stage ends, and settlement as the prizes fall due.
        for service, round in (
            ("lobby", per_stage),
            ("table", -(-rounds // 2)),
            ("settlement", rounds),
        ):
            self._victims[round].append(service)
        opened = await self._staff.tournaments.create(
            "Demo",
            max_entrants=players,
            rounds=rounds,
            rounds_per_stage=per_stage,
            fee=FEE,
            time_limit=TIME_LIMIT_SECONDS,
            no_waits=True,
        )
        bots = [await self._client.guest(_name(number), bot=True) for number in range(players)]
        began_with = (await bots[0].balance()).wallet
        await asyncio.gather(*(bot.tournaments.enter(opened.tournament_id) for bot in bots))
        async with self._tasks:
            for number, bot in enumerate(bots):
                self._tasks.create_task(self._play(bot, number, opened.tournament_id))
        await self._check(bots, opened.tournament_id, began_with)
        return self.report

    async def _play(self, player: Player, number: int, tournament_id: str) -> None:
        strength = list(Strength)[number % len(Strength)]
        async with contextlib.aclosing(player.tournaments.tables(tournament_id)) as tables:
            async for table_id in tables:
                self._table_ids.add(table_id)
                before_hand = None if number else self._kill_in
                await Bot(player, player.table(table_id), strength, before_hand=before_hand).play()

    async def _kill_in(self, round: int) -> None:
        """Runs while the first bot holds its cards, so play goes on with the service dead."""
        for service in self._victims.pop(round, []):
            await self._stack.kill(service)
            self._tasks.create_task(self._restart(service, round))

    async def _restart(self, service: str, round: int) -> None:
        began = time.monotonic()
        await self._stack.start(service)
        self.report.kills.append(kill := Kill(service, round, time.monotonic() - began))
        self._show(kill)

    async def _check(self, bots: list[Player], tournament_id: str, began_with: int) -> None:
        report, staff = self.report, self._staff
        report.tournament = (await staff.tournaments.get(tournament_id)).tournament
        report.standings = [each async for each in staff.tournaments.standings(tournament_id)]
        report.names = {bot.id: bot.name for bot in bots}
        report.wallets = dict(zip(report.names, await settled_wallets(bots), strict=True))
        report.ledger_total = (await staff.settlement_status()).ledger_total
        # The scores are worked out from the tables' rounds, and not from what the lobby says.
        scores: dict[str, Score] = defaultdict(Score)
        rules = report.tournament.rules
        for table_id in self._table_ids:
            async for round in staff.rounds(table_id):
                add_round(scores, round.showdown, rules.scoring)
        own = {
            p: (s.rounds, in_bets(s.points / s.rounds, rules.scoring)) for p, s in scores.items()
        }
        shown = {each.player_id: (rules.rounds, each.score) for each in report.standings}
        report.scores_match = own == shown
        due = {each.player_id: began_with - FEE + each.prize for each in report.standings}
        is_all_paid = sum(each.prize for each in report.standings) == FEE * len(bots)
        report.wallets_match = is_all_paid and report.wallets == due


def _name(number: int) -> str:
    name, again = NAMES[number % len(NAMES)], number // len(NAMES)
    return f"{name} {again + 1}" if again else name
