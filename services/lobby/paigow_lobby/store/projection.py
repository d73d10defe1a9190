"""Builds the directory of tables from the log."""

from collections.abc import Sequence

from paigow_api.v1.events_pb2 import LEAVE_CAUSE_ASKED, Event
from paigow_runtime.database import Connection

_OPEN = """
    INSERT INTO directory (table_id, number, stake, seats, time_limit_ms, listed, bet)
    SELECT $1, number, $2, $3, $4, $5, $6 FROM tables WHERE table_id = $1
"""
_ARRIVE = """
    WITH cleared AS (DELETE FROM lost_places WHERE table_id = $1 AND player_id = $2)
    INSERT INTO places (table_id, player_id, waiting) VALUES ($1, $2, $3)
    ON CONFLICT (table_id, player_id) DO UPDATE SET waiting = $3
"""
_LEAVE = "DELETE FROM places WHERE table_id = $1 AND player_id = $2"
_LOSE_PLACE = f"""
    WITH lost AS ({_LEAVE})
    INSERT INTO lost_places (table_id, player_id, at_ms, event) VALUES ($1, $2, $3, $4)
    ON CONFLICT (table_id, player_id) DO UPDATE SET at_ms = $3, event = $4
"""
_SIT_OUT = "UPDATE places SET sitting_out = $3 WHERE table_id = $1 AND player_id = $2"
_ADMIT = "INSERT INTO admissions (table_id, player_id) VALUES ($1, $2) ON CONFLICT DO NOTHING"
_SET_BET = "UPDATE directory SET bet = $2 WHERE table_id = $1"
_SEAT_ALL = """
    WITH seated AS (
        INSERT INTO places (table_id, player_id, waiting, sitting_out)
        SELECT $1, player_id, false, away FROM unnest($2::text[], $3::boolean[]) p (player_id, away)
    )
    INSERT INTO admissions (table_id, player_id) SELECT $1, unnest($2::text[]) FROM tables
    WHERE table_id = $1 AND private
"""
# A tournament's table closes with its players still seated.
_CLOSE = """
    WITH gone AS (DELETE FROM places WHERE table_id = $1)
    UPDATE directory SET closed = true, listed = false WHERE table_id = $1
"""
_COUNT = """
    UPDATE directory d SET (seated, waiting, sitting_out) = (
        SELECT count(*) FILTER (WHERE NOT p.waiting), count(*) FILTER (WHERE p.waiting),
            count(*) FILTER (WHERE p.sitting_out)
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
            rules = event.table_opened.rules
            listed = not (event.table_opened.private or event.tournament_id)
            return _OPEN, (rules.stake, rules.seats, rules.time_limit_ms, listed, rules.min_bet)
        case "players_seated":
            players = event.players_seated.players
            return _SEAT_ALL, ([p.player_id for p in players], [p.away for p in players])
        case "buy_in_reserved" if not event.buy_in_reserved.top_up:
            return _ARRIVE, (event.buy_in_reserved.player_id, False)
        case "buy_in_cancelled" if not event.buy_in_cancelled.top_up:
            return _LEAVE, (event.buy_in_cancelled.player_id,)
        case "sit_out_changed":
            return _SIT_OUT, (event.sit_out_changed.player_id, event.sit_out_changed.sitting_out)
        case "player_stood" if event.player_stood.cause != LEAVE_CAUSE_ASKED:
            return _LOSE_PLACE, (event.player_stood.player_id, event.at_ms, _as_shown(event))
        case "player_stood":
            return _LEAVE, (event.player_stood.player_id,)
        case "waiting_began":
            return _ARRIVE, (event.waiting_began.player_id, True)
        case "waiting_ended" if event.waiting_ended.lapsed:
            return _LOSE_PLACE, (event.waiting_ended.player_id, event.at_ms, _as_shown(event))
        case "waiting_ended":
            return _LEAVE, (event.waiting_ended.player_id,)
        case "player_admitted":
            return _ADMIT, (event.player_admitted.player_id,)
        case "bet_set":
            return _SET_BET, (event.bet_set.bet,)
        case "table_closed":
            return _CLOSE, ()
    return None


def _as_shown(event: Event) -> bytes:
    shown = Event()
    shown.CopyFrom(event)
    shown.ClearField("previous_hash")
    shown.ClearField("request")
    return shown.SerializeToString()
