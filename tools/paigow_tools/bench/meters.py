"""Measures the CPU, memory and storage of a local stack."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import psutil

from paigow_runtime.database import connected, connected_to_schema
from paigow_settlement import ops as settlement_ops
from paigow_table import ops as table_ops
from paigow_tools.stack import Stack

TABLE_POSTGRES = "postgres (table)"
LOAD = "load generator"
WHOLE_STACK = "whole stack"
FOUR_SERVICES = "four services"
SERVICES = ("table", "gateway", "lobby", "settlement")

_DURABILITY = """
    SELECT name, setting FROM pg_settings
    WHERE name IN ('fsync', 'synchronous_commit', 'server_version')
"""


class Usage(NamedTuple):
    cpu_seconds: dict[str, float]
    resident_bytes: dict[str, int]


def usage(stack: Stack | None, replicas: int = 1) -> Usage:
    cpu: dict[str, float] = {}
    memory: Counter[str] = Counter()
    for name, process in _processes(stack, replicas):
        with contextlib.suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            ended = times.children_user + times.children_system if name == TABLE_POSTGRES else 0
            cpu[name] = cpu.get(name, 0) + times.user + times.system + ended
            # Postgres's processes share most of their memory, so a sum would mislead.
            if not name.startswith("postgres"):
                memory[name] += process.memory_info().rss
    return Usage(cpu, dict(memory))


def _processes(stack: Stack | None, replicas: int) -> Iterator[tuple[str, psutil.Process]]:
    if stack is not None:
        for name in SERVICES:
            for replica in range(1 if name == "gateway" else replicas):
                yield name, psutil.Process(stack.pid(name, replica))
        # What all three services share, such as the WAL writer, is charged to the table.
        yield TABLE_POSTGRES, (postmaster := psutil.Process(stack.pid("postgres")))
        for backend in postmaster.children():
            with contextlib.suppress(psutil.NoSuchProcess):
                title = " ".join(backend.cmdline())
                owner = next((s for s in SERVICES if f"paigow_{s}" in title), "table")
                yield f"postgres ({owner})", backend
        if stack.bus == "kafka":
            yield "kafka", psutil.Process(stack.pid("kafka"))
    yield LOAD, psutil.Process()


async def stored_bytes(stack: Stack) -> dict[str, int]:
    """Measures each store. `events` is their bytes alone, and `log` their table with indexes."""
    async with connected_to_schema(stack.admin_database_url, table_ops.SCHEMA) as database:
        events, log = await table_ops.stored_bytes(database)
    async with connected_to_schema(stack.admin_database_url, settlement_ops.SCHEMA) as database:
        ledger = await settlement_ops.stored_bytes(database)
    segments = stack.data.rglob(f"{stack.kafka_topic}-*/*.log")
    kafka = sum(segment.stat().st_size for segment in segments)
    return {"events": events, "log": log, "ledger": ledger, "kafka": kafka}


async def postgres_settings(stack: Stack) -> dict[str, str]:
    async with connected(stack.admin_database_url) as connection:
        return {row["name"]: row["setting"] for row in await connection.fetch(_DURABILITY)}
