"""Reads blocks from the archive. Each is checked against a hash that leads back to Postgres."""

import heapq
import itertools
import logging
import os
from collections.abc import AsyncIterator, Callable, Iterable
from hashlib import sha256

from cachetools import TTLCache

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.archive_pb2 import ArchiveBlock, BlockRef
from paigow_runtime.archive import files
from paigow_runtime.limits import Capacity
from paigow_runtime.objects import Missing, ObjectStore, StoreError, store_url
from paigow_runtime.settings import SettingsError

log = logging.getLogger(__name__)

SILENCE_SECONDS = 3.0
# Calls that wait for a silent store must not take up the room that play needs.
READS_AT_ONCE = 100
# A reader pages through a block in many calls. Anything later should find a damaged store out.
CACHE_SECONDS = 5.0
CACHE_BYTES = 16 << 20


class Archive:
    """It fails with a `Refusal` and never an outage, so that no loop of play's waits for it."""

    def __init__(self, url: str | None = None) -> None:
        self._store = ObjectStore(url, silence_seconds=SILENCE_SECONDS) if url else None
        self._reading = Capacity(READS_AT_ONCE)
        self._cache: TTLCache[bytes, tuple[ArchiveBlock, int]] = TTLCache(
            CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda kept: min(kept[1], CACHE_BYTES)
        )

    async def highest_first(
        self, refs: Iterable[BlockRef], is_wanted: Callable[[BlockRef], bool]
    ) -> AsyncIterator[ArchiveBlock]:
        """Yields a shelf's blocks by falling last key. `is_wanted` is asked just before a read."""
        ties = itertools.count()
        waiting = sorted((-ref.last, next(ties), ref) for ref in refs)
        while waiting:
            if is_wanted(ref := heapq.heappop(waiting)[2]):
                block = await self._block(ref)
                for inner in block.refs:
                    heapq.heappush(waiting, (-inner.last, next(ties), inner))
                if not ref.level:
                    yield block

    async def between(self, refs: Iterable[BlockRef], first: int, last: int) -> list[ArchiveBlock]:
        """Returns, in order, the blocks that have any key from `first` to `last`."""
        found = self.highest_first(refs, lambda ref: ref.first <= last and first <= ref.last)
        return [block async for block in found][::-1]

    async def _block(self, ref: BlockRef) -> ArchiveBlock:
        if kept := self._cache.get(ref.hash):
            return kept[0]
        with self._reading:
            packed = await self._packed(ref)
        if sha256(packed).digest() != ref.hash:
            raise _fault(ref, Reason.INTERNAL, "has been changed")
        block = files.decode_block(packed)
        self._cache[ref.hash] = block, block.ByteSize()
        return block

    async def _packed(self, ref: BlockRef) -> bytes:
        if self._store is None:
            raise _fault(ref, Reason.INTERNAL, "is needed, and PAIGOW_ARCHIVE_URL is not set")
        try:
            return await self._store.get(files.segment_path(ref.segment), ref.offset, ref.length)
        except Missing as error:
            raise _fault(ref, Reason.INTERNAL, "is missing", error) from None
        except StoreError as error:
            raise _fault(ref, Reason.UNAVAILABLE, "cannot be read just now", error) from None


NO_ARCHIVE = Archive()


def url_in_environment() -> str | None:
    """Reads the setting for a tool, which has no service's other settings."""
    try:
        return store_url(url) if (url := os.environ.get("PAIGOW_ARCHIVE_URL")) else None
    except ValueError as error:
        raise SettingsError(f"PAIGOW_ARCHIVE_URL is wrong: {error}") from None


def _fault(ref: BlockRef, reason: Reason, how: str, cause: StoreError | None = None) -> Refusal:
    """The store's own words name it, so they go to the log and not to a player."""
    log.error(
        "cannot read the archive",
        extra={"segment": ref.segment, "cause": str(cause or f"it {how}")},
    )
    return Refusal(reason, f"segment {ref.segment} of the archive {how}")
