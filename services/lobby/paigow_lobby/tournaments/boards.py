"""Works out a tournament's standings once for all who ask, and wakes those who watch."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from typing import NamedTuple

from cachetools import LRUCache

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.events_pb2 import Score
from paigow_api.v1.tournament_pb2 import Entrant, Tournament
from paigow_lobby.tournaments.domain.standings import AtTable, entrants_of, summary_of
from paigow_lobby.tournaments.store import states
from paigow_lobby.tournaments.store.states import Version
from paigow_runtime.database import Database
from paigow_runtime.outages import repeatedly

BOARDS_KEPT = 64
RUNNING_SECONDS = 0.1
WAITING_SECONDS = 0.4
# New scores reach a tournament's watchers this often, or less often if they are more than this.
SCORES_SECONDS = 1.0
UPDATES_PER_SECOND = 250


class Board(NamedTuple):
    version: Version
    summary: Tournament
    entrants: list[Entrant]
    by_player: dict[str, Entrant]


def tournament_not_found() -> Refusal:
    message = "there is no such tournament, or you need an invitation"
    return Refusal(Reason.TOURNAMENT_NOT_FOUND, message)


class LiveBoard:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.watchers = 0
        self.shown, self.shown_at = board.version, time.monotonic()
        """The last board that every watcher was woken for."""
        self.following: asyncio.Task[None] | None = None
        self._changed = asyncio.Event()

    def show(self, board: Board) -> None:
        self.board, self.shown, self.shown_at = board, board.version, time.monotonic()
        self._changed.set()
        self._changed = asyncio.Event()

    async def wait_past(self, board: Board, seconds: float) -> None:
        if self.board is board:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._changed.wait()


class Boards:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._latest: LRUCache[str, Board] = LRUCache(BOARDS_KEPT)
        self._reading = asyncio.Lock()
        self._live: dict[str, LiveBoard] = {}

    async def current(self, tournament_id: str) -> Board:
        if (version := await states.version(self._database, tournament_id)) is None:
            raise tournament_not_found()
        return await self._at_least(tournament_id, version)

    async def _at_least(self, tournament_id: str, version: Version) -> Board:
        async with self._reading:
            board = self._latest.get(tournament_id)
            if board is None or board.version < version:
                board = self._latest[tournament_id] = await self._read(tournament_id, version)
            return board

    async def _read(self, tournament_id: str, version: Version) -> Board:
        state = await states.read(self._database, tournament_id)
        tables, now = await states.tables_of(self._database, state), {}
        # The lobby may hear of a table later than its players could, so they go by the seating.
        is_seated = version.opened_stage == state.stage and not state.ended_at_ms
        for seating in state.tables if is_seated else ():
            table = tables.get(seating.table_id)
            is_open = not (table and table.closed)
            scores = {each.player_id: each for each in table.scores.scores} if table else {}
            for player in seating.players:
                score = scores.get(player.player_id) or Score(away=player.away)
                now[player.player_id] = AtTable(score, seating.table_id if is_open else "")
        entrants = entrants_of(state, now)
        return Board(version, summary_of(state), entrants, {e.player_id: e for e in entrants})

    @contextlib.contextmanager
    def watched(self, board: Board) -> Iterator[LiveBoard]:
        """Keeps a board up to date. It is never older than the one given."""
        tournament_id = board.summary.tournament_id
        live = self._live.setdefault(tournament_id, LiveBoard(board))
        if live.board.version < board.version:
            live.board = board
        if live.following is None:
            look = repeatedly("read standings", RUNNING_SECONDS, lambda: self._look(live))
            live.following = asyncio.create_task(look)
        live.watchers += 1
        try:
            yield live
        finally:
            live.watchers -= 1
            if not live.watchers:
                live.following.cancel()
                del self._live[tournament_id]

    async def _look(self, live: LiveBoard) -> None:
        tournament_id = live.board.summary.tournament_id
        version = await states.version(self._database, tournament_id)
        if version and version != live.shown:
            pause = max(SCORES_SECONDS, live.watchers / UPDATES_PER_SECOND)
            if version.step != live.shown.step or time.monotonic() > live.shown_at + pause:
                live.show(await self._at_least(tournament_id, version))
        if not live.board.version.stage:
            await asyncio.sleep(WAITING_SECONDS)
