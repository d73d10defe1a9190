"""People play at tables that never close, while an archiver runs three times a retention."""

import asyncio
from time import perf_counter

from paigow_tools.stack import Stack
from tests.support.waiting import eventually

from . import setting

RETENTIONS = 10
PASSES_PER_RETENTION = 3
ROUND_SECONDS = 2
MOVING = (".events", ".leaves", ".entries", ".postings")
SNAPSHOT_BYTES = "SELECT avg(pg_column_size(data))::int FROM paigow_table.snapshots"


async def measure(retention: int, tables: int) -> dict[str, object]:
    async with setting.archiving_stack() as (target, stack):
        load = await setting.start(
            *("bench", "--clients", "page", "--tables", tables, "--round-seconds", ROUND_SECONDS),
            *("--seconds", retention * (RETENTIONS + 1), "--address", target.address),
            *("--url", target.url, "--token", target.auditor_token),
        )
        await eventually(lambda: setting.rounds_played(stack), timeout=600, poll_seconds=1)
        began, samples = perf_counter(), []
        early, unarchived = await _rounds_and_their_bytes(stack), 0
        for number in range(1, RETENTIONS * PASSES_PER_RETENTION + 1):
            await asyncio.sleep(began + number * retention / PASSES_PER_RETENTION - perf_counter())
            if number == PASSES_PER_RETENTION - 1:
                rounds, size = await _rounds_and_their_bytes(stack)
                unarchived = (size - early[1]) // (rounds - early[0])
            await setting.answer_of(await setting.start_archiver(stack, retention))
            if number % PASSES_PER_RETENTION == 0:
                sizes = await setting.sizes(stack)
                archived = await setting.ask(stack, "SELECT sum(size) FROM paigow_table.segments")
                samples.append(
                    {
                        "rounds": await setting.rounds_played(stack),
                        "postgres_mb": round(sum(sizes.values()) / 1e6, 1),
                        "archive_mb": round(int(archived or 0) / 1e6, 1),
                        "backup_mb": await _backup_megabytes(stack),
                    }
                )
        in_archive = await setting.archived_bytes_a_round(stack)
        snapshot = await setting.ask(stack, SNAPSHOT_BYTES)
        played = await setting.answer_of(load)
    largest = sorted(sizes.items(), key=lambda each: -each[1])[:6]
    return {
        "after_each_retention": samples,
        "largest_at_the_end": dict(largest),
        "bytes_a_round": {"postgres": unarchived, "archive": in_archive},
        "bytes_a_snapshot": snapshot,
        "reconciled": played["reconcile"]["sound"],
    }


async def _rounds_and_their_bytes(stack: Stack) -> tuple[int, int]:
    sizes = await setting.sizes(stack)
    moving = (size for name, size in sizes.items() if name.endswith(MOVING))
    return await setting.rounds_played(stack), sum(moving)


async def _backup_megabytes(stack: Stack) -> float:
    path = stack.data / "backup.zip"
    await setting.answer_of(await setting.start("backup", path, "--data", stack.data))
    size = path.stat().st_size
    path.unlink()
    return round(size / 1e6, 1)
