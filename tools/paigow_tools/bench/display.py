"""Shows a run's progress and its figures at a terminal."""

import contextlib
from collections.abc import Iterator

from rich import progress as bars
from rich.console import Console
from rich.table import Table

from paigow_tools.bench.meters import FOUR_SERVICES
from paigow_tools.bench.steps import Progress, Result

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
    _show_play(console, result)
    table = Table("process", "CPU µs a move", "memory MB", box=None, pad_edge=False)
    for column in table.columns[1:]:
        column.justify = "right"
    for name, cost in result["cpu_us_per_move"].items():
        table.add_row(name, f"{cost:,.0f}", str(result["resident_mb"].get(name, "")))
    console.print("", table, "", sep="\n")
    if stored := result.get("bytes_per_round"):
        sizes = ", ".join(f"{size:,} {_STORES[name]}" for name, size in stored.items() if size)
        console.print(f"Bytes a round: {sizes}")
    _show_books(console, result)


def show_pages(result: Result) -> None:
    console = Console(highlight=False, soft_wrap=True)
    console.print(
        f"{result['players']:,} pages, seated in {result['seated_after_seconds']:,.0f} s: "
        f"{result['rounds']:,} rounds, {result['rounds_per_second']:,.1f} a second"
    )
    _show_play(console, result)
    console.print(f"Hands timed out: {result['hands_timed_out']:,}")
    received = result["page_bytes_per_round"]
    packets = f", {received['packets']:,} with TCP/IP" if "packets" in received else ""
    console.print(f"Bytes to a page a round: {received['frames']:,} in frames{packets}")
    table = Table("process", "cores", "CPU ms a round", "memory MB", box=None, pad_edge=False)
    for column in table.columns[1:]:
        column.justify = "right"
    for name, cores in result["cores"].items():
        cost, memory = result["cpu_ms_per_round"][name], result["resident_mb"].get(name, "")
        table.add_row(name, f"{cores:.3f}", f"{cost:,.2f}", str(memory))
    console.print("", table, "", sep="\n")
    if memory := result["resident_mb"].get(FOUR_SERVICES):
        console.print(f"Memory of the four services: {memory:,} MB")
    console.print(f"The load generator's own delays: {_times(result['generator_delay_ms'])}")
    if restart := result.get("gateway_restart"):
        console.print(
            f"Gateway killed: serving after {restart['serving_after_seconds']:.1f} s, every page "
            f"at its table after {restart['all_back_after_seconds']:.1f} s, and with its news "
            f"after {restart['all_have_news_after_seconds']:.1f} s. Hands timed out: "
            f"{restart['hands_timed_out']:,}. Shares missed: {restart['shares_missed']:,}."
        )
    _show_books(console, result)


def _times(percentiles: dict[str, float]) -> str:
    return ", ".join(f"{name} {ms:,.1f} ms" for name, ms in percentiles.items())


def _show_play(console: Console, result: Result) -> None:
    if latency := result["submit_ms"]:
        console.print(f"From Submit until all have seen it: {_times(latency)}")
    console.print("Shares of the cut: {taken:,} taken, {missed:,} missed".format(**result["cuts"]))


def _show_books(console: Console, result: Result) -> None:
    if (books := result["reconcile"]) is None:
        console.print("The ledger was not checked: give an auditor's --token")
    elif books["sound"] and books["caught_up"]:
        console.print(
            f"Settled {result['settled_after_seconds']:.1f} s after the last move. "
            f"The ledger matches the log's {books['rounds']:,} rounds."
        )
