"""Settlement with its scorer, on real Postgres, and tables to play at."""

from datetime import datetime

from paigow_api.seasons import board_request
from paigow_api.v1.access_pb2 import ROLE_OPERATOR, ROLE_PLAYER
from paigow_api.v1.audit_pb2 import RebuildSeasonsRequest
from paigow_api.v1.seasons_pb2 import GetProgressRequest
from paigow_rules import best_settings
from paigow_runtime.feed.follower import LOG_END
from paigow_runtime.tokens import Caller
from paigow_settlement.rpc.seasons import SeasonsApi
from paigow_settlement.seasons import cursors
from paigow_settlement.seasons.rebuild import KEYS
from paigow_settlement.seasons.scorer import Scorer
from paigow_table.domain import commands
from paigow_table.engine.chain import Head
from paigow_table.engine.storage import Append
from tests.services.settlement.test_ledger import Books
from tests.support.pure_table import PureTable

START = "2026-02-10T12:00Z"
OPERATOR = Caller(ROLE_OPERATOR, "operator")


def ms(moment):
    return int(datetime.fromisoformat(moment).timestamp() * 1000)


def play(table, rounds=1, at=None):
    """Plays rounds, in which those named "worst" set their hands so, and the others the best."""
    table.now = ms(at) if at else table.now
    showdowns = []
    for _ in range(rounds):
        table.now += 0 if at else 1000
        table.deal(next(iter(table.state.seats)))
        for player in table.state.round.yet_to_submit():
            rated = best_settings(table.cards(player))[-1 if "worst" in player else 0]
            events = table.do(commands.Submit(player, table.state.round.number, rated.setting.low))
        showdowns += [event.showdown for event in events if event.HasField("showdown")]
    return showdowns


class Club(Books):
    def __init__(self, database, log, epoch):
        super().__init__(database, log, epoch)
        self.scorer, self.api = Scorer(database, self), SeasonsApi(database, self)
        self.stored = {}

    async def table(self, *players, at=START, **options):
        """Opens a table. A player whose name begins with "bot" is one."""
        table = PureTable(f"TAB{len(self.stored):05}", ms(at), no_waits=True, **options)
        self.stored[table] = 0
        for player in players:
            await self.buy_in(table.state.id, table.state.seq + 1, player, 10_000)
            table.sit(player, chips=10_000, bot=player.startswith("bot"))
        return table

    async def settle(self):
        for table, stored in self.stored.items():
            if events := table.log[stored:]:
                head = table.log[stored - 1].head if stored else Head()
                assert await self.log.commit([Append(table.state.id, head, events)])
                self.stored[table] = len(table.log)
        await self.follower.catch_up({table.state.id: LOG_END for table in self.stored})

    async def count(self):
        await self.settle()
        while (await self.scorer.count_batch()).is_full:
            pass
        assert not await cursors.any_behind(self.database)

    async def board(self, season="all", by="winnings", rounds="public", caller="nobody", **more):
        request = board_request(season, by, rounds)
        request.MergeFrom(type(request)(**more))
        return await self.api.get_board(request, Caller(ROLE_PLAYER, caller))

    async def hands(self, *board):
        return {line.player_id: line.hands for line in (await self.board(*board)).lines}

    async def progress(self, player):
        return await self.api.get_progress(GetProgressRequest(), Caller(ROLE_PLAYER, player))

    def rebuild(self):
        return self.api.rebuild_seasons(RebuildSeasonsRequest(), OPERATOR)

    async def differences(self):
        return [each async for answer in self.rebuild() for each in answer.step.differences]

    async def rows(self):
        return {t: sorted(map(tuple, await self.database.fetch(f"TABLE {t}"))) for t in KEYS}
