"""Reads and writes an export's lines. Each has a message's exact bytes, and a readable copy.

The copy is checked by writing it again from the bytes, so this one module is both sides of it.
"""

import json
import re
from base64 import b64decode
from binascii import a2b_base64, b2a_base64
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import DecodeError, Message

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.tree_pb2 import MintedEntry
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.readable_copy import members_writer
from paigow_tools.output.text import printable

MAX_DEPTH = 100
FORMAT = "paigow-export"
HEADERS = {n: f'{{"header":{{"format":"{FORMAT}","version":{n}}}}}' for n in (1, 2)}
HEADER = HEADERS[1]
PROOF_KINDS = ("checkpoint", "leaf", "minted", "balance")
"""The kinds of line that format 2 adds."""
MAX_BRACKETS = 5000

_MESSAGES: dict[str, Any] = {
    "table": pb.TableRange,
    "event": Event,
    "entry": pb.LedgerEntry,
    "manifest": pb.Manifest,
    "checkpoint": pb.ExportCheckpoint,
    "leaf": pb.TreeLeaf,
    "minted": MintedEntry,
    "balance": pb.AccountBalance,
}
_WRITERS = {kind: members_writer(message.DESCRIPTOR) for kind, message in _MESSAGES.items()}
_OPENINGS = {kind: f'{{"{kind}":{{"bytes":"' for kind in _MESSAGES if kind != "manifest"}
# This many characters tell the kinds apart, and are all within the shortest opening.
_TELLING = min(map(len, _OPENINGS.values()))
_AS_WRITTEN = {opening[:_TELLING]: kind for kind, opening in _OPENINGS.items()}
_KIND = re.compile(r'\s*\{\s*"([^"\\]*)"')
_ABSENT = object()


class NotJson(Unreadable):
    pass


@dataclass(slots=True)
class Line:
    kind: str
    message: Any
    encoded: bytes
    difference: str = ""
    """How the readable copy differs from the bytes, if it does."""
    signature: bytes = b""


def write_line(kind: str, encoded: bytes, signature: bytes = b"") -> str:
    try:
        message = _MESSAGES[kind].FromString(encoded)
    except DecodeError:
        message = _MESSAGES[kind]()  # Damage belongs in the export, where it is a finding.
    signed = f',"signature":"{_base64(signature)}"' if kind == "manifest" else ""
    return f'{{"{kind}":{{"bytes":"{_base64(encoded)}"{_WRITERS[kind](message)}{signed}}}}}'


def readable(message: Message) -> Any:
    """Returns the readable copy as Python's values."""
    return json.loads(f"{{{members_writer(message.DESCRIPTOR)(message)[1:]}}}")


def kind_of(text: str) -> str:
    """Returns a line's kind, without the cost of reading the rest."""
    if kind := _AS_WRITTEN.get(text[:_TELLING]):
        return kind
    match = _KIND.match(text)
    return match[1] if match else ""


def read_line(text: str) -> Line:
    # A line that is as it was written needs no JSON parser, and can hide no trick from one.
    if (kind := _AS_WRITTEN.get(text[:_TELLING])) and text.startswith(opening := _OPENINGS[kind]):
        quoted, _, copy = text[len(opening) :].partition('"')
        try:
            encoded = a2b_base64(quoted, strict_mode=True)
            message = _MESSAGES[kind].FromString(encoded)
        except (ValueError, DecodeError):
            pass
        else:
            if _WRITERS[kind](message) + "}}" == copy:
                return Line(kind, message, encoded)
    return _read_reformatted(text)


def _read_reformatted(text: str) -> Line:
    if text.count("{") + text.count("[") > MAX_BRACKETS:
        raise Unreadable(f"it has more than {MAX_BRACKETS:,} objects and lists")
    record, kind = parse_json(text), kind_of(text)
    if kind not in _MESSAGES or list(record) != [kind] or not isinstance(record[kind], dict):
        raise Unreadable("it is not one table, event, entry or manifest, nor a line of proof")
    body = record[kind]
    encoded = _decoded(body, "bytes")
    signature = _decoded(body, "signature") if kind == "manifest" else b""
    try:
        message = _MESSAGES[kind].FromString(encoded)
    except DecodeError:
        return Line(kind, _MESSAGES[kind](), encoded, "its bytes are not protobuf", signature)
    return Line(kind, message, encoded, _difference(body, readable(message), ""), signature)


def parse_json(text: str) -> Any:
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
        # The parser's own limit differs between versions of Python.
        if text.count("[") + text.count("{") > MAX_DEPTH and _is_too_deep(value):
            raise RecursionError
    except json.JSONDecodeError as error:
        raise NotJson(f"it is not JSON ({error.msg}, at character {error.pos + 1})") from None
    except RecursionError:
        raise Unreadable("its lists or objects are nested too deeply") from None
    except ValueError:
        raise Unreadable("it has a number that is too long") from None
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        lists = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        level = [item for items in lists for item in items]
    return bool(level)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a repeated name: a person would read its first value, and a program the second."""
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise Unreadable(f'it has "{printable(name)}" twice in one object')
        members[name] = value
    return members


def from_base64(text: str) -> bytes:
    """Decodes either alphabet, padded or not, as proto3 JSON allows."""
    bare = text.rstrip("=")
    return b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)


def _decoded(body: dict[str, Any], name: str) -> bytes:
    try:
        return a2b_base64(body.pop(name), strict_mode=True)
    except (KeyError, TypeError, ValueError):
        raise Unreadable(f'its "{name}" is missing, or is not base64') from None


def _difference(shown: Any, true: Any, path: str) -> str:
    if isinstance(shown, dict) and isinstance(true, dict):
        parts = [(f"{path}.{k}", shown.get(k, _ABSENT), true.get(k, _ABSENT)) for k in true | shown]
    elif isinstance(shown, list) and isinstance(true, list) and len(shown) == len(true):
        parts = [(f"{path}[{i}]", *pair) for i, pair in enumerate(zip(shown, true, strict=True))]
    elif shown is _ABSENT and true in (0, "", []):
        # Proto3 JSON allows this, and an export from before a field was added lacks it.
        return ""
    elif shown == true and isinstance(shown, bool) == isinstance(true, bool):
        return ""
    else:
        return f"{printable(path[1:])} reads {_quoted(shown)}, but its bytes say {_quoted(true)}"
    for inner, one, other in parts:
        if difference := _difference(one, other, inner):
            return difference
    return ""


def _quoted(value: Any) -> str:
    return "nothing" if value is _ABSENT else printable(json.dumps(value))


def _base64(value: bytes) -> str:
    return b2a_base64(value, newline=False).decode()
