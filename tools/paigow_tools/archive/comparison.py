"""Compares a database's catalogue of segments with what a store has."""

import contextlib
import random
from dataclasses import dataclass, field
from hashlib import sha256

from paigow_api.v1.archive_pb2 import Seal
from paigow_runtime.archive import files
from paigow_runtime.database import Database
from paigow_runtime.objects import Missing, ObjectStore
from paigow_table import ops as table_service

READ_BYTES = 256 << 20


@dataclass
class Comparison:
    segments: int = 0
    """How many the catalogue has, with their bytes and rounds."""
    bytes: int = 0
    rounds: int = 0
    read: int = 0
    """How many of them were read whole, and hashed."""
    missing: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unsealed: list[str] = field(default_factory=list)
    """These are whole, but lack the seal by which an auditor finds them."""
    newer: list[Seal] = field(default_factory=list)
    """These are sealed and not in the catalogue: a restore took them back, or they are not ours."""
    abandoned: list[str] = field(default_factory=list)
    """These have no seal and are not in the catalogue. An archiver stopped, or is at work."""


async def compare(
    database: Database, store: ObjectStore, read_bytes: float = READ_BYTES
) -> Comparison:
    """Takes the table service's schema, and raises `StoreError` if the store does not answer.

    It reads segments by lot, up to `read_bytes`. Besides, it reads those that have been written
    again, up to `READ_BYTES` if that is more, since in a copy of the store they all have been.
    """
    # An archiver writes a segment, then its row, then its seal, so they are read in reverse.
    seals = {each.path: each.size for each in await store.listing(files.SEALS)}
    catalogue = [each async for each in table_service.all_segments(database)]
    stored = {each.path: each for each in await store.listing(files.SEGMENTS)}
    found = Comparison(segments=len(catalogue))
    reread_bytes = max(read_bytes, READ_BYTES)
    for seal, tag in random.sample(catalogue, len(catalogue)):
        found.bytes += seal.size
        found.rounds += seal.rounds
        listed = stored.pop(files.segment_path(seal.segment), None)
        if listed is None:
            found.missing.append(seal.segment)
        elif listed.size != seal.size:
            found.changed.append(seal.segment)
        elif listed.tag != tag and reread_bytes > 0:
            reread_bytes -= seal.size
            await _read(store, seal, found)
        elif read_bytes > 0:
            read_bytes -= seal.size
            await _read(store, seal, found)
        if files.seal_path(seal.segment) not in seals and seal.number < len(catalogue):
            found.unsealed.append(seal.segment)
        seals.pop(files.seal_path(seal.segment), None)
    for path in sorted(path for path, size in seals.items() if size <= files.MAX_SEAL_BYTES):
        with contextlib.suppress(files.Damaged, Missing):
            other = files.decode_seal(await store.get(path))
            if path == files.seal_path(other.segment):
                found.newer.append(other)
    sealed = {files.segment_path(seal.segment) for seal in found.newer}
    unknown = (path.partition("/")[2] for path in stored if path not in sealed)
    found.abandoned = list(filter(files.SEGMENT_NAME.fullmatch, unknown))
    for names in (found.missing, found.changed, found.unsealed):
        names.sort()
    return found


async def _read(store: ObjectStore, seal: Seal, found: Comparison) -> None:
    try:
        content = await store.get(files.segment_path(seal.segment))
    except Missing:
        found.missing.append(seal.segment)
        return
    found.read += 1
    if sha256(content).digest() != seal.hash:
        found.changed.append(seal.segment)
