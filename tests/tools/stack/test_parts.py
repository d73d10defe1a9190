"""The stack's small parts, which need no server."""

import signal
import subprocess
import sys

import psutil
import pytest

from paigow_tools.stack import StackError, logs, orphans, ports
from paigow_tools.stack.fetching import DownloadFailed, fetch_once


def test_a_stranger_who_was_given_a_recorded_pid_is_spared():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as child:
        started = psutil.Process(child.pid).create_time()
        orphans.end([orphans.Record(child.pid, started - 60, signal.SIGTERM)])
        assert child.poll() is None
        orphans.end([orphans.Record(child.pid, started, signal.SIGTERM)])
        assert child.wait() == -signal.SIGTERM


def test_a_full_log_is_set_aside_under_its_writer(tmp_path):
    log = tmp_path / "table-0.log"
    with log.open("ab", buffering=0) as writer:
        writer.write(b"x" * 2 * logs.MAX_LOG_BYTES + b"\nold\n")
        logs.trim(log)
        writer.write(b"new\n")
    assert log.read_bytes() == b"new\n"
    assert logs.size(tmp_path / "table-0.log.1") == logs.MAX_LOG_BYTES
    assert logs.tail(tmp_path / "table-0.log.1", 1) == ["old"]


def test_a_services_last_words_are_its_message_and_its_exception():
    line = r'{"level": "critical", "message": "it failed", "exception": "Traceback\nOSError: full"}'
    assert logs.gist(line) == "it failed: OSError: full"
    assert logs.gist("FATAL: no space") == "FATAL: no space"


@pytest.mark.parametrize(
    ("host", "for_others"),
    [("127.0.0.1", None), ("localhost", None), ("::1", None), ("192.0.2.7", "192.0.2.7")],
)
def test_only_a_host_beyond_loopback_has_a_public_address(host, for_others):
    assert ports.host_for_others(host) == for_others


async def test_half_a_download_is_never_used_and_a_whole_one_is_not_repeated(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIGOW_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("PAIGOW_FETCH", "missing")

    async def broken(folder, _scratch):
        (folder / "half").touch()
        raise DownloadFailed("the connection\nwas cut")

    async def whole(folder, _scratch):
        (folder / "program").touch()

    with pytest.raises(StackError, match=r"^could not fetch Tool: the connection was cut$"):
        await fetch_once("Tool", "tool", broken)
    folder = await fetch_once("Tool", "tool", whole)
    assert sorted(file.name for file in folder.iterdir()) == [".complete", "program"]
    assert await fetch_once("Tool", "tool", broken) == folder
