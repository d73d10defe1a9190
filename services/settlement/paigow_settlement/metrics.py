"""Settlement's own metrics."""

from prometheus_client import Gauge

from paigow_runtime.database import Database
from paigow_settlement.store.totals import ledger_totals

_TOTAL = Gauge("paigow_ledger_total_chips", "The sum of every account, which must be 0.")
_CHIPS = Gauge("paigow_ledger_chips", "Chips in each kind of account.", ["account"])


async def measure_ledger(database: Database) -> None:
    totals = await ledger_totals(database)
    for account, amount in totals.chips.items():
        _CHIPS.labels(account).set(amount)
    _TOTAL.set(totals.ledger_total)
