"""An operator's commands, given to the stack that a browser is on."""

import asyncio

from click.testing import CliRunner

from paigow_tools.cli import main


async def admin(stack, *arguments):
    words = ["admin", *arguments, "--data", str(stack.data)]
    result = await asyncio.to_thread(CliRunner().invoke, main, words)
    assert result.exit_code == 0, result.output
