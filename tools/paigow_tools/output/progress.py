"""Shows how far a long read or download has got."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def progress_bar(doing: str, path: Path | None = None) -> Iterator[Callable[[int], object]]:
    """Draws a bar if stderr is a terminal. It counts the bytes of `path`, or else events."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    total = path.stat().st_size if path and path.is_file() else None
    amount: tuple[progress.ProgressColumn, ...] = (
        (progress.TaskProgressColumn(), progress.TimeRemainingColumn())
        if total
        else (progress.TextColumn("{task.completed:,} events"),)
    )
    with progress.Progress(
        doing,
        progress.BarColumn(),
        *amount,
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda done: bar.update(task, completed=done)
