"""Keeps the note in a data folder by which other commands find the stack that runs there."""

import json
from dataclasses import dataclass
from pathlib import Path

import psutil

from paigow_tools.stack import orphans
from paigow_tools.stack.locations import default_data_dir, write_private

NOTE = "running.json"
KEYS = "keys"


@dataclass(frozen=True)
class RunningStack:
    address: str
    url: str
    keys_dir: Path
    pid: int


def running_stack(data: Path | None = None) -> RunningStack | None:
    """Returns the stack that runs on `data`, or on the default folder, if there is one."""
    folder = (data or default_data_dir()).expanduser().resolve()
    try:
        note = json.loads((folder / NOTE).read_text(encoding="utf-8"))
        if orphans.find(note["pid"], note["started"]) is None:
            return None
        return RunningStack(note["address"], note["url"], folder / KEYS, note["pid"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def announce(
    folder: Path, address: str, url: str, kafka_bootstrap: str | None, kafka_topic: str
) -> None:
    owner = psutil.Process()
    note = {"address": address, "url": url, "pid": owner.pid, "started": owner.create_time()}
    if kafka_bootstrap:
        note |= {"kafka_bootstrap": kafka_bootstrap, "kafka_topic": kafka_topic}
    write_private(folder / NOTE, json.dumps(note))


def withdraw(folder: Path) -> None:
    (folder / NOTE).unlink(missing_ok=True)
