"""Reads and writes a backup: a zip of a manifest, the key files and each table's COPY rows."""

import zipfile
import zlib
from collections.abc import AsyncIterator, Iterator
from typing import IO, Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from paigow_tools.stack.messages import StackError, one_line

MANIFEST = "manifest.json"
VERSION = 1
CHUNK_BYTES = 1 << 20
MAX_SMALL_MEMBER_BYTES = 1 << 20
ZIP_MAGIC = b"PK\x03\x04"
# zipfile raises any of these for bytes that it did not write.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class BackupError(StackError):
    """A backup or a restore cannot be made. The message is one line that names the cause."""


class BadBackup(BackupError):
    """The backup itself is at fault, so no other machine or release could restore it either."""


class Rows(BaseModel):
    columns: list[str]
    count: int


class Schema(BaseModel):
    migrations: dict[str, list[int]]
    tables: dict[str, Rows]
    sequences: dict[str, int]


class _Heading(BaseModel):
    format: Literal["paigow-backup"]
    version: int


class Manifest(_Heading):
    taken_at: AwareDatetime
    schemas: dict[str, Schema]
    keys: list[str]


def rows_member(schema: str, table: str) -> str:
    return f"{schema}/{table}.tsv"


def key_member(ring: str) -> str:
    return f"keys/{ring}.json"


def create(file: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


class Backup:
    """Reads an open backup, after checking every byte of it."""

    def __init__(self, path: str, archive: zipfile.ZipFile) -> None:
        self.path = path
        self._archive = archive
        self.manifest = self._read_manifest()
        for name, schema in self.manifest.schemas.items():
            for table in schema.tables:
                for _ in self._chunks(rows_member(name, table)):
                    pass
        self.keys = {ring: self._small(key_member(ring)) for ring in self.manifest.keys}

    async def rows(self, schema: str, table: str) -> AsyncIterator[bytes]:
        for chunk in self._chunks(rows_member(schema, table)):
            yield chunk

    def damaged(self, how: str) -> BadBackup:
        return BadBackup(f"{self.path} is damaged: {how}")

    def _read_manifest(self) -> Manifest:
        if MANIFEST not in self._archive.namelist():
            raise BadBackup(f"{self.path} has no {MANIFEST}: it is unfinished, or not a backup")
        text = self._small(MANIFEST)
        try:
            if (version := _Heading.model_validate_json(text).version) != VERSION:
                raise BackupError(
                    f"{self.path} is in format {version}, and this release reads {VERSION}: "
                    "upgrade paigow"
                )
            return Manifest.model_validate_json(text)
        except ValidationError:
            raise BadBackup(f"{self.path} has a {MANIFEST} that is not a backup's") from None

    def _small(self, member: str) -> bytes:
        content = b""
        for chunk in self._chunks(member):
            if len(content := content + chunk) > MAX_SMALL_MEMBER_BYTES:
                raise self.damaged(f"{member!r} is too large")
        return content

    def _chunks(self, member: str) -> Iterator[bytes]:
        try:
            with self._archive.open(member) as stream:
                while chunk := stream.read(CHUNK_BYTES):
                    yield chunk
        except KeyError:
            raise self.damaged(f"{member!r} is missing") from None
        except _DAMAGE as error:
            raise self.damaged(f"{member!r} cannot be read ({one_line(error)})") from None


def read_backup(path: str, file: IO[bytes]) -> Backup:
    """Reads a file that is open at its start. `path` is what messages call it."""
    if not (start := file.read(len(ZIP_MAGIC))):
        raise BadBackup(f"{path} is empty")
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE:
        if ZIP_MAGIC.startswith(start):
            raise BadBackup(f"{path} is cut short, or its end is damaged") from None
        raise BadBackup(f"{path} is not a backup, as `paigow backup` writes them") from None
    return Backup(path, archive)
