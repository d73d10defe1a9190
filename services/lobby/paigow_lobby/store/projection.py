"""Builds the directory of tables from the log."""

from collections.abc import Sequence

from paigow_api.v1.events_pb2 import Event
from paigow_runtime.database import Connection

_OPEN = """
    INSERT INTO directory (table_id, number, stake, seats, time_limit_ms, listed, bet)
    SELECT $1, number, $2, $3, $4, $5, $6 FROM tables WHERE table_id = $1
"""
_ARRIVE = """
    INSERT INTO places (table_id, player_id, waiting) VALUES ($1, $2, $3)
    ON CONFLICT (table_id, player_id) DO UPDATE SET waiting = $3
"""
_LEAVE = "DELETE FROM places WHERE table_id = $1 AND player_id = $2"
_ADMIT = "INSERT INTO admissions (table_id, player_id) VALUES ($1, $2) ON CONFLICT DO NOTHING"
_SET_BET = "UPDATE directory SET bet = $2 WHERE table_id = $1"
_CLOSE = "UPDATE directory SET closed = true, listed = false WHERE table_id = $1"
_COUNT = """
    UPDATE directory d SET (seated, waiting) = (
        SELECT count(*) FILTER (WHERE NOT p.waiting), count(*) FILTER (WHERE p.waiting)
        FROM places p WHERE p.table_id = d.table_id
    )
    WHERE table_id = ANY($1)
"""


class DirectoryProjection:
    def objection(self, event: Event) -> str | None:
        return None

    async def apply(self, connection: Connection, events: Sequence[Event]) -> None:
        changed = set()
        for event in events:
            if change := _change(event):
                query, arguments = change
                await connection.execute(query, event.table_id, *arguments)
                changed.add(event.table_id)
        if changed:
            await connection.execute(_COUNT, list(changed))


def _change(event: Event) -> tuple[str, Sequence[object]] | None:
    match event.WhichOneof("kind"):
        case "table_opened":
            rules, listed = event.table_opened.rules, not event.table_opened.private
            return _OPEN, (rules.stake, rules.seats, rules.time_limit_ms, listed, rules.min_bet)
        case "buy_in_reserved" if not event.buy_in_reserved.top_up:
            return _ARRIVE, (event.buy_in_reserved.player_id, False)
        case "buy_in_cancelled" if not event.buy_in_cancelled.top_up:
            return _LEAVE, (event.buy_in_cancelled.player_id,)
        case "player_stood":
            return _LEAVE, (event.player_stood.player_id,)
        case "waiting_began":
            return _ARRIVE, (event.waiting_began.player_id, True)
        case "waiting_ended":
            return _LEAVE, (event.waiting_ended.player_id,)
        case "player_admitted":
            return _ADMIT, (event.player_admitted.player_id,)
        case "bet_set":
            return _SET_BET, (event.bet_set.bet,)
        case "table_closed":
            return _CLOSE, ()
    return None
