"""Keeps each player's record in each season, and their keys on its boards."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache

import asyncpg

from paigow_api.v1 import seasons_pb2 as pb
from paigow_runtime.database import Connection, columns
from paigow_settlement.seasons import places
from paigow_settlement.seasons.calendar import Season, seasons_around
from paigow_settlement.seasons.places import Board
from paigow_settlement.seasons.tally import Sums, Tally

MIN_RATED_HANDS = {pb.PERIOD_WEEK: 20, pb.PERIOD_MONTH: 50, pb.PERIOD_ALL_TIME: 100}
KEY_COLUMNS = {pb.MEASURE_WINNINGS: "winnings_key", pb.MEASURE_ACCURACY: "accuracy_key"}
UNRANKED_TOGETHER = 50

_KEPT = """
    SELECT s.* FROM unnest($2::text[], $3::text[], $4::smallint[]) k (player_id, season, rounds),
    LATERAL (
        SELECT * FROM season_standings
        WHERE (draft, player_id, season, rounds) = ($1, k.player_id, k.season, k.rounds) LIMIT 1
    ) s
"""
_SAVE = """
    INSERT INTO season_standings SELECT $1, * FROM unnest(
        $2::text[], $3::text[], $4::smallint[],
        $5::bigint[], $6::bigint[], $7::bigint[], $8::bigint[], $9::bigint[], $10::bigint[]
    )
    ON CONFLICT (draft, player_id, season, rounds) DO UPDATE SET
        hands = excluded.hands, winnings = excluded.winnings,
        rated_hands = excluded.rated_hands, gave_up = excluded.gave_up,
        winnings_key = excluded.winnings_key, accuracy_key = excluded.accuracy_key
"""
_UNRANKED = "SELECT player_id FROM season_unranked WHERE player_id = ANY($1)"
_COPY_UNRANKED = """
    WITH added AS (
        INSERT INTO season_unranked
        (TABLE unranked EXCEPT TABLE season_unranked) LIMIT $1 RETURNING player_id
    ), lifted AS (
        DELETE FROM season_unranked
        WHERE player_id IN ((TABLE season_unranked EXCEPT TABLE unranked) LIMIT $1)
        RETURNING player_id
    )
    SELECT ARRAY(TABLE added UNION ALL TABLE lifted)
"""
_OF_PLAYERS = "SELECT * FROM season_standings WHERE draft = $1 AND player_id = ANY($2)"

# A player, a season's name and a kind of round.
Whose = tuple[str, str, pb.Rounds.ValueType]


def sums_of(row: asyncpg.Record) -> Sums:
    return Sums(row["hands"], row["winnings"], row["rated_hands"], row["gave_up"])


async def add(connection: Connection, draft: bool, tally: Tally) -> None:
    names_around = cache(lambda day: [season.name for season in seasons_around(day)])
    gains = defaultdict[Whose, Sums](Sums)
    for (player_id, day, rounds), sums in tally.sums.items():
        for season in names_around(day):
            for whose in (player_id, season, rounds), (player_id, season, pb.ROUNDS_ALL):
                gains[whose] = gains[whose].plus(sums)
    kept = await connection.fetch(_KEPT, draft, *columns(list(gains), 3))
    await _save(connection, draft, kept, gains)


async def follow_unranked(connection: Connection) -> bool:
    """Takes some players off the boards, or puts them back. Returns whether there were any."""
    if player_ids := await connection.fetchval(_COPY_UNRANKED, UNRANKED_TOGETHER):
        for draft in (False, True):
            await _save(connection, draft, await connection.fetch(_OF_PLAYERS, draft, player_ids))
    return bool(player_ids)


async def _save(
    connection: Connection,
    draft: bool,
    kept: list[asyncpg.Record],
    gains: Mapping[Whose, Sums] | None = None,
) -> None:
    records, moves = dict(gains or {}), Counter[tuple[Board, int]]()
    for row in kept:
        _, season, rounds = whose = row["player_id"], row["season"], row["rounds"]
        records[whose] = sums_of(row).plus(records.get(whose, Sums()))
        for measure, column in KEY_COLUMNS.items():
            if row[column] is not None:
                moves[Board(rounds, measure, season), row[column]] -= 1
    found = await connection.fetch(_UNRANKED, list({player_id for player_id, _, _ in records}))
    unranked, rows = {row[0] for row in found}, []
    min_rated_hands = cache(lambda name: MIN_RATED_HANDS[Season.named(name).period])
    for (player_id, season, rounds), sums in records.items():
        keys = (None, None) if player_id in unranked else _keys(sums, min_rated_hands(season))
        rows.append((player_id, season, rounds, *sums[:4], *keys))
        for measure, key in zip(KEY_COLUMNS, keys, strict=True):
            if key is not None:
                moves[Board(rounds, measure, season), key] += 1
    await connection.execute(_SAVE, draft, *columns(rows, 9))
    await places.add(connection, draft, moves)


def _keys(sums: Sums, min_rated_hands: int) -> tuple[int | None, int | None]:
    return (
        -sums.winnings if sums.hands else None,
        sums.mean_gave_up if sums.rated_hands >= min_rated_hands else None,
    )
