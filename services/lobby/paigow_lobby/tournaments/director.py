"""Takes each tournament's next step when it is due: a start, a new stage, or the end.

Every step can be repeated, and follows from the log, so any replica takes over after a crash.
"""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from paigow_api.errors import Refusal
from paigow_api.retries import retrying
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1 import internal_pb2 as pb
from paigow_api.v1.events_pb2 import Event, Seating
from paigow_api.v1.internal_pb2_grpc import TableInternalServiceStub
from paigow_lobby.tournaments.domain import course, entries
from paigow_lobby.tournaments.domain.terms import table_rules
from paigow_lobby.tournaments.fees import Fees
from paigow_lobby.tournaments.recorder import Outcome, Recorder
from paigow_lobby.tournaments.store import states
from paigow_lobby.tournaments.store.plans import Plan, Plans
from paigow_rules import commitment
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.outages import OUTAGES, describe, retry_while_unavailable
from paigow_runtime.peers import Peers

log = logging.getLogger(__name__)

BUSY_SECONDS = 0.15
IDLE_SECONDS = 3.0
AFTER_FAILURE_SECONDS = 0.5
OPEN_SECONDS = 5.0
CALLS_AT_ONCE = 64

T = TypeVar("T")


class Director:
    def __init__(
        self, database: Database, peers: Peers, plans: Plans, recorder: Recorder, fees: Fees
    ) -> None:
        self._database = database
        self._peers = peers
        self._tables = TableInternalServiceStub(peers.table)
        self._plans = plans
        self._recorder = recorder
        self._fees = fees
        self._woken = asyncio.Event()
        self._stepping: dict[str, asyncio.Task[None]] = {}
        self._failing: set[str] = set()
        recorder.on_change = self._woken.set

    async def run(self) -> None:
        while True:
            self._woken.clear()
            is_busy = await retry_while_unavailable("direct tournaments", self._start_steps)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(
                    self._woken.wait(), BUSY_SECONDS if is_busy else IDLE_SECONDS
                )

    async def _start_steps(self) -> bool:
        now = now_ms()
        nearly_due = await self._plans.nearly_due(now, now + round(IDLE_SECONDS * 1000))
        for tournament_id, is_due in nearly_due.items():
            if is_due and tournament_id not in self._stepping:
                self._stepping[tournament_id] = asyncio.create_task(self._steps(tournament_id))
        return bool(nearly_due)

    async def _steps(self, tournament_id: str) -> None:
        """Takes all the steps that are due. One tournament's trouble holds up no other."""
        try:
            while (plan := await self._plans.with_id(tournament_id)) and await self._step(plan):
                pass
            self._failing.discard(tournament_id)
        except Exception as error:
            if tournament_id not in self._failing:
                self._failing.add(tournament_id)
                about = {"tournament": tournament_id, "cause": describe(error)}
                is_fault = not isinstance(error, (Refusal, *OUTAGES))
                log.warning("a tournament cannot go on; retrying", extra=about, exc_info=is_fault)
            await asyncio.sleep(AFTER_FAILURE_SECONDS)
        finally:
            del self._stepping[tournament_id]

    async def open(self, plan: Plan) -> Outcome:
        """Begins a tournament's log, unless it has begun."""
        opened = events.TournamentOpened(rules=plan.rules, seed_hash=commitment(plan.seed))
        return await self._recorder.run(
            plan.tournament_id, lambda s, _: [] if s.seq else [Event(tournament_opened=opened)]
        )

    async def _step(self, plan: Plan) -> bool:
        """Returns whether another step may be due."""
        state = await states.read(self._database, plan.tournament_id)
        if state.closed:
            await self._plans.note_done(plan.tournament_id)
            return False
        if not state.seq:
            await self.open(plan)
        elif state.ended_at_ms:
            await _each(state.tables, lambda table: self._stop_table(state, table))
            await self._log(state, [course.closing()])
        elif plan.opened_stage < state.stage and state.tables:
            await _each(state.tables, lambda table: self._open_table(state, table))
            await self._plans.note_opened(plan.tournament_id, state.stage)
        elif state.tables:
            return await self._score(state)
        elif now_ms() < course.due_ms(state):
            return False
        elif unpaid := [player for player, each in state.entrants.items() if each.buy_in]:
            await _each(unpaid, lambda player: self._fetch_fee(state, player))
            return False
        else:
            await self._log(state, await self._begin_stage_or_end(plan, state))
        return True

    async def _log(self, seen: pb.StoredTournament, happened: list[Event]) -> None:
        await self._recorder.run(
            seen.tournament_id, lambda state, _: happened if state.seq == seen.seq else []
        )

    async def _begin_stage_or_end(self, plan: Plan, state: pb.StoredTournament) -> list[Event]:
        playing = [player for player, each in state.entrants.items() if not each.left]
        if barred := await self._plans.barred(playing):
            cause = events.LEAVE_CAUSE_REMOVED
            return [event for player in barred for event in entries.departure(state, player, cause)]
        if not state.stage and (why := course.why_it_cannot_start(state, now_ms())):
            return course.cancel(state, why)
        if not (groups := course.next_groups(state, plan.seed)):
            return course.finish(state)
        rules = [
            table_rules(plan.tournament_id, plan.rules, state.stage + 1, len(g)) for g in groups
        ]
        table_ids = await self._plans.table_ids(rules, plan.rules.private)
        return [course.seat(state, plan.seed, groups, table_ids)]

    async def _score(self, state: pb.StoredTournament) -> bool:
        tables = await states.tables_of(self._database, state)
        if sum(table.closed for table in tables.values()) < len(state.tables):
            return False
        scores = [score for each in state.tables for score in tables[each.table_id].scores.scores]
        scored = events.StageScored(stage=state.stage, scores=scores)
        await self._log(state, [Event(stage_scored=scored)])
        return True

    async def _fetch_fee(self, state: pb.StoredTournament, player_id: str) -> None:
        with contextlib.suppress(Refusal):
            await self._fees.fetch(state, player_id)

    async def _open_table(self, state: pb.StoredTournament, table: Seating) -> None:
        request = pb.OpenTableRequest(
            table_id=table.table_id,
            rules=table_rules(state.tournament_id, state.rules, state.stage, len(table.players)),
            private=state.rules.private,
            players=table.players,
        )
        # Every replica of the lobby opens the same tables, and one that collides is told to retry.
        await retrying(lambda: self._peers.call(self._tables.OpenTable, request), OPEN_SECONDS)

    async def _stop_table(self, state: pb.StoredTournament, table: Seating) -> None:
        # It is opened first, or a replica that is behind could still open it afterwards.
        await self._open_table(state, table)
        await self._peers.call(self._tables.StopTable, pb.StopTableRequest(table_id=table.table_id))


async def _each(items: Iterable[T], call: Callable[[T], Awaitable[None]]) -> None:
    """Makes every call, a bounded number at a time, and then raises the first failure."""
    room = asyncio.Semaphore(CALLS_AT_ONCE)

    async def in_turn(item: T) -> None:
        async with room:
            await call(item)

    for outcome in await asyncio.gather(*map(in_turn, items), return_exceptions=True):
        if outcome is not None:
            raise outcome
