"""Reads what a player kept: signed events, and what they saw and sent before each deal."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError

from paigow_api.log import parse_reference
from paigow_api.v1.events_pb2 import Event, Receipt
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.records import from_base64, parse_json
from paigow_tools.audit.format.text_file import open_text, read_text
from paigow_tools.output.text import printable

FORMAT = "paigow-receipts"
VERSION = 1
MAX_CHARACTERS = 16_000_000
MAX_VALUES = 300_000

_START = re.compile(r'\s*\{\s*"(format|version|receipts|witnessed)"')


class Kept(NamedTuple):
    receipt: Receipt
    event: Event


class Witnessed(NamedTuple):
    table_id: str
    round: int
    seed_hash: bytes
    entropy: bytes


class Receipts(NamedTuple):
    kept: list[Kept]
    witnessed: list[Witnessed]


def is_receipts_file(path: Path) -> bool:
    with open_text(path) as file:
        return _START.match(file.text.read(4096)) is not None


def read_receipts(path: Path) -> Receipts:
    text = read_text(path, MAX_CHARACTERS)
    if sum(map(text.count, "{[,")) > MAX_VALUES:
        raise Unreadable(f"it has more than {MAX_VALUES:,} values")
    whole = parse_json(text) if _START.match(text) else {}
    if whole.get("format") != FORMAT:
        raise Unreadable(f'it is not a JSON object whose "format" is "{FORMAT}"')
    if (version := whole.get("version")) != VERSION:
        raise Unreadable(
            f"it is in format {printable(repr(version))}, and this release reads {VERSION}"
        )
    _only(whole, "it", "format", "version", "receipts", "witnessed")
    receipts = Receipts(
        [_kept(each, f"receipt {n}") for n, each in _listed(whole, "receipts")],
        [_witnessed(each, f"witnessed round {n}") for n, each in _listed(whole, "witnessed")],
    )
    if not receipts.kept and not receipts.witnessed:
        raise Unreadable("it holds no receipt")
    return receipts


def _listed(whole: dict[str, Any], name: str) -> list[tuple[int, dict[str, Any]]]:
    items = whole.get(name) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Unreadable(f'its "{name}" is not a list of objects')
    return list(enumerate(items, 1))


def _only(members: dict[str, Any], what: str, *names: str) -> None:
    """Anything else would be read by a person, and checked by nothing."""
    if unknown := sorted(members.keys() - set(names)):
        raise Unreadable(f'{what} has "{printable(unknown[0])}", which is not part of the format')


def _kept(members: dict[str, Any], what: str) -> Kept:
    _only(members, what, "event", "epoch", "keyId", "key_id", "signature")
    receipt = Receipt(
        event=_bytes(members, "event", what),
        epoch=_text(members, "epoch", what),
        key_id=_text(members, "keyId", what) or _text(members, "key_id", what),
        signature=_bytes(members, "signature", what),
    )
    try:
        event = Event.FromString(receipt.event)
    except DecodeError:
        event = Event()
    if not event.seq:
        raise Unreadable(f"{what} does not hold an event")
    return Kept(receipt, event)


def _witnessed(members: dict[str, Any], what: str) -> Witnessed:
    _only(members, what, "reference", "seedHash", "entropy")
    try:
        table_id, number = parse_reference(_text(members, "reference", what))
    except ValueError as problem:
        raise Unreadable(f"{what}: {problem}") from None
    seed_hash, entropy = _bytes(members, "seedHash", what), _bytes(members, "entropy", what)
    return Witnessed(table_id, number, seed_hash, entropy)


def _text(members: dict[str, Any], name: str, what: str) -> str:
    value = members.get(name) or ""
    if not isinstance(value, str) or not value.isascii():
        raise Unreadable(f'the "{name}" of {what} is not ASCII text')
    return value


def _bytes(members: dict[str, Any], name: str, what: str) -> bytes:
    try:
        return from_base64(_text(members, name, what))
    except ValueError:
        raise Unreadable(f'the "{name}" of {what} is not base64') from None
