import asyncio
import logging

import asyncpg

from paigow_runtime.keys import ensure_keys
from paigow_runtime.service import Service
from paigow_runtime.settings import Settings
from paigow_tools.stack.ports import free_port


async def test_an_outage_in_one_step_is_no_fault_and_the_next_step_runs(tmp_path, caplog):
    ensure_keys(tmp_path)
    here = f"127.0.0.1:{free_port()}"
    peers = dict.fromkeys(("lobby_address", "table_address", "settlement_address"), here)
    service = Service(Settings(listen=here, keys_dir=tmp_path, **peers))
    later_step_ran = asyncio.Event()

    async def hand_over():
        raise asyncpg.QueryCanceledError("canceling statement due to statement timeout")

    async def later_step():
        later_step_ran.set()

    service.on_stop(hand_over)
    service.on_stop(later_step)
    await service._stop()
    assert later_step_ran.is_set()
    assert [(r.levelno, r.message) for r in caplog.records if r.levelno > logging.INFO] == [
        (logging.WARNING, "skipped a step of the shutdown")
    ]
