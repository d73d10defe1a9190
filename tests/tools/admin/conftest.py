import asyncio
import json

import pytest
from click.testing import CliRunner

from paigow_tools.cli import main


@pytest.fixture
def run():
    """The command line in this process, which saves loading Python for each command."""

    async def run(*arguments, status=0, env=None):
        words = [str(word) for word in arguments]
        result = await asyncio.to_thread(
            CliRunner().invoke, main, words, env=env, catch_exceptions=False
        )
        assert status in (None, result.exit_code), result.output
        return json.loads(result.stdout) if "--json" in words and result.stdout else result.output

    return run
