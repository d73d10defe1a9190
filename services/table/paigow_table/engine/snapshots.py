"""Loading a table: its last snapshot, if that is usable, and then the events since."""

import contextlib
import json
import logging
from hashlib import sha256
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError, Message

from paigow_api.log import event_hash
from paigow_api.v1.events_pb2 import Event, SeedCommitment, Terms
from paigow_api.v1.game_pb2 import TableRules
from paigow_runtime.database import Database
from paigow_table.domain import state
from paigow_table.domain.evolve import evolve
from paigow_table.domain.state import Table
from paigow_table.engine.request_memory import Accepted, RequestMemory
from paigow_table.store.log import EventLog, Head

log = logging.getLogger(__name__)

# Raise it when `evolve` changes its mind about old events. A change of fields needs nothing.
FOLD_VERSION = 1

_RECORDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        *(Table, state.Seat, state.BuyIn, state.Waiter, state.Round, state.Submission),
        *(Accepted, Head),
    )
}
_MESSAGES: dict[str, Any] = {kind.__name__: kind for kind in (TableRules, Terms, SeedCommitment)}
_SHAPES = [(name, kind._fields) for name, kind in _RECORDS.items()]
FORMAT = f"{FOLD_VERSION}-{sha256(repr(_SHAPES).encode()).hexdigest()[:12]}"
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, DecodeError)
"""What `decode` may raise."""


class BrokenLog(Exception):
    """The stored events do not form a chain."""

    def __init__(self, table: Table) -> None:
        super().__init__(f"the log of table {table.id} breaks after event {table.seq}")


class Loaded(NamedTuple):
    table: Table
    head: Head
    requests: RequestMemory
    snapshot_seq: int = 0


def before_any_event(table_id: str) -> Loaded:
    return Loaded(Table(table_id), Head(), RequestMemory())


def folded(start: Loaded, page: list[bytes]) -> Loaded:
    """After the next stored events, each checked against the chain. Adds to `start.requests`."""
    table, previous_hash = start.table, start.head.hash
    events = list(map(Event.FromString, page))
    for event, hash in zip(events, map(event_hash, page), strict=True):
        if event.seq != table.seq + 1 or event.previous_hash != previous_hash:
            raise BrokenLog(table)
        table, previous_hash = evolve(table, event), hash
    start.requests.note_recent(events, table.at_ms)
    return start._replace(table=table, head=Head(table.seq, previous_hash))


class Snapshots:
    def __init__(self, database: Database, events: EventLog, every: int) -> None:
        self.every = every
        self._database = database
        self._events = events

    async def load(self, table_id: str) -> Loaded:
        """A table with `seq` 0 if there is no such log."""
        loaded = await self._read(table_id) or before_any_event(table_id)
        async for page in self._events.pages(table_id, loaded.table.seq):
            loaded = folded(loaded, page)
        return loaded

    async def _read(self, table_id: str) -> Loaded | None:
        row = await self._database.fetchrow(
            """
            SELECT s.data, sha256(e.data) AS hash
            FROM snapshots s JOIN events e USING (table_id, seq)
            WHERE table_id = $1 AND format = $2
            """,
            *(table_id, FORMAT),
        )
        if row is None:
            return None
        with contextlib.suppress(*DAMAGE):
            loaded = decode(row["data"])
            if loaded.head.hash == row["hash"]:
                return loaded
        log.warning("ignored a damaged snapshot", extra={"table": table_id})
        return None

    async def save(self, table_id: str, seq: int, data: bytes) -> None:
        await self._database.execute(
            """
            INSERT INTO snapshots (table_id, seq, format, data) VALUES ($1, $2, $3, $4)
            ON CONFLICT (table_id) DO UPDATE SET seq = $2, format = $3, data = $4
            """,
            *(table_id, seq, FORMAT, data),
        )


def encode(table: Table, head: Head, requests: RequestMemory) -> bytes:
    body = json.dumps(_plain((table, head, requests.accepted)), separators=(",", ":")).encode()
    return sha256(body).digest() + body


def decode(data: bytes) -> Loaded:
    digest, body = data[:32], data[32:]
    if sha256(body).digest() != digest:
        raise ValueError("the snapshot's checksum is wrong")
    table, head, accepted = _rebuilt(json.loads(body))
    return Loaded(table, head, RequestMemory(accepted), head.seq)


def _plain(value: Any) -> Any:
    """JSON in which every list starts with the name of what it stands for."""
    match value:
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case tuple() | frozenset():
            return [type(value).__name__, *map(_plain, value)]
        case bytes():
            return ["bytes", value.hex()]
        case Message():
            return [type(value).__name__, value.SerializeToString().hex()]
    return value


def _rebuilt(value: Any) -> Any:
    match value:
        case dict():
            return {key: _rebuilt(item) for key, item in value.items()}
        case ["bytes", text]:
            return bytes.fromhex(text)
        case ["tuple", *items]:
            return tuple(map(_rebuilt, items))
        case ["frozenset", *items]:
            return frozenset(items)
        case [name, text] if name in _MESSAGES:
            return _MESSAGES[name].FromString(bytes.fromhex(text))
        case [name, *fields]:
            return _RECORDS[name](*map(_rebuilt, fields))
    return value
