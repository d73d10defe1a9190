"""Keeps each player's sums over time: by the day, and for older play by the month or the year."""

from collections import defaultdict
from datetime import date
from functools import reduce

from paigow_api.v1 import seasons_pb2 as pb
from paigow_runtime.database import Connection, columns
from paigow_settlement.seasons.calendar import Season
from paigow_settlement.seasons.tally import BET_PARTS, CHIP_PARTS, Sums, Tally

MONTHS_BY_THE_DAY = 3
YEARS_BY_THE_MONTH = 2

_SUMS = ", ".join(Sums._fields)
_LAST_DAYS = """
    SELECT k.player_id,
        (SELECT max(day) FROM season_progress WHERE draft = $1 AND player_id = k.player_id)
    FROM unnest($2::text[]) k (player_id)
"""
_TAKE = f"""
    DELETE FROM season_progress WHERE draft = $1 AND player_id = ANY($2)
    RETURNING player_id, day, {_SUMS}
"""
_ADD = f"""
    INSERT INTO season_progress AS p (draft, player_id, day, {_SUMS}) SELECT $1, * FROM unnest(
        $2::text[], $3::date[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[],
        $8::bigint[], $9::bigint[], $10::bigint[]
    )
    ON CONFLICT (draft, player_id, day) DO UPDATE
    SET {", ".join(f"{name} = p.{name} + excluded.{name}" for name in Sums._fields)}
"""
_READ = f"SELECT day, {_SUMS} FROM season_progress WHERE NOT draft AND player_id = $1 ORDER BY day"


async def add(connection: Connection, draft: bool, tally: Tally) -> None:
    gains = [(player_id, day, sums) for (player_id, day, _), sums in tally.sums.items()]
    rows = await connection.fetch(_LAST_DAYS, draft, list({gain[0] for gain in gains}))
    were_last = {player_id: day for player_id, day in rows if day}
    last = dict(were_last)
    for player_id, day, _ in gains:
        last[player_id] = max(day, last.get(player_id, day))
    # In a new month some of a player's rows merge, so all are taken out and added again.
    if aged := [player for player, day in were_last.items() if _month(day) < _month(last[player])]:
        taken = await connection.fetch(_TAKE, draft, aged)
        gains += [(player_id, day, Sums(*sums)) for player_id, day, *sums in taken]
    points = defaultdict[tuple[str, date], Sums](Sums)
    for player_id, day, sums in gains:
        key = player_id, _stretch(day, last[player_id])[0]
        points[key] = points[key].plus(sums)
    await connection.execute(_ADD, draft, *columns([(*k, *s) for k, s in points.items()], 9))


async def read(connection: Connection, player_id: str) -> pb.PlayerProgress:
    rows = [(day, Sums(*sums)) for day, *sums in await connection.fetch(_READ, player_id)]
    if not rows:
        return pb.PlayerProgress(total=pb.ProgressPoint())
    first, last = rows[0][0], rows[-1][0]
    return pb.PlayerProgress(
        points=[_point(*_stretch(day, last), sums) for day, sums in rows],
        total=_point(first, (last - first).days + 1, reduce(Sums.plus, (s for _, s in rows))),
    )


def _month(day: date) -> int:
    return 12 * day.year + day.month


def _stretch(day: date, last: date) -> tuple[date, int]:
    """Returns the first day and the length of the point that holds `day`."""
    if _month(last) - _month(day) < MONTHS_BY_THE_DAY:
        return day, 1
    if last.year - day.year < YEARS_BY_THE_MONTH:
        month = Season.around(day, pb.PERIOD_MONTH)
        first, after = month.first_day, month.next().first_day
    else:
        first, after = date(day.year, 1, 1), date(day.year + 1, 1, 1)
    return first, (after - first).days


def _point(day: date, days: int, sums: Sums) -> pb.ProgressPoint:
    return pb.ProgressPoint(
        day=day.isoformat(),
        days=days,
        hands=sums.hands,
        winnings=sums.winnings,
        luck=sums.luck,
        gave_up_chips=sums.gave_up_chips / CHIP_PARTS,
        rated_hands=sums.rated_hands,
        gave_up=sums.mean_gave_up / BET_PARTS,
        mistakes=sums.mistakes,
    )
