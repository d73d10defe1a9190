"""Turns a caller's messages into protobuf's bytes and back. Those that are binary pass unread."""

import json
from typing import NamedTuple

from google.protobuf.message import Message

from paigow_api.errors import Refusal, invalid
from paigow_gateway.connect.refusals import RefusedCall
from paigow_gateway.web import frames


class Response(NamedTuple):
    kind: type[Message]
    encoded: bytes


class BinaryCodec:
    def name(self) -> str:
        return "proto"

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> bytes:
        return bytes(data)

    def encode(self, message: Response) -> bytes:
        return message.encoded


class JsonCodec:
    """Reads and writes the same JSON as the page's socket."""

    def name(self) -> str:
        return "json"

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> bytes:
        try:
            return frames.message_from(_object_in(data), message_class).SerializeToString()
        except Refusal as refusal:
            raise RefusedCall(refusal) from None

    def encode(self, message: Response) -> bytes:
        return frames.message_json(message.kind.FromString(message.encoded)).encode()


def _object_in(data: bytes | bytearray) -> frames.Json:
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise invalid("request", "must be a JSON object")
    return fields
