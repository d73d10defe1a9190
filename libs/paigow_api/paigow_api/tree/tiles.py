"""C2SP's tlog-tiles: the tiles' paths and contents, and the proofs that can be made from them."""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import NamedTuple

from paigow_api.tree import merkle
from paigow_api.tree.merkle import HASH_BYTES, Frontier

HEIGHT = 8
WIDTH = 1 << HEIGHT
ENTRIES = -1
"""The level of the tiles that hold the leaves themselves."""
HASHES_REMEMBERED = 50_000

_PATH = re.compile(r"tile/(entries|[0-7])/((?:x[0-9]{3}/){0,5}[0-9]{3})(?:\.p/([1-9][0-9]{0,2}))?")


class Tile(NamedTuple):
    level: int
    number: int
    width: int = WIDTH

    @classmethod
    def in_tree(cls, size: int, level: int, number: int) -> "Tile":
        """Returns the tile with as much as a tree of this size has of it."""
        return cls(level, number, min(WIDTH, (size >> HEIGHT * max(level, 0)) - number * WIDTH))

    @classmethod
    def at(cls, path: str) -> "Tile | None":
        """Returns None for anything but a tile's one path."""
        if (match := _PATH.fullmatch(path)) is None:
            return None
        level = ENTRIES if match[1] == "entries" else int(match[1])
        tile = cls(level, int(re.sub("[x/]", "", match[2])), int(match[3] or WIDTH))
        return tile if tile.path == path else None

    @property
    def path(self) -> str:
        *high, low = (group.zfill(3) for group in f"{self.number:,}".split(","))
        level = "entries" if self.level == ENTRIES else self.level
        partial = f".p/{self.width}" if self.width < WIDTH else ""
        return f"tile/{level}/{''.join(f'x{group}/' for group in high)}{low}{partial}"

    def is_in_tree(self, size: int) -> bool:
        return self.width <= Tile.in_tree(size, self.level, self.number).width


def bundle(leaves: Iterable[bytes]) -> bytes:
    return b"".join(len(leaf).to_bytes(2) + leaf for leaf in leaves)


def unbundle(data: bytes) -> list[bytes]:
    leaves, at = [], 0
    while at < len(data):
        start, at = at + 2, at + 2 + int.from_bytes(data[at : at + 2])
        if at > len(data):
            raise ValueError("the bundle of leaves is cut short")
        leaves.append(data[start:at])
    return leaves


class TileReader:
    """Makes hashes and proofs in the tree of one size. It takes the tiles on trust."""

    def __init__(self, size: int, fetch: Callable[[Tile], Awaitable[bytes]]) -> None:
        self.size = size
        self._fetch = fetch
        self._tiles: dict[int, tuple[int, bytes]] = {}
        """The number and content of the last tile read at each level."""
        self._known: dict[range, bytes] = {}

    async def inclusion_proof(self, index: int) -> list[bytes]:
        return await self._hashes(merkle.inclusion_spans(index, self.size))

    async def consistency_proof(self, old_size: int) -> list[bytes]:
        return await self._hashes(merkle.consistency_spans(old_size, self.size))

    async def frontier(self, size: int) -> Frontier:
        """Returns that of this tree's first `size` leaves."""
        return Frontier(size, await self._hashes(merkle.frontier_spans(size)))

    async def _hashes(self, spans: Sequence[range]) -> list[bytes]:
        if len(self._known) > HASHES_REMEMBERED:
            self._known.clear()
        return [await self._hash(span) for span in spans]

    async def _hash(self, span: range) -> bytes:
        level, extra = divmod((len(span) - 1).bit_length(), HEIGHT)
        if not extra and len(span).bit_count() == 1:
            return await self._stored(level, span.start // len(span))
        if (known := self._known.get(span)) is None:
            left, right = merkle.halves(span)
            known = merkle.node_hash(await self._hash(left), await self._hash(right))
            self._known[span] = known
        return known

    async def _stored(self, level: int, index: int) -> bytes:
        number, place = divmod(index, WIDTH)
        held, data = self._tiles.get(level, (None, b""))
        if held != number:
            data = await self._fetch(Tile.in_tree(self.size, level, number))
            self._tiles[level] = number, data
        return data[place * HASH_BYTES : (place + 1) * HASH_BYTES]
