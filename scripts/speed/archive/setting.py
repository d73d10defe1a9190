"""A local stack whose archive is a bucket, and the commands that are run against it."""

import asyncio
import contextlib
import json
import os
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import psutil

from paigow_runtime.database import connected
from paigow_tools.bench.target import Target, local_target
from paigow_tools.stack import Stack
from tests.support.s3 import running_s3

_SIZES = """
    SELECT schemaname || '.' || relname, pg_total_relation_size(relid) FROM pg_stat_user_tables
"""
_ROUNDS = (
    "SELECT coalesce(sum(amount), 0)::bigint FROM paigow_settlement.totals WHERE name = 'rounds'"
)


@contextlib.asynccontextmanager
async def archiving_stack() -> AsyncIterator[tuple[Target, Stack]]:
    async with running_s3() as s3:
        # It stands for another machine, so it must not take the cores from play.
        give_way(s3.pid)
        os.environ.update(s3.env, PAIGOW_ARCHIVE_URL=s3.new_bucket())
        async with local_target() as target:
            assert target.stack is not None
            yield target, target.stack


def give_way(pid: int) -> None:
    """Gives the lowest priority to a process that has a session of its own, on Linux."""
    for thread in psutil.Process(pid).threads():
        os.sched_setscheduler(thread.id, os.SCHED_IDLE, os.sched_param(0))
    with contextlib.suppress(OSError):
        Path(f"/proc/{pid}/autogroup").write_text("19")


async def start(*arguments: object) -> asyncio.subprocess.Process:
    command = "-m", "paigow_tools", *map(str, arguments), "--json"
    return await asyncio.create_subprocess_exec(
        sys.executable, *command, stdout=asyncio.subprocess.PIPE, start_new_session=True
    )


async def answer_of(process: asyncio.subprocess.Process) -> Any:
    output, _ = await process.communicate()
    if process.returncode:
        raise SystemExit(f"A command failed: {output.decode()}")
    return json.loads(output)


async def start_archiver(stack: Stack, seconds: int) -> asyncio.subprocess.Process:
    return await start("admin", "archive", "--older-than", f"{seconds}s", "--data", stack.data)


async def ask(stack: Stack, query: str) -> Any:
    async with connected(stack.admin_database_url) as connection:
        return await connection.fetchval(query)


async def rounds_played(stack: Stack) -> int:
    return int(await ask(stack, _ROUNDS))


async def archived_bytes_a_round(stack: Stack) -> int:
    return int(await ask(stack, "SELECT sum(size) / sum(rounds) FROM paigow_table.segments"))


async def sizes(stack: Stack) -> dict[str, int]:
    """Returns each table's bytes on disk, with its indexes and its dead rows."""
    async with connected(stack.admin_database_url) as connection:
        return {row[0]: row[1] for row in await connection.fetch(_SIZES)}
