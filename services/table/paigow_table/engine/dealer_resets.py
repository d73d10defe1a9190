"""Voids open rounds and commits to new seeds, at tables that no replica is running."""

import asyncio
import secrets
from collections.abc import Callable
from typing import NamedTuple

from paigow_api.log import round_reference
from paigow_api.v1.events_pb2 import VoidCause
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring
from paigow_runtime.shards import SHARDS
from paigow_table.domain import commands
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.decide import step
from paigow_table.domain.state import Table
from paigow_table.engine.snapshots import Snapshots
from paigow_table.rpc.public import NONCE_BYTES
from paigow_table.store.log import EventLog, chained


class Resets(NamedTuple):
    epoch: str
    tables: list[str]
    voided_rounds: list[str]


async def reset_dealers(
    database: Database,
    ring: Keyring,
    cause: VoidCause.ValueType,
    is_affected: Callable[[Table], bool],
) -> Resets:
    events = await EventLog.open(database)
    snapshots, dealer = Snapshots(database, events, every=1), Dealer(ring.keys, ring.current_id)
    resets = Resets(events.epoch, [], [])
    writer = asyncio.create_task(events.write())
    try:
        for table_id in sorted(await events.open_tables(range(SHARDS))):
            table, head, *_ = await snapshots.load(table_id)
            if not is_affected(table):
                continue
            command = commands.ResetDealer(cause, events.epoch, secrets.token_bytes(NONCE_BYTES))
            _, happened = step(table, command, dealer, now_ms())
            await events.append(table_id, head, chained(happened, head))
            resets.tables.append(table_id)
            if table.round is not None:
                resets.voided_rounds.append(round_reference(table_id, table.round.number))
    finally:
        writer.cancel()
    return resets
