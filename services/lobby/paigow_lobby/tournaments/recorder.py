"""Decides commands on a tournament's state, and logs their events, many to a commit.

Any replica may. An append names the last event that it knows, so of two that race, one loses and
decides again.
"""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import LogTournamentRequest, StoredTournament
from paigow_api.v1.internal_pb2_grpc import TableInternalServiceStub
from paigow_api.v1.tournament_pb2 import Tournament
from paigow_lobby.tournaments.domain import fold
from paigow_lobby.tournaments.domain.standings import summary_of
from paigow_lobby.tournaments.store import states
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.feed.follower import LOG_END, Follower
from paigow_runtime.outages import as_refusal
from paigow_runtime.peers import Peers
from paigow_runtime.tasks import BackgroundTasks

COMMANDS_PER_COMMIT = 200
RACES_LOST = 5

Decide = Callable[[StoredTournament, int], list[Event]]
"""Takes the state and the time. It may be called more than once, and may refuse."""


class Outcome(NamedTuple):
    """This is a tournament after a commit. Its callers share it, so none may change it."""

    state: StoredTournament
    summary: Tournament


class _Queued(NamedTuple):
    decide: Decide
    answer: asyncio.Future[Outcome | Refusal]


class Recorder:
    def __init__(self, database: Database, peers: Peers, follower: Follower) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._database = database
        self._peers = peers
        self._log = TableInternalServiceStub(peers.table).LogTournament
        self._follower = follower
        self._queues: dict[str, list[_Queued]] = {}
        self._tasks = BackgroundTasks()

    async def run(self, tournament_id: str, decide: Decide) -> Outcome:
        if tournament_id not in self._queues:
            self._queues[tournament_id] = []
            self._tasks.start(self._work(tournament_id))
        queued = _Queued(decide, asyncio.get_running_loop().create_future())
        self._queues[tournament_id].append(queued)
        if isinstance(answer := await queued.answer, Refusal):
            raise answer
        return answer

    async def _work(self, tournament_id: str) -> None:
        queue = self._queues[tournament_id]
        while batch := queue[:COMMANDS_PER_COMMIT]:
            del queue[: len(batch)]
            try:
                answers = await self._commit(tournament_id, batch)
            except Exception as error:
                answers = [as_refusal(error)] * len(batch)
            for queued, answer in zip(batch, answers, strict=True):
                if not queued.answer.done():
                    queued.answer.set_result(answer)
        del self._queues[tournament_id]

    async def _commit(self, tournament_id: str, batch: list[_Queued]) -> list[Outcome | Refusal]:
        for _ in range(RACES_LOST):
            state = await states.read(self._database, tournament_id)
            request = LogTournamentRequest(
                table_id=tournament_id, after_seq=state.seq, at_ms=max(now_ms(), state.at_ms)
            )
            refusals = [_decide(state, queued.decide, request) for queued in batch]
            # Even with no events, since a refusal from a state that is behind would be wrong.
            is_current = (await self._peers.call(self._log, request)).logged
            if request.events or not is_current:
                await self._follower.catch_up({tournament_id: LOG_END})
                self.on_change()
            if is_current:
                outcome = Outcome(state, summary_of(state))
                return [refusal or outcome for refusal in refusals]
        raise Refusal(Reason.UNAVAILABLE, "the tournament is busy; try again in a moment")


def _decide(
    state: StoredTournament, decide: Decide, request: LogTournamentRequest
) -> Refusal | None:
    try:
        events = decide(state, request.at_ms)
    except Refusal as refusal:
        return refusal
    for event in events:
        event.seq, event.at_ms = state.seq + 1, request.at_ms
        fold.apply(state, event)
    request.events.extend(events)
    return None
