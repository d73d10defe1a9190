"""Every release locks the same files with flock(2), so that any two exclude each other."""

import asyncio
import fcntl

import pytest

from paigow_tools.stack import StackError, fetching
from paigow_tools.stack.data_folder import DataFolder

AT_ONCE = fcntl.LOCK_EX | fcntl.LOCK_NB


async def test_a_data_folder_has_one_owner_at_a_time(tmp_path):
    with (tmp_path / "lock").open("a") as other:
        fcntl.flock(other, AT_ONCE)
        with pytest.raises(StackError, match="a stack is already running"):
            await DataFolder(tmp_path).__aenter__()
        fcntl.flock(other, fcntl.LOCK_UN)
        async with DataFolder(tmp_path):
            with pytest.raises(BlockingIOError):
                fcntl.flock(other, AT_ONCE)
        fcntl.flock(other, AT_ONCE)
        with pytest.raises(StackError, match="a stack is already running"):
            await DataFolder(tmp_path).__aenter__()


async def test_a_fetch_waits_for_another_and_takes_what_it_brought(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIGOW_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("PAIGOW_FETCH", "missing")
    said = asyncio.Queue()
    monkeypatch.setattr(fetching, "say", said.put_nowait)

    async def fill(folder, _scratch):
        pytest.fail(f"{folder} was fetched twice")

    with (tmp_path / "tool.lock").open("a") as other:
        fcntl.flock(other, AT_ONCE)
        waiting = asyncio.create_task(fetching.fetch_once("Tool", "tool", fill))
        assert await said.get() == "Waiting for another process to fetch Tool"
        (tmp_path / "tool").mkdir()
        (tmp_path / "tool/.complete").touch()
    assert await waiting == tmp_path / "tool"
    assert said.empty()
