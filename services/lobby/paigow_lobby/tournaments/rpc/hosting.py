"""The RPCs that open a tournament and cancel it."""

from paigow_api.errors import Reason, Refusal
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1 import tournament_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_api.v1.internal_pb2 import StoredTournament
from paigow_lobby.domain.names import table_title
from paigow_lobby.domain.options import Options
from paigow_lobby.tournaments.director import Director
from paigow_lobby.tournaments.domain import course, entries, terms
from paigow_lobby.tournaments.recorder import Recorder
from paigow_lobby.tournaments.rpc.access import Access, shown
from paigow_lobby.tournaments.store.plans import NewPlan, Plan, Plans
from paigow_lobby.tournaments.switch import Switch
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.guard import Guard
from paigow_runtime.limits import RateLimit
from paigow_runtime.requests import fingerprint, request_id_hash, request_id_reused
from paigow_runtime.tokens import Caller

OPENED_PER_HOUR = 30


class HostingApi:
    def __init__(
        self,
        database: Database,
        plans: Plans,
        access: Access,
        recorder: Recorder,
        director: Director,
        switch: Switch,
        options: Options,
        guard: Guard,
    ) -> None:
        self._database = database
        self._plans = plans
        self._access = access
        self._recorder = recorder
        self._director = director
        self._switch = switch
        self._options = options
        self._guard = guard
        self._openings = RateLimit("new tournaments", OPENED_PER_HOUR / 3600, OPENED_PER_HOUR)

    async def create_tournament(
        self, request: pb.CreateTournamentRequest, caller: Caller
    ) -> pb.CreateTournamentResponse:
        id_hash = request_id_hash(request.request_id).hex()
        cause = f"tournament request {caller.id} {id_hash}" if request.request_id else None
        plan = await self._plans.with_cause(cause) or await self._plan(request, caller, cause)
        if plan.fingerprint != fingerprint(request):
            raise request_id_reused()
        if caller.role != ROLE_PLAYER:
            act = NewAct("tournament", plan.tournament_id, request_id=request.request_id)
            await record(self._database, caller, act)
        _, summary = await self._director.open(plan)
        return pb.CreateTournamentResponse(tournament=shown(summary, plan, caller))

    async def _plan(
        self, request: pb.CreateTournamentRequest, caller: Caller, cause: str | None
    ) -> Plan:
        host_id = caller.id if caller.role == ROLE_PLAYER else ""
        rules, title = terms.rules_of(request, self._options), table_title(request.title)
        terms.require_timely(rules, now_ms())
        if host_id and not await self._plans.has_account(host_id):
            message = "make an account to open a tournament"
            raise Refusal(Reason.NOT_ALLOWED, message, needs="account")
        if title:
            self._guard.require_voice(host_id)
        await self._switch.require_on()
        if host_id:
            self._openings.take(host_id)
        return await self._plans.record(NewPlan(cause, rules, title, host_id, fingerprint(request)))

    async def cancel_tournament(
        self, request: pb.CancelTournamentRequest, caller: Caller
    ) -> pb.CancelTournamentResponse:
        plan = await self._access.plan(caller, request.tournament_id)
        is_staff = caller.role != ROLE_PLAYER
        if not is_staff and caller.id != plan.host_id:
            message = "only its host or the staff may cancel a tournament"
            raise Refusal(Reason.NOT_ALLOWED, message, needs="staff")
        state, _ = await self._director.open(plan)
        if is_staff and not state.ended_at_ms:
            act = NewAct("cancel", plan.tournament_id, "", request.reason, request.request_id)
            await record(self._database, caller, act)
        _, summary = await self._recorder.run(plan.tournament_id, lambda s, _: _cancel(s, is_staff))
        return pb.CancelTournamentResponse(tournament=shown(summary, plan, caller))

    async def retitle_tournament(
        self, request: pb.RetitleTournamentRequest, caller: Caller
    ) -> pb.RetitleTournamentResponse:
        title = table_title(request.title)
        plan = await self._access.plan(caller, request.tournament_id)
        act = NewAct("retitle", plan.tournament_id, "", request.reason, request.request_id)
        await self._plans.retitle(title, caller, act)
        return pb.RetitleTournamentResponse()


def _cancel(state: StoredTournament, is_staff: bool) -> list[events.Event]:
    if state.cancelled:
        return []
    # A host who could cancel after the start would do so whenever they were losing.
    if state.ended_at_ms or (state.stage and not is_staff):
        raise entries.too_late(state)
    cause = events.CANCELLATION_BY_STAFF if is_staff else events.CANCELLATION_BY_HOST
    return course.cancel(state, cause)
