"""Finds the tournament that a request names, if its caller may see it."""

from paigow_api.log import is_table_id
from paigow_api.v1.access_pb2 import ROLE_AUDITOR, ROLE_PLAYER
from paigow_api.v1.tournament_pb2 import Tournament
from paigow_lobby.store import blocks
from paigow_lobby.tournaments.boards import tournament_not_found
from paigow_lobby.tournaments.store import states
from paigow_lobby.tournaments.store.plans import Plan, Plans
from paigow_runtime.database import Database
from paigow_runtime.tokens import Caller


class Access:
    def __init__(self, database: Database, plans: Plans) -> None:
        self._database = database
        self._plans = plans

    async def plan(
        self, caller: Caller, tournament_id: str, invitation: str = "", *, to_enter: bool = False
    ) -> Plan:
        code, plan = invitation.strip(), None
        if code:
            # A series' next is open once one starts, and a latecomer must still find their own.
            entrant_id = caller.id if caller.role == ROLE_PLAYER and not to_enter else ""
            if code.isprintable():
                plan = await self._plans.with_invitation(code, entrant_id)
        elif is_table_id(tournament_id):
            plan = await self._plans.with_id(tournament_id)
        if plan is None or not await self._may_see(plan, caller, is_invited=bool(code)):
            raise tournament_not_found()
        return plan

    async def _may_see(self, plan: Plan, caller: Caller, is_invited: bool) -> bool:
        if not plan.rules.private or caller.role != ROLE_PLAYER or caller.id == plan.host_id:
            return True
        # A blocked player is not told that they are.
        if is_invited and not await blocks.is_barred(self._database, plan.invitation, caller.id):
            return True
        return await states.has_entered(self._database, plan.tournament_id, caller.id)


def shown(summary: Tournament, plan: Plan, caller: Caller) -> Tournament:
    """Adds to a summary what the log does not hold."""
    whole = Tournament(title=plan.title, host_id=plan.host_id, series_id=plan.series_id)
    whole.invitation = "" if caller.role == ROLE_AUDITOR else plan.invitation
    whole.MergeFrom(summary)
    return whole
