"""The WebSocket's JSON frames. docs/playing.md describes them."""

import json
from typing import Any, NamedTuple, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message

from paigow_api.errors import Refusal, invalid

MAX_FRAME_BYTES = 16 << 10
MAX_ID = 2**53
MAX_TOKEN_LENGTH = 1024
MAX_QUOTED = 200
HEARTBEAT = "{}"

Json = dict[str, Any]
M = TypeVar("M", bound=Message)


class Unreadable(ValueError):
    """The frame has no id that an answer could name."""


class Call(NamedTuple):
    name: str
    token: str
    request: Json
    binary: bool = False
    """Whether a table's answer or updates are wanted as protobuf."""

    def message(self, kind: type[M]) -> M:
        return message_from(self.request, kind)

    def text(self, field: str, limit: int) -> str:
        """Reads a field of a call to the gateway itself. All of those are short codes."""
        return _code(field, self.request.get(field, ""), limit)


def read(text: str) -> tuple[int, Json]:
    try:
        frame = json.loads(text)
    except (ValueError, RecursionError):
        raise Unreadable("a frame must be JSON") from None
    if not isinstance(frame, dict) or type(number := frame.get("id")) is not int:
        raise Unreadable("a frame must be an object with a whole number as its id")
    if not 0 <= number < MAX_ID:
        raise Unreadable("a frame's id must be from 0 to 2^53 - 1")
    return number, frame


def call_in(frame: Json) -> Call:
    if not isinstance(request := frame.get("request", {}), dict):
        raise invalid("request", "must be an object")
    token = _code("token", frame.get("token", ""), MAX_TOKEN_LENGTH)
    name = _code("call", frame.get("call", ""), MAX_QUOTED)
    return Call(name, token, request, frame.get("binary") is True)


def _code(field: str, value: object, limit: int) -> str:
    if isinstance(value, str) and len(value) <= limit and value.isascii() and value.isprintable():
        return value
    raise invalid(field, f"must be ASCII text of up to {limit:,} characters")


def message_from(request: Json, kind: type[M]) -> M:
    try:
        # JSON can spell half of a surrogate pair, and protobuf faults on a name that has one.
        json.dumps(request, ensure_ascii=False).encode()
        return json_format.ParseDict(request, kind())
    except UnicodeEncodeError:
        raise invalid("request", "has text that is not Unicode") from None
    except RecursionError:
        raise invalid("request", "is nested too deeply") from None
    except json_format.ParseError as error:
        cause = str(error).splitlines()[0][:MAX_QUOTED]
        raise invalid("request", f"is wrong: {cause}") from None


def message_json(message: Message) -> str:
    """Returns proto3 JSON, with defaults present and 64-bit integers as numbers where they fit."""
    fields = json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, unquote_int64_if_possible=True
    )
    return compact(fields)


def compact(fields: Json) -> str:
    return json.dumps(fields, separators=(",", ":"))


def update(number: int, body: str) -> str:
    return f'{{"id":{number},"update":{body}}}'


def response(number: int, body: str) -> str:
    return f'{{"id":{number},"response":{body}}}'


def error(number: int, refusal: Refusal) -> str:
    fields = {"reason": refusal.reason, "message": refusal.message, "metadata": refusal.metadata}
    return compact({"id": number, "error": fields})
