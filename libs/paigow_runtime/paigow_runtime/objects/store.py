"""Reads and writes objects, by obstore. It takes a bucket's credentials from the environment."""

import asyncio
import atexit
import contextlib
import re
import sys
import time
from collections.abc import AsyncIterator, Iterator
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from paigow_runtime.files import make_folder, sync
from paigow_runtime.objects.url import store_url

if TYPE_CHECKING:
    import obstore.store

MAX_CAUSE_CHARACTERS = 300
EXIT_SECONDS = 5


class StoreError(Exception):
    """A store is down, full or refusing. The message is one line that names the cause."""


class Missing(StoreError):
    """The store answers, and has no such object."""


class Listed(NamedTuple):
    path: str
    size: int
    tag: str
    """It changes when the object is written again."""
    written_at: datetime


class ObjectStore:
    def __init__(self, url: str, *, silence_seconds: float = 60) -> None:
        """A call fails once the store has been silent for about twice `silence_seconds`."""
        self.url = store_url(url)
        self._folder = Path(self.url) if self.url.startswith("/") else None
        self._silence = timedelta(seconds=silence_seconds)

    @property
    def is_unmade_folder(self) -> bool:
        return self._folder is not None and not self._folder.exists()

    def make_folder(self) -> None:
        """Makes the folder, if the store is one. Nothing else does, as it may be an absent disk."""
        if self._folder:
            with self._failing("make"):
                make_folder(self._folder, 0o700)

    async def get(self, path: str, start: int = 0, length: int | None = None) -> bytes:
        with self._failing("read", path):
            if length is None:
                return bytes(await (await self._store.get_async(path)).bytes_async())
            return bytes(await self._store.get_range_async(path, start=start, length=length))

    async def chunks(self, path: str) -> AsyncIterator[bytes]:
        with self._failing("read", path):
            async for chunk in (await self._store.get_async(path)).stream(1 << 20):
                yield bytes(chunk)

    async def describe(self, path: str) -> Listed:
        with self._failing("read", path):
            found = await self._store.head_async(path)
        return Listed(path, found["size"], found["e_tag"] or "", found["last_modified"])

    async def put(self, path: str, content: bytes | Path | IO[bytes]) -> None:
        """Returns once the object is whole and durable. A reader never sees a part of it."""
        with self._failing("write", path):
            # Sending a part of 5 MB counts as silence, so few share the line.
            await self._store.put_async(path, content, max_concurrency=2)
            if self._folder:
                # obstore renames a file into place, and leaves it in the page cache.
                written = [self._folder / each for each in (Path(path), *Path(path).parents)]
                await asyncio.to_thread(sync, *written)

    async def delete(self, path: str) -> None:
        with contextlib.suppress(Missing), self._failing("delete", path):
            await self._store.delete_async(path)

    async def listing(self, folder: str) -> list[Listed]:
        """Returns all that is under `folder`, in order of path."""
        with self._failing("list", folder):
            found = await self._store.list(folder).collect_async()
        return sorted(
            Listed(each["path"], each["size"], each["e_tag"] or "", each["last_modified"])
            for each in found
        )

    @cached_property
    def _store(self) -> "obstore.store.ObjectStore":
        # It is large, and most deployments have no store.
        from obstore.store import LocalStore, from_url

        if self._folder:
            if not self._folder.is_dir():
                raise StoreError(f"{self.url} is not a folder")
            return LocalStore(self._folder)
        return from_url(
            self.url,
            client_options={
                # This matters only if the operator's own endpoint starts with http://.
                "allow_http": True,
                "connect_timeout": self._silence,
                "read_timeout": self._silence,
                # The default of 30 s would cut off a large object on a slow line.
                "timeout": timedelta(hours=12),
            },
            retry_config={"max_retries": 3, "retry_timeout": self._silence},
        )

    @contextlib.contextmanager
    def _failing(self, verb: str, path: str = "") -> Iterator[None]:
        from obstore.exceptions import BaseError, NotFoundError

        where = f"{self.url}/{path}".rstrip("/")
        try:
            yield
        except (FileNotFoundError, NotFoundError) as error:
            if verb in ("read", "delete") and "NoSuchBucket" not in str(error):
                raise Missing(f"{where} is missing") from None
            raise StoreError(f"cannot {verb} {where}: {_cause(error)}") from None
        except (BaseError, OSError, ValueError) as error:
            raise StoreError(f"cannot {verb} {where}: {_cause(error)}") from None


@atexit.register
def _let_obstore_finish() -> None:
    """Waits for obstore's threads to leave Python, which aborts if it ends with one inside.

    Such a thread wakes the event loop with a result, and the loop may be done before it returns.
    """
    deadline = time.monotonic() + EXIT_SECONDS
    while time.monotonic() < deadline and any(
        frame.f_code.co_name in ("call_soon_threadsafe", "_write_to_self")
        for frame in sys._current_frames().values()
    ):
        time.sleep(0.001)


def _cause(error: Exception) -> str:
    """Picks the server's own words, or the system's, out of obstore's pages of detail."""
    text = str(error)
    said = re.search(r"<Message>(.*?)</Message>|message: \"(.*?)\"|(TimedOut)", text, re.DOTALL)
    cause = said[said.lastindex or 0] if said else text.partition("\n")[0]
    return " ".join(cause.replace("TimedOut", "no answer in time").split())[:MAX_CAUSE_CHARACTERS]
