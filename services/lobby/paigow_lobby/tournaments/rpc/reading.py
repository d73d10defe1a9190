"""The RPCs that show tournaments."""

import time
from collections.abc import AsyncIterator

from paigow_api.v1 import tournament_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_PLAYER
from paigow_lobby.tournaments.boards import Board, Boards
from paigow_lobby.tournaments.rpc.access import Access, shown
from paigow_lobby.tournaments.store import states
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.limits import Quota
from paigow_runtime.paging import DEFAULT_PAGE_SIZE, page_size, token_number
from paigow_runtime.rpc import HEARTBEAT_SECONDS
from paigow_runtime.tokens import Caller

WATCHES_PER_PLAYER = 32


class ReadingApi:
    def __init__(self, database: Database, access: Access, boards: Boards) -> None:
        self._database = database
        self._access = access
        self._boards = boards
        self._watches = Quota("watches of tournaments at once", WATCHES_PER_PLAYER)

    async def list_tournaments(
        self, request: pb.ListTournamentsRequest, caller: Caller
    ) -> pb.ListTournamentsResponse:
        is_staff = caller.role != ROLE_PLAYER
        # Staff enter nothing, and their names must not pass for players' ids.
        viewer_id = "staff" if is_staff else caller.id
        listed, token = await states.page_of(self._database, request, viewer_id, is_staff)
        return pb.ListTournamentsResponse(tournaments=listed, next_page_token=token)

    async def get_tournament(
        self, request: pb.GetTournamentRequest, caller: Caller
    ) -> pb.GetTournamentResponse:
        first = token_number(request.page_token, first=0)
        after = first + page_size(request.page_size)
        plan = await self._access.plan(caller, request.tournament_id, request.invitation)
        board = await self._boards.current(plan.tournament_id)
        return pb.GetTournamentResponse(
            tournament=shown(board.summary, plan, caller),
            standings=board.entrants[first:after],
            next_page_token=str(after) if after < len(board.entrants) else "",
            own=board.by_player.get(caller.id),
            now_ms=now_ms(),
        )

    async def watch_tournament(
        self, request: pb.WatchTournamentRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchTournamentResponse]:
        with self._watches.held(caller.id):
            plan = await self._access.plan(caller, request.tournament_id, request.invitation)
            with self._boards.watched(await self._boards.current(plan.tournament_id)) as live:
                sent: object = None
                beat_at = 0.0
                while True:
                    board = live.board
                    news = board.version if request.with_standings else _news_for(caller.id, board)
                    if news != sent or time.monotonic() >= beat_at:
                        update = pb.WatchTournamentResponse(now_ms=now_ms())
                        if news != sent:
                            update.tournament.CopyFrom(shown(board.summary, plan, caller))
                            _add_entrants(update, board, caller.id, request.with_standings)
                        sent, beat_at = news, time.monotonic() + HEARTBEAT_SECONDS
                        yield update
                    if board.summary.ended_at_ms:
                        return
                    await live.wait_past(board, beat_at - time.monotonic())


def _news_for(player_id: str, board: Board) -> object:
    own = board.by_player.get(player_id)
    return board.summary.phase, board.version.opened_stage, own and (own.table_id, own.left)


def _add_entrants(
    update: pb.WatchTournamentResponse, board: Board, player_id: str, with_standings: bool
) -> None:
    if own := board.by_player.get(player_id):
        update.own.CopyFrom(own)
    if with_standings:
        update.standings.extend(board.entrants[:DEFAULT_PAGE_SIZE])
