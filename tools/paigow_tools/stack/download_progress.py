"""Shows a download's progress on stderr: a bar on a terminal, a line per quarter elsewhere."""

from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from paigow_tools.stack.messages import say

MEGABYTE = 10**6


class DownloadProgress:
    def __init__(self, title: str, folder: Path) -> None:
        self._title = title
        self._folder = folder
        self._total = 1
        self._quarters = 0
        self._bar = Progress(
            BarColumn(),
            DownloadColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            redirect_stdout=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def begin(self, total: int) -> None:
        self._total = max(total, 1)
        say(f"Fetching {self._title} ({total / MEGABYTE:.0f} MB), once, into {self._folder}")
        self._task = self._bar.add_task(self._title, total=total)
        if self._bar.console.is_interactive:
            self._bar.start()

    def reach(self, done: int) -> None:
        done = min(done, self._total)
        self._bar.update(self._task, completed=done)
        quarters = 4 * done // self._total
        if quarters > self._quarters and not self._bar.console.is_interactive:
            self._quarters = quarters
            say(f"  {done / MEGABYTE:.0f} of {self._total / MEGABYTE:.0f} MB")
