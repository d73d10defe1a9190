"""Times the command on whole, gzipped exports of six-player tables."""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from paigow_api.v1.events_pb2 import Event
from paigow_rules import Strength, bot_setting
from paigow_table.domain import commands
from tests.tools.audit.made_logs import Game, export_lines

ROUNDS_A_TABLE = 100
SAMPLE_SECONDS = 0.05
MEGABYTE = 1e6
# Beginners are the slowest to examine, since nearly every hand of theirs is dealt again.
FILES = (
    (Strength.HOUSE, 6, 10_000),
    (Strength.BEGINNER, 6, 10_000),
    (Strength.BEGINNER, 6, 50_000),
    (Strength.BEGINNER, 3000, 50_000),
)


def _played(number: int, strength: Strength, players: int) -> list[Event]:
    ids = [f"{(number * 6 + seat) % players:016}" for seat in range(6)]
    game = Game(number, cuts=True, showdown_wait_ms=5000).sit(*ids, chips=10**6)
    for _ in range(ROUNDS_A_TABLE):
        game.deal()
        for player in ids:
            game.submit(player, setting=bot_setting(game.cards(player), strength))
        for player in sorted(game.table.unready):
            game.do(commands.Ready(player, game.table.rounds_dealt))
    return game.events


def _measure(path: Path) -> list[str]:
    command = [sys.executable, "-m", "paigow_tools", "audit", "integrity", str(path), "--json"]
    audit, seconds, peak = psutil.Popen(command, stdout=subprocess.PIPE), 0.0, 0
    while audit.poll() is None:
        with suppress(psutil.Error):
            seconds, peak = sum(audit.cpu_times()[:2]), max(peak, audit.memory_info().rss)
        time.sleep(SAMPLE_SECONDS)
    report = json.loads(audit.stdout.read())
    rounds, players = report["rounds"], report["players"]
    return [f"{players:,}", f"{rounds:,}", f"{rounds / seconds:,.0f}", f"{peak / MEGABYTE:.0f} MB"]


def table() -> Iterator[list[str]]:
    yield ["they play", "players", "rounds", "rounds a second of CPU", "peak memory"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.jsonl.gz")
        for strength, players, rounds in FILES:
            logs = (_played(table, strength, players) for table in range(rounds // ROUNDS_A_TABLE))
            with gzip.open(path, "wt", compresslevel=1) as file:
                file.writelines(f"{line}\n" for line in export_lines(logs))
            yield [strength, *_measure(path)]
