"""Gives an operator's commands, for the tests of backups and upgrades."""

import asyncio
import json

from click.testing import CliRunner

from paigow_tools.cli import main
from tests.support.command_line import paigow
from tests.support.playing import query
from tests.support.waiting import eventually

WITH_DATA = ("lobby", "table", "settlement")


async def run(*arguments):
    """Runs a command in this process, which spares it the imports. A traceback fails the test."""
    arguments = list(map(str, arguments))
    return await asyncio.to_thread(CliRunner().invoke, main, arguments, catch_exceptions=False)


async def done(*arguments):
    result = await run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


async def refusal(*arguments):
    result = await run(*arguments)
    assert result.exit_code == 1, result.output
    return result.stderr


def at(stack):
    return "--database-url", stack.admin_database_url, "--keys", stack.keys_dir


async def stop(stack, services=WITH_DATA):
    async def disconnected():
        statement = """
            SELECT FROM pg_stat_activity
            WHERE datname = current_database() AND application_name = ANY($1)
        """
        names = [f"paigow_{name}" for name in services]
        return not await query(stack.admin_database_url, statement, names)

    await asyncio.gather(*map(stack.stop, services))
    await eventually(disconnected)


async def start(stack, services=WITH_DATA):
    await asyncio.gather(*map(stack.start, services))


async def posted_everything(stack):
    async def caught_up():
        statement = """
            SELECT FROM paigow_table.heads h LEFT JOIN paigow_settlement.cursors c USING (table_id)
            WHERE coalesce(c.seq, 0) < h.seq
        """
        return not await query(stack.admin_database_url, statement)

    await eventually(caught_up, timeout=90)


async def reconciled(stack):
    await posted_everything(stack)
    status, output = await paigow("audit", "reconcile", "--data", stack.data, "--json")
    assert status == 0, output
    return json.loads(output)


async def exported(stack, path):
    status, output = await paigow("audit", "export", "--data", stack.data, "-o", path)
    assert status == 0, output
    return path
