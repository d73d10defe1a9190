"""Measures `paigow audit tables`. From the repository's root: python -m scripts.tables_benchmark"""

import argparse
import gzip
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from paigow_api.v1.events_pb2 import Event
from paigow_runtime.files import atomic_file
from tests.tools.audit.made_logs import PLAYERS, Game, export_lines, table_id

ROUNDS_AT_A_TABLE = 250
# Playing a round costs more than converting it, so further tables repeat these under new ids.
TABLES_PLAYED = 40
MEGABYTE = 1e6


def _logs(tables: int, players: int) -> Iterator[list[Event]]:
    played = [
        Game(number).sit(*PLAYERS[:players], chips=10**6).play(ROUNDS_AT_A_TABLE).events
        for number in range(min(tables, TABLES_PLAYED))
    ]
    for number in range(tables):
        events, new_id = played[number % len(played)], table_id(number)
        for event in events:
            event.table_id = new_id
        yield events


def make_export(path: Path, rounds: int, players: int) -> None:
    lines = export_lines(_logs(rounds // ROUNDS_AT_A_TABLE, players))
    with atomic_file(path) as file, gzip.open(file, "wt", compresslevel=1) as text:
        text.writelines(f"{line}\n" for line in lines)


def measure(export: Path, file_format: str) -> str:
    """Gives a run's CPU time, start-up included, and the peak memory that the kernel saw."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "paigow_tools", "audit", "tables", str(export), "--json"]
        command += ["-o", folder, "--format", file_format]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout
            said = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("the conversion failed")
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
    rows = {name: table["rows"] for name, table in json.loads(said)["tables"].items()}
    cpu = usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return (
        f"{rows['rounds']:>9,} rounds to {file_format}: {sum(rows.values()):,} rows, "
        f"{size / MEGABYTE:,.1f} MB written, {cpu:.1f} s CPU, {peak / MEGABYTE:.0f} MB at the peak"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--players", type=int, default=4, choices=range(2, 7))
    parser.add_argument("--formats", nargs="+", default=["parquet"], choices=["parquet", "csv"])
    parser.add_argument("--exports", type=Path, help="a folder that keeps them for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for rounds in arguments.rounds:
            export = Path(arguments.exports or scratch, f"{rounds}x{arguments.players}.jsonl.gz")
            if not export.exists():
                # Linux counts a parent's memory in its child's peak, so this process stays small.
                with multiprocessing.Pool(1) as pool:
                    pool.apply(make_export, (export, rounds, arguments.players))
            for file_format in arguments.formats:
                print(measure(export, file_format), flush=True)


if __name__ == "__main__":
    main()
