"""Reads sums over the whole ledger. Triggers keep them, so its size costs nothing."""

from collections import Counter
from typing import NamedTuple, get_args

from paigow_runtime.database import Database
from paigow_settlement.domain.entries import Account

EVENTS_APPLIED = """(
    SELECT coalesce(sum(amount), 0)::bigint FROM totals WHERE name IN ('via_kafka', 'via_log')
)"""

_KEPT = "SELECT name, sum(amount)::bigint FROM totals GROUP BY name"
# One snapshot has both sides, and a writer changes both at once, so this needs no lock.
_MEND = """
    SELECT name, sum(kept)::bigint, sum(held)::bigint, add_to_total(name, sum(held) - sum(kept))
    FROM (
        SELECT name, amount AS kept, 0 AS held FROM totals WHERE name = ANY($1)
        UNION ALL SELECT account::text, 0, chips FROM balances
    ) both_sides GROUP BY name HAVING sum(kept) <> sum(held)
"""


class Totals(NamedTuple):
    chips: dict[Account, int]
    rounds_settled: int
    events_via_kafka: int
    events_via_log: int

    @property
    def ledger_total(self) -> int:
        """Sums all balances. Anything but 0 is a fault."""
        return sum(self.chips.values())


async def ledger_totals(database: Database) -> Totals:
    kept = Counter({row[0]: row[1] for row in await database.fetch(_KEPT)})
    chips = {account: kept[account] for account in get_args(Account)}
    return Totals(chips, kept["rounds"], kept["via_kafka"], kept["via_log"])


async def mend_totals(database: Database) -> list[tuple[str, int, int]]:
    """Sums the balances afresh. Returns each kind of account that was off, before and after."""
    async with database.transaction() as connection:
        # Otherwise two at once would each add the same difference.
        await connection.execute("SELECT pg_advisory_xact_lock('totals'::regclass::oid::bigint)")
        rows = await connection.fetch(_MEND, get_args(Account))
    return sorted((row[0], row[1], row[2]) for row in rows)
