"""Shows a run's progress and its figures at a terminal."""

import contextlib
from collections.abc import Iterator

from rich import progress as bars
from rich.console import Console
from rich.table import Table

from paigow_tools.bench.run import Progress, Result

_STORES = {
    "events": "of events",
    "log": "in the log",
    "ledger": "in the ledger",
    "kafka": "in Kafka",
}


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """Draws a bar on stderr, if that is a terminal."""
    console = Console(stderr=True)
    columns = bars.TextColumn("{task.description}"), bars.BarColumn()
    with bars.Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=2,
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda what, done: bar.update(task, description=what, completed=done)


def show(result: Result) -> None:
    console = Console(highlight=False, soft_wrap=True)
    console.print(f"{result['moves']:,} moves, {result['moves_per_second']:,.0f} a second")
    if latency := result["submit_ms"]:
        times = ", ".join(f"{name} {ms:,.1f} ms" for name, ms in latency.items())
        console.print(f"From Submit until all have seen it: {times}")
    console.print("Shares of the cut: {taken:,} taken, {missed:,} missed".format(**result["cuts"]))
    table = Table("process", "CPU µs a move", "memory MB", box=None, pad_edge=False)
    for column in table.columns[1:]:
        column.justify = "right"
    for name, cost in result["cpu_us_per_move"].items():
        table.add_row(name, f"{cost:,.0f}", str(result["resident_mb"].get(name, "")))
    console.print("", table, "", sep="\n")
    if stored := result.get("bytes_per_round"):
        sizes = ", ".join(f"{size:,} {_STORES[name]}" for name, size in stored.items() if size)
        console.print(f"Bytes a round: {sizes}")
    if (books := result["reconcile"]) is None:
        console.print("The ledger was not checked: give an auditor's --token")
    elif books["sound"] and books["caught_up"]:
        console.print(
            f"Settled {result['settled_after_seconds']:.1f} s after the last move. "
            f"The ledger matches the log's {books['rounds']:,} rounds."
        )
