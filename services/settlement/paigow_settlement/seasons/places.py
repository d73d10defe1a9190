"""Counts the players ahead of a key on a board, at a cost that has a bound whatever its size.

A key is read as ten digits of base 64. Level N counts the players by what is left without the last
N digits. Those ahead of a key are then in at most 63 counts at each level, and the top level's one
count is of the whole board.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from paigow_api.v1 import seasons_pb2 as pb
from paigow_runtime.database import Connection, columns

DIGIT_BITS = 6
TOP_LEVEL = 10
# Adding this makes every key positive.
_OFFSET = 1 << (DIGIT_BITS * TOP_LEVEL - 1)
PAST_EVERY_KEY = _OFFSET - 1

_ADD = """
    WITH added AS (
        INSERT INTO season_counts AS c SELECT $1, * FROM unnest(
            $2::smallint[], $3::smallint[], $4::smallint[], $5::text[], $6::bigint[], $7::bigint[]
        )
        ON CONFLICT (draft, rounds, measure, level, season, prefix)
        DO UPDATE SET players = c.players + excluded.players RETURNING ctid, players
    )
    SELECT ARRAY(SELECT ctid FROM added WHERE players = 0)::text[]
"""
_DROP = "DELETE FROM season_counts WHERE ctid = ANY($1::text[]::tid[])"
_AHEAD = f"""
    SELECT (
        SELECT coalesce(sum((
            SELECT sum(players) FROM season_counts c
            WHERE (draft, rounds, measure, c.level, season) = (false, $1, $2, l.level, $3)
                AND prefix >= (key >> {DIGIT_BITS} * (l.level + 1)) << {DIGIT_BITS}
                AND prefix < key >> {DIGIT_BITS} * l.level
        )), 0)::bigint FROM generate_series(0, {TOP_LEVEL - 1}) l (level)
    ) FROM unnest($4::bigint[]) WITH ORDINALITY k (key, number) ORDER BY number
"""
_SEASONS = f"""
    SELECT season FROM season_counts
    WHERE (draft, rounds, measure, level) = (false, $1, $2, {TOP_LEVEL}) AND season < $3
        AND (season LIKE '%W%') = ($3 LIKE '%W%')
    ORDER BY season DESC LIMIT $4
"""


class Board(NamedTuple):
    rounds: pb.Rounds.ValueType
    measure: pb.Measure.ValueType
    season: str


async def add(
    connection: Connection, draft: bool, changes: Mapping[tuple[Board, int], int]
) -> None:
    """Changes how many players have each key on each board."""
    rows = []
    counts = {(board, key + _OFFSET): change for (board, key), change in changes.items()}
    for level in range(TOP_LEVEL + 1):
        above = Counter[tuple[Board, int]]()
        for (board, prefix), change in counts.items():
            if change:
                rows.append((board.rounds, board.measure, level, board.season, prefix, change))
                above[board, prefix >> DIGIT_BITS] += change
        counts = above
    if rows and (emptied := await connection.fetchval(_ADD, draft, *columns(rows, 6))):
        await connection.execute(_DROP, emptied)


async def ahead_of(connection: Connection, board: Board, keys: Sequence[int]) -> list[int]:
    """Returns, for each key, the number of players whose keys are lower."""
    rows = await connection.fetch(_AHEAD, *board, [key + _OFFSET for key in keys])
    return [row[0] for row in rows]


async def earlier_boards(connection: Connection, board: Board, count: int) -> list[Board]:
    """Returns the weeks before a week, or the months before a month, that have anyone on them."""
    rows = await connection.fetch(_SEASONS, *board, count)
    return [board._replace(season=row[0]) for row in rows]
