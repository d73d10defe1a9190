import asyncio

import pytest

from paigow_runtime.clock import Clock
from paigow_table.engine import pacer


@pytest.mark.parametrize(
    ("seconds", "cpu_seconds", "waits"), [(1, 0.1, True), (3, 1, False), (3, 2.5, True)]
)
async def test_tables_wait_for_each_other_only_while_commands_are_many_or_dear(
    seconds, cpu_seconds, waits
):
    now = {"seconds": 0, "cpu": 0}
    pace = pacer.Pacer(Clock(monotonic=lambda: now["seconds"], cpu_seconds=lambda: now["cpu"]))
    for _ in range(2 * pacer.BUSY_COMMANDS_PER_SECOND):
        pace.count_command()
    now.update(seconds=seconds, cpu=cpu_seconds)
    pace.count_command()
    turns = [asyncio.create_task(pace.wait_for_turn()) for _ in range(2)]
    await asyncio.sleep(0)
    assert [turn.done() for turn in turns] == [not waits] * 2
    await turns[0]
    assert turns[1].done()


async def test_commands_that_come_after_a_gap_do_not_wait_again(monkeypatch):
    monkeypatch.setattr(pacer, "GATHER_SECONDS", 3600)
    now = {"seconds": 0}
    pace = pacer.Pacer(Clock(monotonic=lambda: now["seconds"], cpu_seconds=lambda: now["seconds"]))
    for now["seconds"] in (4000, 8000):
        pace.count_command()
        await asyncio.wait_for(pace.wait_for_turn(), 60)
    too_soon = asyncio.create_task(pace.wait_for_turn())
    await asyncio.wait([too_soon], timeout=0.01)
    assert too_soon.cancel()
