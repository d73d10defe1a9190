"""Writes files that replace the earlier ones in their folder together, or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from paigow_runtime.drafts import open_draft
from paigow_runtime.files import sync


@contextmanager
def output_files(folder: Path, paths: Iterable[Path]) -> Iterator[dict[Path, IO[bytes]]]:
    """Opens files of which none gets its name until all are whole and on disk."""
    with _made_if_missing(folder), ExitStack() as stack:
        drafts = {path: stack.enter_context(open_draft(path)) for path in paths}
        yield {path: draft.file for path, draft in drafts.items()}
        for draft in drafts.values():
            draft.file.flush()
            os.fsync(draft.file.fileno())
        _replace_all(folder, {path: draft.named() for path, draft in drafts.items()})
    sync(folder)


@contextmanager
def _made_if_missing(folder: Path) -> Iterator[None]:
    """Makes what is missing of a folder, and takes that away again after a failure."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
        raise


def _replace_all(folder: Path, drafts: dict[Path, Path]) -> None:
    """Moves every earlier file aside first, so that not even a kill leaves old beside new."""
    aside = Path(tempfile.mkdtemp(prefix="earlier-", dir=folder))
    moves = [(path, aside / path.name) for path in drafts if os.path.lexists(path)]
    moves += [(draft, path) for path, draft in drafts.items()]
    try:
        for source, target in moves:
            source.rename(target)
    except BaseException:
        for source, target in reversed(moves):
            if not os.path.lexists(source):
                target.rename(source)
        aside.rmdir()
        raise
    shutil.rmtree(aside)
