"""Copies a protobuf message's fields into a JSON object."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from google.protobuf.message import Message


def fields(message: "Message", *names: str) -> dict[str, Any]:
    """Returns the named fields. Protobuf's own JSON would turn 64-bit numbers into strings."""
    return {name: getattr(message, name) for name in names}
