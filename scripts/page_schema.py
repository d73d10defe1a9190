"""Writes the table by which the page reads the gateway's binary frames."""

import json

from api_reference import PACKAGE, CustomOptions
from google.protobuf import descriptor_pb2 as pb
from google.protobuf.descriptor import Descriptor, FieldDescriptor

HEADER = """\
// Generated from proto/paigow/v1 by scripts/generate.py. Do not edit.
// A field is its name, its type, and "*" if it repeats or "?" if it may be absent.
"""
# Refusals come as JSON.
LEFT_OUT = {f"{PACKAGE}.Answer.error"}

_SCALARS = {
    FieldDescriptor.TYPE_BOOL: "bool",
    FieldDescriptor.TYPE_BYTES: "bytes",
    FieldDescriptor.TYPE_DOUBLE: "double",
    FieldDescriptor.TYPE_INT64: "int",
    FieldDescriptor.TYPE_SINT64: "sint",
    FieldDescriptor.TYPE_STRING: "string",
    FieldDescriptor.TYPE_UINT32: "uint",
    FieldDescriptor.TYPE_UINT64: "uint",
}


def page_schema(image: pb.FileDescriptorSet) -> str:
    schema = _Schema()
    schema.message(CustomOptions(image).pool.FindMessageTypeByName(f"{PACKAGE}.PlayResponse"))
    return (
        f"{HEADER}\n/** @type {{Record<string, Record<number, string[]>>}} */\n"
        f"export const MESSAGES = {_table(schema.messages)};\n"
        "\n/** @type {Record<string, Record<number, string>>} */\n"
        f"export const ENUMS = {_table(schema.enums)};\n"
    )


class _Schema:
    def __init__(self) -> None:
        self.messages: dict[str, object] = {}
        self.enums: dict[str, object] = {}

    def message(self, message: Descriptor) -> str:
        name = message.full_name.removeprefix(f"{PACKAGE}.")
        self.messages[name] = {
            field.number: self._field(field)
            for field in message.fields
            if field.full_name not in LEFT_OUT
        }
        return name

    def _field(self, field: FieldDescriptor) -> list[str]:
        if field.message_type is not None:
            kind = self.message(field.message_type)
        elif field.enum_type is not None:
            kind = field.enum_type.name
            self.enums[kind] = {value.number: value.name for value in field.enum_type.values}
        else:
            kind = _SCALARS[field.type]
        mark = ["*"] if field.is_repeated else ["?"] if field.has_presence else []
        return [field.json_name, kind, *mark]


def _table(rows: dict[str, object]) -> str:
    lines = "".join(f"  {json.dumps(name)}: {json.dumps(rows[name])},\n" for name in sorted(rows))
    return f"{{\n{lines}}}"
