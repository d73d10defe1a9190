"""Events as they are stored: encoded, and each holding the hash of the one before."""

from collections.abc import Iterable
from typing import NamedTuple

from paigow_api.log import event_hash
from paigow_api.v1.events_pb2 import Event


class Head(NamedTuple):
    """A table's last event."""

    seq: int = 0
    hash: bytes = b""


class Logged(NamedTuple):
    event: Event
    encoded: bytes

    @classmethod
    def decode(cls, encoded: bytes) -> "Logged":
        return cls(Event.FromString(encoded), encoded)

    @classmethod
    def chain(cls, event: Event, previous: Head) -> "Logged":
        event.previous_hash = previous.hash
        return cls(event, event.SerializeToString())

    @property
    def head(self) -> Head:
        return Head(self.event.seq, event_hash(self.encoded))


def chained(events: Iterable[Event], head: Head) -> list[Logged]:
    entries = []
    for event in events:
        entries.append(logged := Logged.chain(event, head))
        head = logged.head
    return entries
