"""Which commands a table accepted lately. It is folded from the log, so it survives a crash.

A command that changed nothing has no event, and only a snapshot carries it to the next owner.
"""

import struct
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from paigow_api.v1.events_pb2 import Event, RequestStamp
from paigow_runtime.requests import REQUEST_MEMORY_MS, request_id_reused

REQUESTS_PER_PLAYER = 64

A = TypeVar("A")
B = TypeVar("B")


class Accepted(NamedTuple):
    fingerprint: bytes
    seq: int
    at_ms: int


Recent = dict[str, dict[str, Accepted]]
"""By player, then by the request id's hash in hex, oldest first."""
_Packed = dict[str, dict[str, bytes]]
"""As `Recent`. A crowd has half a million of these, and bytes cost the collector nothing."""
_NUMBERS = struct.Struct("qq")


class RequestMemory:
    def __init__(self, accepted: Recent | None = None, unlogged: Recent | None = None) -> None:
        self._accepted = _each(accepted or {}, _pack)
        self._unlogged = _each(unlogged or {}, _pack)

    @property
    def accepted(self) -> Recent:
        return _each(self._accepted, _unpack)

    @property
    def unlogged(self) -> Recent:
        return _each(self._unlogged, _unpack)

    def seq_of(self, stamp: RequestStamp) -> int | None:
        """If this is a retry, gives the command's first event, or the last before it, by number."""
        player, key = stamp.player_id, stamp.id_hash.hex()
        packed = self._accepted.get(player, {}).get(key) or self._unlogged.get(player, {}).get(key)
        if packed is None:
            return None
        if (earlier := _unpack(packed)).fingerprint != stamp.fingerprint:
            raise request_id_reused()
        return earlier.seq

    def note(self, event: Event) -> None:
        if event.HasField("request"):
            _add(self._accepted, event.request, event.seq, event.at_ms)
        elif event.HasField("buy_in_cancelled"):
            # That command was refused after all, so its retry should try again.
            player, seq = event.buy_in_cancelled.player_id, event.buy_in_cancelled.buy_in
            recent = self._accepted.get(player, {}).items()
            self._accepted[player] = {key: was for key, was in recent if _unpack(was).seq != seq}

    def note_unlogged(self, stamp: RequestStamp, last_seq: int, now_ms: int) -> None:
        _add(self._unlogged, stamp, last_seq, now_ms)

    def note_recent(self, events: Sequence[Event], now_ms: int) -> None:
        """Notes only the events that are young enough. They are in order of time."""
        first = bisect_left(events, now_ms - REQUEST_MEMORY_MS, key=lambda event: event.at_ms)
        for event in events[first:]:
            self.note(event)
        self.forget_old(now_ms)

    def forget_old(self, now_ms: int) -> None:
        oldest = now_ms - REQUEST_MEMORY_MS
        self._accepted = _since(self._accepted, oldest)
        self._unlogged = _since(self._unlogged, oldest)


def _pack(accepted: tuple[bytes, int, int]) -> bytes:
    fingerprint, seq, at_ms = accepted
    return _NUMBERS.pack(seq, at_ms) + fingerprint


def _unpack(packed: bytes) -> Accepted:
    return Accepted(packed[_NUMBERS.size :], *_NUMBERS.unpack_from(packed))


def _each(requests: dict[str, dict[str, A]], convert: Callable[[A], B]) -> dict[str, dict[str, B]]:
    return {
        player: {key: convert(was) for key, was in recent.items()}
        for player, recent in requests.items()
    }


def _add(requests: _Packed, stamp: RequestStamp, seq: int, at_ms: int) -> None:
    recent = requests.setdefault(stamp.player_id, {})
    recent[stamp.id_hash.hex()] = _pack((stamp.fingerprint, seq, at_ms))
    if len(recent) > REQUESTS_PER_PLAYER:
        del recent[next(iter(recent))]


def _since(requests: _Packed, oldest_ms: int) -> _Packed:
    read = _NUMBERS.unpack_from
    kept = {
        player: {key: was for key, was in recent.items() if read(was)[1] >= oldest_ms}
        for player, recent in requests.items()
    }
    return {player: recent for player, recent in kept.items() if recent}
