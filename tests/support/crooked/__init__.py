"""A stack whose table service cheats, with every key in hand. It is honest until it is told.

    async with crooked_stack(start_stack, tmp_path) as (stack, crook):
        crook.play(table_id, "second_lock")
        ...
        assert share not in crook.revealed(table_id)

`site/tricks.py` and `site/cover_ups.py` list the tricks. Their victim is the first cutter, who
has the lowest seat.
"""

import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from tests.support.playing import NO_SIGN_IN_LIMITS


class Crook:
    def __init__(self, folder):
        self._folder = folder

    def play(self, table_id, trick):
        """Plays this trick at that table from its next command on. An empty one ends it."""
        (self._folder / table_id).write_text(trick)

    def revealed(self, table_id):
        """Every value that a client has sent to that table, with a Submit or a Cut."""
        path = self._folder / f"{table_id}.revealed"
        return [bytes.fromhex(line) for line in path.read_text().split()] if path.exists() else []


@asynccontextmanager
async def crooked_stack(start_stack, folder, env=None):
    crooked = {
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent / "site"), *sys.path]),
        "CROOKED_FOLDER": str(folder),
    }
    async with start_stack(env={**NO_SIGN_IN_LIMITS, **crooked, **(env or {})}) as stack:
        yield stack, Crook(folder)
