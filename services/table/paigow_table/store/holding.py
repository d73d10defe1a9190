"""Lets a busy replica keep from consumers, for a while, the events on which none of them acts.

People are slow, so each of their moves would be a Kafka record of its own. A hold is written with
the append, where the relay and every reader of heads find it, on any replica.
"""

import time
from collections.abc import Iterable, Sequence

from paigow_runtime.feed.records import HOLD_SECONDS
from paigow_table.engine.storage import Append

# A deal is not among them, since Kafka is a witness that its cards have been seen.
MAY_WAIT = frozenset({"player_ready", "cut_committed", "round_locked", "hand_submitted"})
BUSY_TABLES = 100
SAMPLE_SECONDS = 10.0

HOLD = f"interval '{HOLD_SECONDS} s'"
# These two read a row of `heads`, named h.
IS_HELD = "(h.held_through = h.seq AND h.held_until > now())"
DUE_SEQ = f"(CASE WHEN {IS_HELD} THEN h.held_after ELSE h.seq END)"


class Holding:
    def __init__(self) -> None:
        self._sampled_at = time.monotonic()
        self._tables: set[str] = set()
        self._was_busy = False

    def which(self, appends: Sequence[Append]) -> list[bool]:
        """Says of each append whether it is to be held."""
        is_busy = self._count(append.table_id for append in appends)
        return [
            is_busy and all(event.WhichOneof("kind") in MAY_WAIT for event, _ in append.entries)
            for append in appends
        ]

    def _count(self, tables: Iterable[str]) -> bool:
        if (elapsed := time.monotonic() - self._sampled_at) > SAMPLE_SECONDS:
            self._was_busy = len(self._tables) >= BUSY_TABLES and elapsed < 2 * SAMPLE_SECONDS
            self._sampled_at += elapsed
            self._tables = set()
        self._tables.update(tables)
        return self._was_busy or len(self._tables) >= BUSY_TABLES
