"""Which commands a table accepted lately. It is folded from the log, so it survives a crash."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from paigow_api.v1.events_pb2 import Event, RequestStamp
from paigow_runtime.requests import REQUEST_MEMORY_MS, request_id_reused

REQUESTS_PER_PLAYER = 64


class Accepted(NamedTuple):
    fingerprint: bytes
    seq: int
    at_ms: int


class RequestMemory:
    def __init__(self, accepted: dict[str, dict[str, Accepted]] | None = None) -> None:
        self.accepted = accepted or {}
        """By player, then by the request id's hash in hex, oldest first."""

    def seq_of(self, stamp: RequestStamp) -> int | None:
        """Gives the number of the command's first event, if this is a retry."""
        earlier = self.accepted.get(stamp.player_id, {}).get(stamp.id_hash.hex())
        if earlier is None:
            return None
        if earlier.fingerprint != stamp.fingerprint:
            raise request_id_reused()
        return earlier.seq

    def note(self, event: Event) -> None:
        if event.HasField("request"):
            stamp = event.request
            recent = self.accepted.setdefault(stamp.player_id, {})
            recent[stamp.id_hash.hex()] = Accepted(stamp.fingerprint, event.seq, event.at_ms)
            if len(recent) > REQUESTS_PER_PLAYER:
                del recent[next(iter(recent))]
        elif event.HasField("buy_in_cancelled"):
            # That command was refused after all, so its retry should try again.
            player, seq = event.buy_in_cancelled.player_id, event.buy_in_cancelled.buy_in
            recent = self.accepted.get(player, {})
            self.accepted[player] = {key: was for key, was in recent.items() if was.seq != seq}

    def note_recent(self, events: Sequence[Event], now_ms: int) -> None:
        """Notes only the events that are young enough. They are in order of time."""
        first = bisect_left(events, now_ms - REQUEST_MEMORY_MS, key=lambda event: event.at_ms)
        for event in events[first:]:
            self.note(event)
        self.forget_old(now_ms)

    def forget_old(self, now_ms: int) -> None:
        oldest = now_ms - REQUEST_MEMORY_MS
        kept = {
            player: {key: was for key, was in recent.items() if was.at_ms >= oldest}
            for player, recent in self.accepted.items()
        }
        self.accepted = {player: recent for player, recent in kept.items() if recent}
