"""Finds the latest history among a store's files, and gives its segments or names their damage."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from hashlib import sha256
from itertools import pairwise

from paigow_api.v1.archive_pb2 import Seal
from paigow_runtime.archive import files
from paigow_runtime.objects import Missing, ObjectStore
from paigow_tools.audit.archive.contents import MAX_SEGMENT_BYTES, previous_hash_of
from paigow_tools.audit.archive.verdict import ArchiveVerdict
from paigow_tools.audit.findings import Unreadable
from paigow_tools.output.text import counted

SEALS_AT_ONCE = 32


def number_of(name: str) -> int:
    return int(name[:10])


class History:
    def __init__(self, store: ObjectStore, verdict: ArchiveVerdict) -> None:
        self.names: list[str] = []
        """Those of its segments, from the first."""
        self.seals: dict[str, Seal] = {}
        self.sizes: dict[str, int] = {}
        self._store = store
        self._verdict = verdict
        self._bad_seals: set[str] = set()
        self._strays: set[str] = set()
        self._by_number: dict[int, list[str]] = defaultdict(list)

    async def find(self) -> None:
        await self._read_seals()
        named = {seal.previous for seal in self.seals.values()}
        # The archivers' clocks may differ, so only the last seals of histories are compared.
        ends = [seal for name, seal in self.seals.items() if name not in named]
        if named - self.seals.keys() - {""}:
            await self._read_seals()  # A folder's listing can miss what is written meanwhile.
        self.sizes = await self._listed(files.SEGMENTS, "")
        if not ends:
            found = counted(len(self.sizes), "segment")
            raise Unreadable(
                f"it has {found} and no readable seal, so nothing says which of them count"
                if self.sizes
                else "it is no archive, or an empty one: it has nothing in seals/ or segments/"
            )
        for name in sorted(self.sizes.keys() | self.seals.keys()):
            self._by_number[number_of(name)].append(name)
        last = max(ends, key=lambda seal: (seal.at_ms, seal.number))
        self.names = [last.segment]
        while previous := await self._before(self.names[-1]):
            self.names.append(previous)
        self.names.reverse()
        self._note_the_rest()

    async def segments(self) -> AsyncIterator[tuple[str, bytes | None]]:
        """Yields each segment's name, and its bytes unless they are lost."""
        number = 0
        for name, following in pairwise([*self.names, ""]):
            if (first := number + 1) < (number := number_of(name)):
                span = f"{first:010}" + f" to {number - 1:010}" * (first < number - 1)
                self._verdict.damage(span, "is missing, and so is its seal")
                yield span, None
            yield name, await self._whole(name, following)

    async def _listed(self, folder: str, suffix: str) -> dict[str, int]:
        """Returns the size of each file that has a segment's name."""
        sizes = {}
        for path, size, *_ in await self._store.listing(folder):
            name = path.removeprefix(f"{folder}/").removesuffix(suffix)
            if path.endswith(suffix) and files.SEGMENT_NAME.fullmatch(name) and number_of(name):
                sizes[name] = size
            else:
                self._strays.add(path)
        return sizes

    async def _read_seals(self) -> None:
        listed = await self._listed(files.SEALS, ".json")
        unread = [each for each in listed.items() if each[0] not in self.seals]
        for start in range(0, len(unread), SEALS_AT_ONCE):
            some = unread[start : start + SEALS_AT_ONCE]
            await asyncio.gather(*(self._read_seal(*each) for each in some))

    async def _read_seal(self, name: str, size: int) -> None:
        try:
            fits = size <= files.MAX_SEAL_BYTES
            seal = files.decode_seal(await self._store.get(files.seal_path(name)) if fits else b"")
        except (files.Damaged, Missing):
            seal = Seal()
        if _is_seal_of(name, seal):
            self.seals[name] = seal
        else:
            self._bad_seals.add(name)

    async def _before(self, name: str) -> str:
        if seal := self.seals.get(name):
            return seal.previous
        if (number := number_of(name) - 1) not in self._by_number:
            number = max((n for n in self._by_number if n < number), default=0)
        rivals = self._by_number.get(number, [""])
        if len(rivals) > 1 and (wanted := await self._hash_before(name)):
            for rival in rivals:
                if await self._hash_of(rival) == wanted:
                    return rival
        return max(rivals, key=lambda rival: self.seals.get(rival, Seal()).at_ms)

    async def _hash_of(self, name: str) -> bytes:
        seal = self.seals.get(name)
        return seal.hash if seal else sha256(await self._read(name) or b"").digest()

    async def _hash_before(self, name: str) -> bytes:
        return previous_hash_of(await self._read(name) or b"")

    async def _read(self, name: str) -> bytes | None:
        if name not in self.sizes:
            return None
        if self.sizes[name] > MAX_SEGMENT_BYTES:
            return b""
        try:
            return await self._store.get(files.segment_path(name))
        except Missing:
            return None

    async def _whole(self, name: str, following: str) -> bytes | None:
        damage, seal = self._verdict.damage, self.seals.get(name)
        if (content := await self._read(name)) is None:
            damage(name, "is missing" + ", and so is its seal" * (seal is None))
            return None
        size, hash = self.sizes[name], sha256(content).digest()
        if seal and (seal.size, seal.hash) == (size, hash):
            return content
        # The next segment has this one's hash too, and so tells a bad seal from a bad segment.
        is_next = following and number_of(following) == number_of(name) + 1
        vouched = await self._hash_before(following) if is_next else b""
        if vouched == hash or not (seal or vouched):
            has_one = seal or name in self._bad_seals
            damage(name, "has a damaged seal" if has_one else "has lost its seal")
            self.seals.pop(name, None)
            return content
        if size > MAX_SEGMENT_BYTES:
            damage(name, f"is over {MAX_SEGMENT_BYTES >> 20} MB, which no archiver writes")
        elif seal and size < seal.size:
            damage(name, f"is cut short, to {size:,} bytes of {seal.size:,}")
        else:
            damage(name, "has been changed")
        return None

    def _note_the_rest(self) -> None:
        own, note = set(self.names), self._verdict.tally.note
        for name in sorted(self.seals.keys() - own):
            note("other_history", name)
        for name in sorted(self.sizes.keys() - self.seals.keys() - own):
            note("unsealed", name)
        for name in sorted(self._bad_seals - self.seals.keys() - own):
            self._verdict.damage(name, "has a damaged seal")
        for path in sorted(self._strays):
            note("strays", path)


def _is_seal_of(name: str, seal: Seal) -> bool:
    """Numbers must fall by one, so no seals can lead in a circle."""
    if (seal.segment, seal.number) != (name, number_of(name)):
        return False
    if seal.number == 1:
        return not seal.previous
    is_name = files.SEGMENT_NAME.fullmatch(seal.previous) is not None
    return is_name and number_of(seal.previous) == seal.number - 1
