"""Installs one conda package, as a script that prints `total BYTES`, `done BYTES` or `failed WHY`.

It is a process of its own because rattler can crash as the interpreter exits.
"""

import asyncio
import os
import sys
import threading
from pathlib import Path

from rattler import Client, Gateway, InstallerReporter, VirtualPackage, install, solve

_printing = threading.Lock()


def _tell(line: str) -> None:
    with _printing:
        try:
            print(line, flush=True)
        except BrokenPipeError:
            # Whoever asked has died, and no longer holds the lock on the folder.
            os._exit(1)


class _Reporter(InstallerReporter):
    """Adds up the downloads, which rattler reports from several threads."""

    def __init__(self) -> None:
        self._bytes: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._bytes[download_idx] = progress
        _tell(f"done {sum(self._bytes.copy().values())}")


async def _install(
    channel: str, name: str, version: str, prefix: str, scratch: str, extent: str
) -> None:
    client = Client.default_client()
    records = await solve(
        [channel],
        [f"{name} =={version}"],
        gateway=Gateway(cache_dir=Path(scratch, "index"), client=client),
        virtual_packages=VirtualPackage.detect(),
    )
    if extent == "alone":
        records = [record for record in records if record.name.normalized == name]
    total = sum(record.size or 0 for record in records)
    _tell(f"total {total}")
    await install(
        records,
        prefix,
        cache_dir=Path(scratch, "packages"),
        client=client,
        execute_link_scripts=False,
        show_progress=False,
        reporter=_Reporter(),  # type: ignore[abstract]  # The other callbacks default to nothing.
    )
    _tell(f"done {total}")


if __name__ == "__main__":
    try:
        asyncio.run(_install(*sys.argv[1:]))
    except Exception as error:
        _tell(f"failed {' '.join(str(error).split())}")
        os._exit(1)
    os._exit(0)
