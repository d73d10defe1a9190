"""Trims and reads logs. Children append to them directly, so no parent can block a child."""

import json
import os
from pathlib import Path

MAX_LOG_BYTES = 10 * 2**20
MAX_TAIL_BYTES = 64 * 2**10


def trim(log: Path) -> None:
    """Moves a full log's newest content to NAME.log.1, and empties it under its writer."""
    if size(log) <= MAX_LOG_BYTES:
        return
    with log.open("r+b") as file:
        file.seek(-MAX_LOG_BYTES, os.SEEK_END)
        newest = file.read()
        file.truncate(0)
    log.with_name(log.name + ".1").write_bytes(newest)


def size(log: Path) -> int:
    try:
        return log.stat().st_size
    except FileNotFoundError:
        return 0


def tail(log: Path, lines: int, *, since: int = 0) -> list[str]:
    """Returns the last lines that are not blank, among those after byte `since`."""
    end = size(log)
    if end == 0:
        return []
    with log.open("rb") as file:
        file.seek(max(since if since <= end else 0, end - MAX_TAIL_BYTES))
        text = file.read().decode(errors="replace")
    return [line for line in text.splitlines() if line.strip()][-lines:]


def gist(line: str) -> str:
    """Shortens a service's JSON line to its message and its traceback's end. Others stay whole."""
    try:
        entry = json.loads(line)
        return ": ".join([entry["message"], *entry.get("exception", "").splitlines()[-1:]])
    except (ValueError, KeyError, TypeError, AttributeError):
        return line
