"""The log's format: what its writer and all its readers must agree on."""

import re
from hashlib import sha256

from paigow_api.v1.events_pb2 import Event

LOG_VERSION = 1
# What a `cut_wait_ms` of 0 stands for, as at tables that opened before there was a cut.
DEFAULT_CUT_WAIT_MS = 2000
DEFAULT_IDLE_SEAT_MS = 120_000

# Crockford's base 32: no I, L, O or U, so an id survives being read aloud.
ID_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
TABLE_ID_LENGTH = 8
PLAYER_ID_LENGTH = 16

_TABLE_ID = re.compile(f"[{ID_ALPHABET}]{{{TABLE_ID_LENGTH}}}")
_PLAYER_ID = re.compile(f"[{ID_ALPHABET}]{{{PLAYER_ID_LENGTH}}}")
_REFERENCE = re.compile(rf"\s*#?({_TABLE_ID.pattern})\s*[-–/ ]\s*([0-9]{{1,15}})\s*")
_LOOKALIKES = str.maketrans("OIL", "011")


def is_table_id(text: str) -> bool:
    return _TABLE_ID.fullmatch(text) is not None


def is_player_id(text: str) -> bool:
    return _PLAYER_ID.fullmatch(text) is not None


def event_hash(encoded: bytes) -> bytes:
    return sha256(encoded).digest()


def is_known(event: Event) -> bool:
    """Says whether this release can read the event. A reader must stop at one that it cannot."""
    return event.version == LOG_VERSION and event.WhichOneof("kind") is not None


def is_of_tournament_itself(event: Event) -> bool:
    """Says whether an event is in a tournament's own log, and so at no table."""
    return event.tournament_id == event.table_id != ""


def receipt_payload(epoch: str, encoded: bytes) -> bytes:
    """Returns the bytes that a receipt's signature covers."""
    return b"paigow receipt v1\0" + epoch.encode() + b"\0" + encoded


def round_reference(table_id: str, number: int) -> str:
    return f"{table_id}-{number}"


def parse_reference(reference: str) -> tuple[str, int]:
    """Returns the table id and round number of a reference, however it was typed."""
    match = _REFERENCE.fullmatch(reference[:100].upper().translate(_LOOKALIKES))
    if match is None:
        raise ValueError(f"{reference[:40]!r} is not a round's reference, such as 7K3QF9XM-41")
    return match[1], int(match[2])
