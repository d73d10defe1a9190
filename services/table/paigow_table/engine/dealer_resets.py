"""Voids open rounds and commits to new seeds, at tables that no replica is running."""

from collections.abc import Callable, Set
from typing import NamedTuple

from paigow_api.log import round_reference
from paigow_api.v1.events_pb2 import VoidCause
from paigow_runtime.clock import Clock
from paigow_runtime.shards import SHARDS
from paigow_table.domain import commands
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.decide import step
from paigow_table.domain.state import Table
from paigow_table.engine.appender import LostRace
from paigow_table.engine.chain import chained
from paigow_table.engine.loading import load_table
from paigow_table.engine.storage import Append, Store


class Resets(NamedTuple):
    epoch: str
    tables: list[str]
    voided_rounds: list[str]


async def reset_dealers(
    store: Store,
    dealer: Dealer,
    clock: Clock,
    new_nonce: Callable[[], bytes],
    cause: VoidCause.ValueType,
    lost_keys: Set[str] | None = None,
) -> Resets:
    """Resets every open table, or with `lost_keys` only those whose seeds need one of them."""
    resets = Resets(await store.log.epoch(), [], [])
    for table_id in sorted(await store.log.open_tables(range(SHARDS))):
        table, head, *_ = await load_table(store.log, store.snapshots, table_id)
        if table.is_tournament_log:
            continue
        if lost_keys is not None and lost_keys.isdisjoint(_keys_in_use(table)):
            continue
        command = commands.ResetDealer(cause, resets.epoch, new_nonce())
        _, happened = step(table, command, dealer, clock.now_ms())
        if not await store.log.commit([Append(table_id, head, chained(happened, head))]):
            raise LostRace(table_id)
        resets.tables.append(table_id)
        if (round := table.open_round) is not None:
            resets.voided_rounds.append(round_reference(table_id, round.number))
    return resets


def _keys_in_use(table: Table) -> list[str]:
    return [table.next_seed.key_id, *([table.round.seed.key_id] if table.round else [])]
