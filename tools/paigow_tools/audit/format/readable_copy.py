"""Writes a message for people to read: proto3 JSON, with the proto's own names and plain numbers.

Verifying writes every line's copy again, and a loop over fields would be a third of all its time.
So each message type gets one f-string, compiled from its descriptor, as `dataclasses` compiles its
methods. No text from a file ever reaches the compiler.
"""

from binascii import b2a_base64
from collections.abc import Callable
from functools import cache, lru_cache
from json.encoder import encode_basestring_ascii
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from paigow_api.v1.audit_pb2 import TreeLeaf
from paigow_api.v1.events_pb2 import Event, PlayerStood, Terms
from paigow_api.v1.game_pb2 import TableRules

Writer = Callable[[Any], str]

# Nobody reads these fields, and they would be a third of a typical line.
_NOT_COPIED = [Event.DESCRIPTOR.fields_by_name[name] for name in ("previous_hash", "request")]
_NOT_COPIED += [TreeLeaf.DESCRIPTOR.fields_by_name["hashes"]]
# Format 1's verifier does not know these, and would take them for edits even where they are 0.
_NOT_COPIED += [
    TableRules.DESCRIPTOR.fields_by_name["cut_wait_ms"],
    TableRules.DESCRIPTOR.fields_by_name["idle_seat_ms"],
    PlayerStood.DESCRIPTOR.fields_by_name["idle"],
]
# Nor does it know this one, but it stops at a tournament's events anyway.
_COPIED_IF_SET = Event.DESCRIPTOR.fields_by_name["tournament_id"]

_scope: dict[str, Any] = {"base64": b2a_base64, "text": encode_basestring_ascii}


class _EnumNames(dict[int, str]):
    def __missing__(self, number: int) -> str:
        return str(number)


@cache
def members_writer(descriptor: Any) -> Writer:
    """Returns a function that writes each member of a message, with a comma before it.

    It writes a field that is 0 or empty too, but leaves out a message that is not set.
    """
    fields = [field for field in descriptor.fields if field not in _NOT_COPIED]
    parts = [_member(field) for field in fields if not field.containing_oneof]
    for oneof in descriptor.oneofs:
        choices = {field.name: _compiled(_present_member(field)) for field in oneof.fields}
        chosen = _named({None: lambda _: "", **choices})
        parts.append(f"{{{chosen}[m.WhichOneof('{oneof.name}')](m)}}")
    return _compiled("".join(parts))


def _member(field: Any) -> str:
    if field.has_presence or field == _COPIED_IF_SET:
        write = _named(_compiled(_present_member(field)))
        is_set = f"m.HasField('{field.name}')" if field.has_presence else f"m.{field.name}"
        return f"{{{write}(m) if {is_set} else ''}}"
    return _present_member(field)


def _present_member(field: Any) -> str:
    if not field.is_repeated:
        return f',"{field.name}":{_value(field, f"m.{field.name}")}'
    is_text = field.type == FieldDescriptor.TYPE_STRING
    write = "text" if is_text else _named(_compiled(_value(field, "m")))
    # A slice is quicker to go through than protobuf's own container.
    return f""","{field.name}":[{{','.join(map({write}, m.{field.name}[:]))}}]"""


def _value(field: Any, source: str) -> str:
    match field.type:
        case FieldDescriptor.TYPE_MESSAGE if field.message_type is Terms.DESCRIPTOR:
            return f"{{{{{{{_named(_terms)}({source}.SerializeToString())}}}}}}"
        case FieldDescriptor.TYPE_MESSAGE:
            return f"{{{{{{{_named(members_writer(field.message_type))}({source})[1:]}}}}}}"
        case FieldDescriptor.TYPE_STRING:
            return f"{{text({source})}}"
        case FieldDescriptor.TYPE_BYTES:
            return f'"{{base64({source}, newline=False).decode()}}"'
        case FieldDescriptor.TYPE_BOOL:
            return f"{{'true' if {source} else 'false'}}"
        case FieldDescriptor.TYPE_ENUM:
            names = {v.number: f'"{v.name}"' for v in field.enum_type.values if v.number}
            return f"{{{_named(_EnumNames(names))}[{source}]}}"
    return f"{{{source}}}"


@lru_cache(maxsize=64)
def _terms(encoded: bytes) -> str:
    """Writes a round's terms. They are cached, as they are most of its fields and seldom change."""
    return members_writer(Terms.DESCRIPTOR)(Terms.FromString(encoded))[1:]


def _named(value: object) -> str:
    """Returns a new name by which the compiled f-strings can reach the value."""
    name = f"value_{len(_scope)}"
    _scope[name] = value
    return name


def _compiled(template: str) -> Writer:
    writer: Writer = eval(f"lambda m: f'''{template}'''", _scope)
    return writer
