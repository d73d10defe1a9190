"""What the tree's leaves say. Each but the first is a place and its content, both as hashes."""

from hashlib import sha256

from paigow_api.tree.merkle import HASH_BYTES
from paigow_api.tree.notes import BadNote, Checkpoint
from paigow_api.v1.tree_pb2 import MintedEntry

CLOSING = 0
"""Stands for the round's number in the place of a table's closing."""

_FIRST = "paigow tree v1\n"


def origin_of(epoch: str) -> str:
    return f"paigow/{epoch}"


def first_leaf(origin: str, previous: Checkpoint | None) -> bytes:
    """Names the tree and, after a restore, the last checkpoint known of the tree before it."""
    return f"{_FIRST}{origin}\n{previous.body if previous else ''}".encode()


def previous_checkpoint(origin: str, leaf: bytes) -> Checkpoint | None:
    """Reads a first leaf."""
    if not leaf.startswith(start := first_leaf(origin, None)):
        raise BadNote("does not start with its own origin")
    body = leaf.removeprefix(start).decode(errors="replace")
    return Checkpoint.parse(body) if body else None


def event_leaf(first_hash: bytes, round: int, event_hash: bytes) -> bytes:
    """Takes the hash of the table's first event, since the table's id could be guessed."""
    return sha256(b"paigow place v1\0" + first_hash + round.to_bytes(8)).digest() + event_hash


def minted_leaf(entry: MintedEntry) -> bytes:
    place = b"paigow minted place v1\0" + entry.salt + entry.entry_id.to_bytes(8)
    facts = f"{entry.kind} {entry.at_ms} {entry.chips} {entry.player_id}"
    content = b"paigow minted v1\0" + sha256(entry.salt).digest() + facts.encode()
    return sha256(place).digest() + sha256(content).digest()


def place_of(leaf: bytes) -> bytes:
    return leaf[:HASH_BYTES]


def content_of(leaf: bytes) -> bytes:
    """Returns what a leaf puts in its place. For a showdown or a closing it is the event's hash."""
    return leaf[HASH_BYTES:]
