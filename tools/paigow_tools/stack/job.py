"""Runs a `paigow` command beside a stack, behind play in the queue for the processor."""

import asyncio
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.server import Command, Process

NICENESS = 10
POLL_SECONDS = 0.25


class Job(Process):
    def __init__(self, name: str, folder: DataFolder, env: Mapping[str, str]) -> None:
        super().__init__(name, folder)
        self._env = env

    async def run(self, arguments: Sequence[str], database_url: str) -> None:
        """Runs the command to its end, or raises `StackError` with its last words."""
        # The URL has a password, which a command line would show to every user.
        env = {**self._env, "PAIGOW_DATABASE_URL": database_url, "TMPDIR": self.empty_tmp()}
        paigow = [sys.executable, "-P", "-m", "paigow_tools"]
        with self.log.open("a") as log:
            log.write(f"{datetime.now().astimezone():%F %T %z} paigow {' '.join(arguments)}\n")
        try:
            child = self._spawn(Command([*paigow, *arguments, f"--data={self.folder.path}"], env))
            # It may have ended already, or the stack may itself be nicer than this.
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, child.pid, NICENESS)
            while self.running:
                await asyncio.sleep(POLL_SECONDS)
        finally:
            await self.stop()
        if child.returncode != 0:
            raise self._failure(f"failed ({self.ending()})")
