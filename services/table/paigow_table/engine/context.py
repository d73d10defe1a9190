"""What all the tables of a replica share."""

from collections.abc import Callable
from dataclasses import dataclass

from paigow_runtime.clock import Clock
from paigow_runtime.limits import Capacity
from paigow_table.domain.dealer import Dealer
from paigow_table.engine.appender import Appender
from paigow_table.engine.cashier import Cashier
from paigow_table.engine.commit_traces import CommitTraces
from paigow_table.engine.gateway_presence import GatewayPresence
from paigow_table.engine.pacer import Pacer
from paigow_table.engine.receipts import ReceiptSigner
from paigow_table.engine.storage import LogStore, SnapshotStore


@dataclass(frozen=True)
class TableContext:
    clock: Clock
    log: LogStore
    appender: Appender
    snapshots: SnapshotStore
    snapshot_every: int
    dealer: Dealer
    new_nonce: Callable[[], bytes]
    signer: ReceiptSigner
    gateways: GatewayPresence
    cashier: Cashier
    pacer: Pacer
    calls_at_once: Capacity
    takes_cuts: Callable[[], bool]
    is_in_maintenance: Callable[[], bool]
    on_append: Callable[[str], None]
    traces: CommitTraces | None
