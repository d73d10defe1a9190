"""The `paigow` command, run as a user would while the test's event loop goes on."""

import asyncio
import functools
import math
import os
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager

from tests.support.preloaded import Fork, Parent, read_at_import
from tests.support.waiting import eventually

# Most commands spend longer importing these than working.
SLOW_IMPORTS = (
    "paigow_tools.stack",
    "paigow_tools.staff.calls",
    "paigow_tools.audit.checks.verify",
    "paigow_tools.audit.live.download",
    "paigow_tools.audit.live.reconcile",
    "paigow_tools.audit.report.terminal",
)


async def paigow(*arguments):
    """The exit status, and all that it printed."""
    return await _runners[-1](list(map(str, arguments)))


async def _run_afresh(arguments):
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "paigow_tools",
        *arguments,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    return process.returncode, output.decode()


_runners = [_run_afresh]


@contextmanager
def preloaded_commands():
    """Within this, `paigow` forks each command, as `preloaded_services` does a service."""
    usual = dict(os.environ)

    @functools.cache
    def parent():
        return cleanup.enter_context(closing(Parent(SLOW_IMPORTS, usual)))

    async def run(arguments):
        env = dict(os.environ)
        if read_at_import(env) != read_at_import(usual):
            return await _run_afresh(arguments)
        await asyncio.to_thread(parent().ask, "ready")
        with tempfile.NamedTemporaryFile() as output:
            fork = Fork(parent(), arguments, env, output.name)
            await eventually(lambda: fork.poll() is not None, timeout=math.inf)
            return fork.returncode, output.read().decode()

    with ExitStack() as cleanup:
        _runners.append(run)
        cleanup.callback(_runners.pop)
        yield
