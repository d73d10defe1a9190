"""Measures `paigow audit verify`. From the repository's root: python -m scripts.audit_benchmark"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.format.records import HEADERS
from tests.tools.audit.archive.made_archives import MadeArchive
from tests.tools.audit.made_logs import PLAYERS, Game, export_lines
from tests.tools.audit.made_proofs import Export, ManifestSigner, minted

SAMPLE_SECONDS = 0.1
MEGABYTE = 1e6
ROUNDS_PER_SEGMENT = 2500


def _played(
    tables: int, rounds: int, players: int, pause_ms: int, cuts: bool
) -> Iterable[list[Event]]:
    opened = (Game(number, cuts=cuts, showdown_wait_ms=pause_ms) for number in range(tables))
    return (game.sit(*PLAYERS[:players], chips=10**6).play(rounds).events for game in opened)


def make_export(
    path: Path, tables: int, rounds: int, players: int, pause_ms: int, cuts: bool, version: int = 1
) -> None:
    logs = _played(tables, rounds, players, pause_ms, cuts)
    if version == 1:
        _write(path, export_lines(logs))
    else:
        _write_with_proofs(path, logs)


def _write(path: Path, lines: Iterable[str]) -> None:
    with gzip.open(path, "at", compresslevel=4) as file:
        file.writelines(f"{line}\n" for line in lines)


def _write_with_proofs(path: Path, logs: Iterable[list[Event]]) -> None:
    """Writes one table at a time, and then puts the checkpoint and the balances before them."""
    whole = Export([], [minted(n, player, 10**12) for n, player in enumerate(PLAYERS, 1)])
    signer, tables = ManifestSigner(whole.manifest), path.with_suffix(".tables")
    _, entries, _ = whole.opening_parts()
    minted_lines, follows = list(signer.take(entries)), ""
    for events in logs:
        one = Export([events])
        one.tables[0][0].follows, follows = follows, events[0].table_id
        for leaf in one.leaves[follows]:
            leaf.index = len(whole.tree.leaves)
            whole.tree.leaves.append(leaf.leaf)
        whole.balances.update(one.balances)
        _write(tables, signer.take(*one.table_parts()))
    whole.checkpoint.note = whole.tree.note()
    checkpoint, _, balances = whole.opening_parts()
    _write(path, [HEADERS[2], *signer.take(checkpoint), *minted_lines, *signer.take(balances)])
    _write(tables, [signer.line()])
    with path.open("ab") as file, tables.open("rb") as rest:
        shutil.copyfileobj(rest, file)
    tables.unlink()


def _memory(process: psutil.Process) -> int:
    """Returns a process's memory. Where the system can tell, shared pages are split evenly."""
    info = process.memory_full_info()
    return int(getattr(info, "pss", info.rss))


def measure(path: Path, jobs: int) -> str:
    """Times a run by every process's CPU, start-up included, so a busy machine matters little."""
    began = time.monotonic()
    command = [sys.executable, "-m", "paigow_tools", "audit", "verify", str(path), "--json"]
    verifier = psutil.Popen([*command, "--jobs", str(jobs)], stdout=subprocess.PIPE)
    seconds: dict[int, float] = {}
    peak = 0
    while verifier.poll() is None:
        with suppress(psutil.Error):
            processes = [verifier, *verifier.children(recursive=True)]
            seconds |= {each.pid: sum(each.cpu_times()[:2]) for each in processes}
            peak = max(peak, sum(map(_memory, processes)))
        time.sleep(SAMPLE_SECONDS)
    wall, cpu = time.monotonic() - began, sum(seconds.values())
    verdict = json.loads(verifier.stdout.read())
    if not verdict["sound"]:
        sys.exit(f"the export is not sound: {verdict}")
    return (
        f"{verdict['events']:>9,} events, --jobs {jobs}: "
        f"{verdict['events'] / cpu:>6,.0f} events/s per core, {cpu:.1f} s CPU, {wall:.1f} s wall, "
        f"{peak / MEGABYTE:.0f} MB in all"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, nargs="+", default=[30, 150])
    parser.add_argument("--rounds", type=int, default=250, help="at each table")
    parser.add_argument("--players", type=int, default=6, choices=range(2, 8))
    parser.add_argument(
        "--no-waits", action="store_true", help="no Ready events, so more of the log is showdowns"
    )
    parser.add_argument("--cut", action="store_true", help="every player cuts every round")
    parser.add_argument("--format", type=int, default=1, choices=HEADERS)
    parser.add_argument("--archive", action="store_true", help="also an archive of the same logs")
    parser.add_argument("--jobs", type=int, nargs="+", default=sorted({1, os.cpu_count() or 1}))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for tables in arguments.tables:
            path = Path(folder, f"{tables}.jsonl.gz")
            pause_ms = 0 if arguments.no_waits else 5000
            rounds, players = arguments.rounds, arguments.players
            make_export(path, tables, rounds, players, pause_ms, arguments.cut, arguments.format)
            for jobs in arguments.jobs:
                print(measure(path, jobs), flush=True)
            if arguments.archive:
                made = MadeArchive(list(_played(tables, rounds, players, pause_ms, arguments.cut)))
                made.passes(1 + tables * rounds // ROUNDS_PER_SEGMENT)
                archive = made.write(Path(folder, f"{tables}.archive"))
                for jobs in arguments.jobs:
                    print(f"{measure(archive, jobs)}, as an archive", flush=True)


if __name__ == "__main__":
    main()
