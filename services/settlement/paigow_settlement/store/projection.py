"""Posts the log's events to the ledger, after redoing each showdown."""

from collections import Counter
from collections.abc import Sequence

from paigow_api.showdowns import fault_in
from paigow_api.v1.events_pb2 import Event
from paigow_runtime.database import Connection
from paigow_settlement.domain import entries
from paigow_settlement.store import ledger

_CANCEL = """
    INSERT INTO buy_ins (table_id, buy_in, amount, cancelled) VALUES ($1, $2, 0, true)
    ON CONFLICT (table_id, buy_in) DO UPDATE SET cancelled = true RETURNING amount
"""
_TALLY = """
    UPDATE players p SET winnings = p.winnings + t.winnings, rounds = p.rounds + t.rounds
    FROM unnest($1::text[], $2::bigint[], $3::bigint[]) t (player_id, winnings, rounds)
    WHERE p.player_id = t.player_id
"""


class LedgerProjection:
    def objection(self, event: Event) -> str | None:
        return fault_in(event.showdown) if event.HasField("showdown") else None

    async def apply(self, connection: Connection, events: Sequence[Event]) -> None:
        # Most events move no chips, and are looked at only once.
        events = [event for event in events if event.WhichOneof("kind") in entries.MOVING_CHIPS]
        due = {index: entry for index, e in enumerate(events) if (entry := entries.of_event(e))}
        cancellations = {i: e for i, e in enumerate(events) if e.HasField("buy_in_cancelled")}
        if not due and not cancellations:
            return
        players = {posting.player_id for entry in due.values() for posting in entry.postings}
        players |= {event.buy_in_cancelled.player_id for event in cancellations.values()}
        await ledger.lock_players(connection, players)
        for index, event in cancellations.items():
            chips = await connection.fetchval(
                _CANCEL, event.table_id, event.buy_in_cancelled.buy_in
            )
            if refund := entries.of_event(event, escrowed=chips):
                due[index] = refund
        await ledger.post(connection, [due[index] for index in sorted(due)])
        await _tally(connection, [entry for entry in due.values() if entry.round])


async def _tally(connection: Connection, rounds: list[entries.Entry]) -> None:
    winnings: Counter[str] = Counter()
    played: Counter[str] = Counter()
    for entry in rounds:
        for player_id, _, amount in entry.postings:
            winnings[player_id] += amount
            played[player_id] += 1
    if played:
        await connection.execute(
            _TALLY, list(played), list(winnings.values()), list(played.values())
        )
