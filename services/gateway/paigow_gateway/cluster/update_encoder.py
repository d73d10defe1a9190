"""Encodes an update once, though a replica's stream hands it to each of its watchers in turn."""

from collections.abc import Callable
from typing import Generic, TypeVar

from paigow_api.v1.table_pb2 import WatchTableResponse

T = TypeVar("T")


class UpdateEncoder(Generic[T]):
    def __init__(self, encode: Callable[[WatchTableResponse], T]) -> None:
        self._encode = encode
        self._last: tuple[WatchTableResponse, T] | None = None

    def encoded(self, update: WatchTableResponse) -> T:
        if self._last is None or update is not self._last[0]:
            self._last = update, self._encode(update)
        return self._last[1]
