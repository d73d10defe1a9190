"""Reads a board's lines. The caller's transaction must see one moment, or places could slip."""

from typing import NamedTuple

import asyncpg

from paigow_api.v1 import seasons_pb2 as pb
from paigow_runtime.database import Connection
from paigow_settlement.seasons.places import PAST_EVERY_KEY, Board, ahead_of
from paigow_settlement.seasons.standings import KEY_COLUMNS, sums_of
from paigow_settlement.seasons.tally import BET_PARTS

_PAGE = """
    SELECT *, {key} AS key FROM season_standings
    WHERE NOT draft AND season = $1 AND rounds = $2
        AND {key} IS NOT NULL AND ({key}, player_id) > ($3, $4)
    ORDER BY {key}, player_id LIMIT $5
"""
_OWN = """
    SELECT *, {key} AS key FROM season_standings
    WHERE (draft, season, rounds, player_id) = (false, $1, $2, $3)
        AND NOT EXISTS (SELECT FROM season_unranked WHERE player_id = $3)
"""


class Position(NamedTuple):
    """Where a line is on its board. The default is before the first."""

    key: int = -PAST_EVERY_KEY
    player_id: str = ""


async def lines_after(
    connection: Connection, board: Board, after: Position, count: int
) -> list[tuple[Position, pb.BoardLine]]:
    query = _PAGE.format(key=KEY_COLUMNS[board.measure])
    rows = await connection.fetch(query, board.season, board.rounds, *after, count)
    if not rows:
        return []
    # The first line may share its place with lines of earlier pages.
    first = rows[0]["key"]
    ahead, passed = await ahead_of(connection, board, [first, first + 1])
    places, lines = {first: ahead + 1}, []
    for row in rows:
        passed += row["key"] != first
        place = places.setdefault(row["key"], passed)
        lines.append((Position(row["key"], row["player_id"]), _line(row, place)))
    return lines


async def line_of(connection: Connection, board: Board, player_id: str) -> pb.BoardLine | None:
    query = _OWN.format(key=KEY_COLUMNS[board.measure])
    if (row := await connection.fetchrow(query, board.season, board.rounds, player_id)) is None:
        return None
    if row["key"] is None:
        return _line(row, 0)
    (ahead,) = await ahead_of(connection, board, [row["key"]])
    return _line(row, ahead + 1)


async def size_of(connection: Connection, board: Board) -> int:
    (players,) = await ahead_of(connection, board, [PAST_EVERY_KEY])
    return players


def _line(row: asyncpg.Record, place: int) -> pb.BoardLine:
    sums = sums_of(row)
    return pb.BoardLine(
        player_id=row["player_id"],
        place=place,
        winnings=sums.winnings,
        hands=sums.hands,
        rated_hands=sums.rated_hands,
        gave_up=sums.mean_gave_up / BET_PARTS,
    )
