"""The `paigow` command, run as a user would while the test's event loop goes on."""

import asyncio
import sys


async def paigow(*arguments):
    """The exit status, and all that it printed."""
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "paigow_tools",
        *map(str, arguments),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    return process.returncode, output.decode()
