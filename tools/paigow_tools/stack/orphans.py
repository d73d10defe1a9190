"""Ends the processes of a stack whose owner died.

Run as a script, this is the watchdog: it reads the stack's current processes from a pipe, and ends
them when the pipe closes, which even `kill -9` of the owner does. It imports nothing else of the
project, to stay small.
"""

import json
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

GRACE_SECONDS = 6
KILL_SECONDS = 5
# Linux derives a start time from the time of boot, which moves a little as the clock is adjusted.
START_TIME_SLACK_SECONDS = 2


class Record(NamedTuple):
    """This names a process. Its start time tells it from a later one with the same pid."""

    pid: int
    started: float
    stop_signal: int


def find(pid: int, started: float) -> psutil.Process | None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if abs(process.create_time() - started) < START_TIME_SLACK_SECONDS and is_alive(process):
            return process
    return None


def is_alive(process: psutil.Process) -> bool:
    try:
        # Where nothing reaps orphans, as in many containers, the dead stay zombies for ever.
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def family(process: psutil.Process) -> list[psutil.Process]:
    """Lists a process and its descendants, since Postgres's backends leave its process group."""
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return [process]


def end(records: Sequence[Record]) -> None:
    doomed: list[psutil.Process] = []
    for record in records:
        if process := find(record.pid, record.started):
            members = family(process)
            doomed += members
            for member in members:
                with suppress(psutil.Error):
                    member.resume()
            with suppress(psutil.Error):
                process.send_signal(record.stop_signal)
    for process in _survivors(doomed, GRACE_SECONDS):
        with suppress(psutil.Error):
            process.kill()
    _survivors(doomed, KILL_SECONDS)


def _survivors(processes: list[psutil.Process], seconds: float) -> list[psutil.Process]:
    deadline = time.monotonic() + seconds
    while (processes := list(filter(is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.02)
    return processes


def parse(text: str) -> list[Record]:
    try:
        return [Record(*fields) for fields in json.loads(text)]
    except (ValueError, TypeError):
        # Only a power cut leaves half a list, and no process survives one.
        return []


def _watch(folders_to_remove: list[str]) -> None:
    records: list[Record] = []
    for line in sys.stdin:
        records = parse(line)
    end(records)
    for folder in folders_to_remove:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _watch(sys.argv[1:])
