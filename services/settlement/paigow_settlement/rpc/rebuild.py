"""Makes the balances and the leaderboard again from the ledger, and says where they differed."""

from collections.abc import AsyncIterator

from paigow_api.v1.audit_pb2 import RebuildBalancesRequest, RebuildBalancesResponse, RebuildStep
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database
from paigow_runtime.tokens import Caller
from paigow_settlement.store.audit import holders
from paigow_settlement.store.rebuild import WrongBalance, WrongResult, mend_players
from paigow_settlement.store.totals import mend_totals


class RebuildApi:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def rebuild_balances(
        self, request: RebuildBalancesRequest, caller: Caller
    ) -> AsyncIterator[RebuildBalancesResponse]:
        await record(self._database, caller, NewAct("rebuild", detail="settlement"))
        async for players in holders(self._database):
            balances, results = await mend_players(self._database, players)
            step = RebuildStep(rebuilt=sum(map(bool, players)))
            _report_balances(step, balances)
            _report_results(step, results)
            yield RebuildBalancesResponse(step=step)
        step = RebuildStep()
        for account, was, now in await mend_totals(self._database):
            step.differences.add(subject=f"{account} total", was=f"{was:,}", now=f"{now:,}")
        yield RebuildBalancesResponse(step=step)


def _report_balances(step: RebuildStep, balances: list[WrongBalance]) -> None:
    for player, account, table_id, was, now in balances:
        subject = f"{account} of {player}" if player else "the mint"
        where = f" at table {table_id}" if table_id else ""
        step.differences.add(subject=subject + where, was=f"{was:,}", now=f"{now:,}")


def _report_results(step: RebuildStep, results: list[WrongResult]) -> None:
    for result in results:
        step.differences.add(
            subject=f"winnings of {result.player_id}",
            was=f"{result.kept_winnings:+,} in {result.kept_rounds:,} rounds",
            now=f"{result.winnings:+,} in {result.rounds:,} rounds",
        )
