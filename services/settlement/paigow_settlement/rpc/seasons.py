"""The RPCs that read the boards and a player's progress, and the one that rebuilds them."""

import contextlib
import re
from collections.abc import AsyncIterator
from typing import TypeVar

from paigow_api.errors import invalid
from paigow_api.v1 import seasons_pb2 as pb
from paigow_api.v1.audit_pb2 import RebuildSeasonsRequest, RebuildSeasonsResponse
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Connection, Database
from paigow_runtime.feed.source import Source
from paigow_runtime.paging import page_size
from paigow_runtime.tokens import Caller
from paigow_settlement.rpc.wallets import player_named
from paigow_settlement.seasons import boards, mistakes, places, progress, state
from paigow_settlement.seasons.boards import Position
from paigow_settlement.seasons.calendar import Season
from paigow_settlement.seasons.places import Board
from paigow_settlement.seasons.rebuild import Rebuild
from paigow_settlement.seasons.standings import MIN_RATED_HANDS

PODIUM_LINES = 3

_POSITION = re.compile(r"(-?[0-9]{1,18})\.(\w{1,32})", re.ASCII)

Choice = TypeVar("Choice", bound=int)


class SeasonsApi:
    def __init__(self, database: Database, source: Source) -> None:
        self._database = database
        self._source = source

    async def get_board(self, request: pb.GetBoardRequest, caller: Caller) -> pb.GetBoardResponse:
        size, after, now = page_size(request.page_size), _position(request.page_token), now_ms()
        async with self._one_moment() as connection:
            calendar = await state.calendar(connection)
            season = Season.around(calendar.day_of(now), _period(request))
            if request.season:
                season = _named(request.season)
            board = _board(request, season)
            lines = await boards.lines_after(connection, board, after, size + 1)
            answer = pb.GetBoardResponse(
                season=calendar.described(season, now),
                lines=[line for _, line in lines[:size]],
                players=await boards.size_of(connection, board),
                own=await boards.line_of(connection, board, caller.id),
                catching_up=await state.is_far_behind(connection),
            )
        if len(lines) > size:
            answer.next_page_token = ".".join(map(str, lines[size - 1][0]))
        by_accuracy = board.measure == pb.MEASURE_ACCURACY
        answer.min_hands = MIN_RATED_HANDS[season.period] if by_accuracy else 1
        played = answer.own.rated_hands if by_accuracy else answer.own.hands
        answer.hands_lacking = max(answer.min_hands - played, 0)
        return answer

    async def list_winners(
        self, request: pb.ListWinnersRequest, caller: Caller
    ) -> pb.ListWinnersResponse:
        size, period, now = page_size(request.page_size), _period(request), now_ms()
        if period == pb.PERIOD_ALL_TIME:
            raise invalid("period", "must be the week or the month, since all time has no end")
        async with self._one_moment() as connection:
            calendar, answer = await state.calendar(connection), pb.ListWinnersResponse()
            before = Season.around(calendar.day_of(now), period)
            if request.page_token:
                before = min(before, _season_in_token(request.page_token, period))
            ended = await places.earlier_boards(connection, _board(request, before), size + 1)
            for board in ended[:size]:
                lines = await boards.lines_after(connection, board, Position(), PODIUM_LINES)
                season = calendar.described(Season.named(board.season), now)
                answer.podiums.add(season=season, lines=[line for _, line in lines])
        answer.next_page_token = ended[size - 1].season if len(ended) > size else ""
        return answer

    async def get_progress(
        self, request: pb.GetProgressRequest, caller: Caller
    ) -> pb.GetProgressResponse:
        player_id = player_named(request.player_id, caller, "progress")
        async with self._one_moment() as connection:
            own = await progress.read(connection, player_id)
            own.mistakes.extend(await mistakes.read(connection, player_id))
            return pb.GetProgressResponse(
                progress=own,
                club_mistakes=await mistakes.read(connection, mistakes.CLUB),
                time_zone=(await state.calendar(connection)).zone_name,
                catching_up=await state.is_far_behind(connection),
            )

    async def rebuild_seasons(
        self, request: RebuildSeasonsRequest, caller: Caller
    ) -> AsyncIterator[RebuildSeasonsResponse]:
        await record(self._database, caller, NewAct("rebuild", detail="seasons"))
        async with contextlib.aclosing(Rebuild(self._database, self._source).steps()) as steps:
            async for step in steps:
                yield RebuildSeasonsResponse(step=step)

    @contextlib.asynccontextmanager
    async def _one_moment(self) -> AsyncIterator[Connection]:
        async with self._database.transaction() as connection:
            await connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield connection


def _known(field: str, value: Choice, choices: list[Choice]) -> Choice:
    """Checks an enum's value. Unspecified stands for the first of the others."""
    if value not in choices:
        raise invalid(field, "is not one that this release knows")
    return value or choices[1]


def _period(request: pb.GetBoardRequest | pb.ListWinnersRequest) -> pb.Period.ValueType:
    return _known("period", request.period, pb.Period.values())


def _board(request: pb.GetBoardRequest | pb.ListWinnersRequest, season: Season) -> Board:
    rounds = _known("rounds", request.rounds, pb.Rounds.values())
    return Board(rounds, _known("measure", request.measure, pb.Measure.values()), season.name)


def _named(name: str) -> Season:
    try:
        return Season.named(name)
    except ValueError as problem:
        raise invalid("season", str(problem)) from None


def _season_in_token(token: str, period: pb.Period.ValueType) -> Season:
    with contextlib.suppress(ValueError):
        if (season := Season.named(token)).period == period:
            return season
    raise invalid("page_token", "is not from an earlier page")


def _position(token: str) -> Position:
    if not token:
        return Position()
    if not (found := _POSITION.fullmatch(token)):
        raise invalid("page_token", "is not from an earlier page")
    return Position(int(found[1]), found[2])
