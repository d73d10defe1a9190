"""Runs `paigow` in a process of its own, which an archiver stops at a chosen step.

Each is forked from one that has done the imports, since those are most of a short run.
"""

import asyncio
import multiprocessing
import os
import pkgutil
import signal
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from tests.support.waiting import eventually

_PUT, _GET = "paigow_runtime.objects:ObjectStore.put", "paigow_runtime.objects:ObjectStore.get"
# Each step is a method, the start of its path if it takes one, and whether it has returned.
STEPS = {
    "before it reads the log": ("paigow_table.ops:EventMover.shelve", "", False),
    "before it checks the tree": ("paigow_table.tree.store:TreeStore.find", "", False),
    "before the upload": (_PUT, "segments/", False),
    "after the upload": (_PUT, "segments/", True),
    "after the read-back": (_GET, "segments/", True),
    "inside its transaction": ("paigow_settlement.ops:LedgerMover.remove", "", True),
    "between commit and seal": (_PUT, "seals/", False),
    "after the seal": (_PUT, "seals/", True),
}
IMPORTED = [
    "obstore.store",
    "paigow_tools.cli.admin",
    "paigow_tools.cli.audit",
    "paigow_tools.archive.archiver",
    "paigow_tools.backup.site",
    "paigow_tools.audit.checks.verify",
    "paigow_tools.audit.live.download",
    "paigow_tools.audit.live.reconcile",
    "paigow_tools.audit.report.terminal",
]


class Fork:
    def __init__(self, process, output):
        self._process, self._output = process, output

    @property
    def has_ended(self):
        return self._process.exitcode is not None

    async def stops(self):
        """Waits until it stands at its step, or has ended without coming there."""

        def is_stopped():
            try:
                return psutil.Process(self._process.pid).status() == psutil.STATUS_STOPPED
            except psutil.NoSuchProcess:
                return False

        await eventually(lambda: self.has_ended or is_stopped(), timeout=240)
        return not self.has_ended

    def thaw(self):
        os.kill(self._process.pid, signal.SIGCONT)

    async def kill(self):
        if not self.has_ended:
            self._process.kill()
        await self.outcome()

    async def outcome(self):
        """The exit status, and all that it printed."""
        await eventually(lambda: self.has_ended, timeout=240)
        return self._process.exitcode, self._output.read_text()


@asynccontextmanager
async def forked(*arguments, env=None, step=None):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(IMPORTED)
    with tempfile.NamedTemporaryFile() as output:
        details = list(map(str, arguments)), {**os.environ, **(env or {})}, step, output.name
        process = context.Process(target=_run, args=details)
        starting = asyncio.create_task(asyncio.to_thread(process.start))
        fork = Fork(process, Path(output.name))
        try:
            # A thread cannot be cancelled, and the process that it starts must not be left behind.
            await asyncio.shield(starting)
            yield fork
        finally:
            await starting
            await fork.kill()


async def outcome_of(*arguments, env=None):
    async with forked(*arguments, env=env) as fork:
        return await fork.outcome()


def _run(arguments, env, step, output):
    from paigow_tools.cli import main

    os.environ.clear()
    os.environ.update(env)
    # Beside bots that play flat out, an archiver that gives way would hardly run.
    os.nice = lambda _: 0
    with Path(output).open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    if step:
        _stop_once_at(*STEPS[step])
    main(arguments)


def _stop_once_at(method, folder, is_after):
    path, _, name = method.rpartition(".")
    owner = pkgutil.resolve_name(path)
    original = getattr(owner, name)

    async def stopping(self, *arguments):
        # A read of one block, which takes more arguments, is not the read-back.
        if folder and not (arguments[0].startswith(folder) and len(arguments) <= 2):
            return await original(self, *arguments)
        setattr(owner, name, original)
        result = await original(self, *arguments) if is_after else None
        os.kill(os.getpid(), signal.SIGSTOP)
        return result if is_after else await original(self, *arguments)

    setattr(owner, name, stopping)
