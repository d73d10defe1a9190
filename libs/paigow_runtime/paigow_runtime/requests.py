"""Tells a retry from a new command, and checks the random values that a command brings."""

from hashlib import sha256

from google.protobuf.message import Message

from paigow_api.entropy import ENTROPY_BYTES
from paigow_api.errors import Reason, Refusal, invalid

MAX_REQUEST_ID_LENGTH = 128
REQUEST_MEMORY_MS = 10 * 60 * 1000


def request_id_hash(request_id: str) -> bytes:
    """Returns what is stored in place of the id, which is a client's text."""
    if len(request_id) > MAX_REQUEST_ID_LENGTH:
        raise invalid("request_id", f"is longer than {MAX_REQUEST_ID_LENGTH} characters")
    return sha256(request_id.encode()).digest()[:12]


def fingerprint(request: Message) -> bytes:
    name = request.DESCRIPTOR.name.encode()
    return sha256(name + b"\0" + request.SerializeToString(deterministic=True)).digest()[:6]


def request_id_reused() -> Refusal:
    return Refusal(Reason.REQUEST_ID_REUSED, "this request id was used for a different command")


def checked_entropy(field: str, value: bytes) -> bytes:
    if len(value) not in (0, ENTROPY_BYTES):
        raise invalid(field, f"must be {ENTROPY_BYTES} bytes, or empty")
    return value
