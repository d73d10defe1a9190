"""Starts a replica's keeper of the tree, and has it measured."""

from collections.abc import Callable
from functools import partial

from prometheus_client import Gauge

from paigow_api.v1.internal_pb2_grpc import SettlementInternalServiceStub
from paigow_runtime.archive.reader import Archive
from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring
from paigow_runtime.service import Service
from paigow_table.settings import TableSettings
from paigow_table.tree.keeper import TreeKeeper
from paigow_table.tree.status import describe_tree

_LEAVES = Gauge("paigow_tree_leaves", "Leaves in the latest checkpoint.")
_LAG = Gauge("paigow_tree_lag_seconds", "Time since the tree last took all that was new.")
_STOPPED = Gauge("paigow_tree_stopped", "1 if no more checkpoints are signed, and else 0.")
_FAILING = Gauge(
    "paigow_witness_failing", "1 if a witness is down, slow or refusing, and else 0.", ["witness"]
)


def keep_tree(
    service: Service,
    settings: TableSettings,
    database: Database,
    archive: Archive,
    epoch: str,
    keys: Keyring,
    is_our_turn: Callable[[], bool],
) -> TreeKeeper:
    settlement = SettlementInternalServiceStub(service.peers.settlement)
    list_minted = partial(service.peers.call, settlement.ListMinted)
    witnesses, signs = settings.listed_witnesses, settings.sign_checkpoints
    keeper = TreeKeeper(database, epoch, keys, list_minted, witnesses, signs=signs, archive=archive)

    async def measure() -> None:
        if status := await describe_tree(database, keeper.witness_keys):
            _LEAVES.set(status.size)
            _LAG.set(status.behind_ms / 1000)
            _STOPPED.set(bool(status.stopped))
            for witness in status.witnesses:
                _FAILING.labels(witness.name).set(bool(witness.problem))

    service.background("tree", keeper.run(is_our_turn))
    service.on_scrape(measure)
    return keeper
