"""Reads what a player kept: signed events, and what they saw and sent before each deal."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from google.protobuf.message import DecodeError

from paigow_api.log import parse_reference
from paigow_api.tree.notes import BadNote, Note
from paigow_api.v1.events_pb2 import Event, Receipt
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.records import parse_json
from paigow_tools.audit.format.text_file import open_text, read_text
from paigow_tools.output.text import printable

if TYPE_CHECKING:
    from paigow_tools.audit.format.receipts_schema import CheckpointJson, ReceiptJson, WitnessedJson

FORMAT = "paigow-receipts"
VERSION = 1
MAX_CHARACTERS = 16_000_000
MAX_VALUES = 300_000

_START = re.compile(r'\s*\{\s*"(format|version|receipts|witnessed|tree)"')


class KeptReceipt(NamedTuple):
    receipt: Receipt
    event: Event


class WitnessedRound(NamedTuple):
    table_id: str
    round: int
    seed_hash: bytes
    entropy: bytes


class KeptCheckpoint(NamedTuple):
    note: Note
    proofs: list[tuple[int, bytes, list[bytes]]]
    """Each is a leaf's index, the leaf, and its audit path."""


class Receipts(NamedTuple):
    kept: list[KeptReceipt]
    witnessed: list[WitnessedRound]
    checkpoints: Sequence[KeptCheckpoint] = ()

    def joined(self, more: "Receipts") -> "Receipts":
        checkpoints = [*self.checkpoints, *more.checkpoints]
        return Receipts(self.kept + more.kept, self.witnessed + more.witnessed, checkpoints)

    def in_order(self) -> "Receipts":
        """Sorts the lists, so that a verdict does not depend on the order of the file."""
        kept = sorted(self.kept, key=_order_of)
        return Receipts(kept, sorted(self.witnessed), sorted(self.checkpoints))


def _order_of(kept: KeptReceipt) -> tuple[str, int, str, bytes]:
    return kept.event.table_id, kept.event.seq, kept.receipt.epoch, kept.receipt.event


def is_receipts_file(path: Path) -> bool:
    with open_text(path) as file:
        return _START.match(file.text.read(4096)) is not None


def read_receipts(path: Path) -> Receipts:
    # pydantic is slow to load, and the processes that verify an export have no use for it.
    from paigow_tools.audit.format.receipts_schema import validate

    text = read_text(path, MAX_CHARACTERS)
    if sum(map(text.count, "{[,")) > MAX_VALUES:
        raise Unreadable(f"it has more than {MAX_VALUES:,} values")
    whole = parse_json(text) if _START.match(text) else {}
    if whole.pop("format", None) != FORMAT:
        raise Unreadable(f'it is not a JSON object whose "format" is "{FORMAT}"')
    if (version := whole.pop("version", None)) != VERSION:
        raise Unreadable(
            f"it is in format {printable(repr(version))}, and this release reads {VERSION}"
        )
    listed = validate(whole)
    if not listed.receipts and not listed.witnessed:
        raise Unreadable("it holds no receipt")
    return Receipts(
        [_kept(each, number) for number, each in enumerate(listed.receipts, 1)],
        [_witnessed(each, number) for number, each in enumerate(listed.witnessed, 1)],
        [_checkpoint(each, number) for number, each in enumerate(listed.tree, 1)],
    )


def _kept(listed: "ReceiptJson", number: int) -> KeptReceipt:
    try:
        event = Event.FromString(listed.event)
    except DecodeError:
        event = Event()
    if not event.seq:
        raise Unreadable(f"receipt {number} does not hold an event")
    return KeptReceipt(Receipt(**listed.model_dump()), event)


def _witnessed(listed: "WitnessedJson", number: int) -> WitnessedRound:
    try:
        table_id, round_number = parse_reference(listed.reference)
    except ValueError as problem:
        raise Unreadable(f"witnessed round {number}: {problem}") from None
    return WitnessedRound(table_id, round_number, listed.seed_hash, listed.entropy)


def _checkpoint(listed: "CheckpointJson", number: int) -> KeptCheckpoint:
    try:
        note = Note.parse(listed.checkpoint)
    except BadNote as problem:
        raise Unreadable(f"checkpoint {number} {problem}") from None
    return KeptCheckpoint(note, [(each.index, each.leaf, each.hashes) for each in listed.proofs])
