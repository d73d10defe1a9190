"""Encodes a table as a snapshot, and back. The records' names and field order are stored."""

import json
from hashlib import sha256
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError, Message

from paigow_api.v1.events_pb2 import SeedCommitment, Terms
from paigow_api.v1.game_pb2 import TableRules
from paigow_table.domain import state
from paigow_table.domain.state import Table
from paigow_table.engine.chain import Head
from paigow_table.engine.request_memory import Accepted, RequestMemory

# Raise it, and empty EARLIER_FORMATS, when `evolve` gives old events another effect.
FOLD_VERSION = 1

_RECORDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        Table,
        state.Seat,
        state.BuyIn,
        state.Waiter,
        state.Round,
        state.Submission,
        state.Lock,
        state.Cutter,
        Accepted,
        Head,
    )
}
_MESSAGES: dict[str, Any] = {kind.__name__: kind for kind in (TableRules, Terms, SeedCommitment)}
_SHAPES = [(name, kind._fields) for name, kind in _RECORDS.items()]
FORMAT = f"{FOLD_VERSION}-{sha256(repr(_SHAPES).encode()).hexdigest()[:12]}"
# These lack only some last fields, which no event that their writers could read has changed.
EARLIER_FORMATS = ("1-91472dbc1af8", "1-435417ae6a15")
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, DecodeError)
"""What `decode` may raise."""


class Loaded(NamedTuple):
    table: Table
    head: Head
    requests: RequestMemory
    snapshot_seq: int = 0


def encode(table: Table, head: Head, requests: RequestMemory) -> bytes:
    parts = table, head, requests.accepted, requests.unlogged
    body = json.dumps(_plain(parts), separators=(",", ":")).encode()
    return sha256(body).digest() + body


def decode(data: bytes) -> Loaded:
    digest, body = data[:32], data[32:]
    if sha256(body).digest() != digest:
        raise ValueError("the snapshot's checksum is wrong")
    table, head, *requests = _rebuilt(json.loads(body))
    return Loaded(table, head, RequestMemory(*requests), head.seq)


def _plain(value: Any) -> Any:
    """Gives JSON in which every list starts with the name of what it stands for."""
    match value:
        # Most of a snapshot is these, so they take a short cut.
        case Accepted():
            return ["Accepted", ["bytes", value.fingerprint.hex()], value.seq, value.at_ms]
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
        case ["Accepted", ["bytes", fingerprint], seq, at_ms]:
            return Accepted(bytes.fromhex(fingerprint), seq, at_ms)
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
