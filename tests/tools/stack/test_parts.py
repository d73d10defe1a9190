"""The stack's small parts, which need no server."""

import signal
import socket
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


def test_a_kept_port_stays_until_something_else_has_it(tmp_path, capsys):
    file = tmp_path / "kafka.port"
    first = ports.kept_port(file, "Kafka", taken=())
    assert ports.kept_port(file, "Kafka", taken=()) == first
    assert capsys.readouterr().err == ""

    with socket.create_server((ports.LOOPBACK, first)):
        second = ports.kept_port(file, "Kafka", taken=())
    assert (
        f"Kafka moves to port {second}, because port {first} is in use" in capsys.readouterr().err
    )
    assert ports.kept_port(file, "Kafka", taken=()) == second != first
    assert ports.kept_port(file, "Kafka", taken=[second]) != second


def test_a_kept_port_is_read_as_an_editor_saves_it(tmp_path):
    port = ports.free_port()
    (tmp_path / "kafka.port").write_bytes(f"\ufeff {port} \r\n\r\n".encode())
    assert ports.kept_port(tmp_path / "kafka.port", "Kafka", taken=()) == port


@pytest.mark.parametrize("content", [b"kafka", b"80", b"65536", b"\xff\x00"])
def test_a_file_that_names_no_port_is_named_and_replaced(tmp_path, capsys, content):
    (file := tmp_path / "kafka.port").write_bytes(content)
    port = ports.kept_port(file, "Kafka", taken=())
    assert f"{file} names no port from 1024 to 65535" in capsys.readouterr().err
    assert file.read_text() == f"{port}\n"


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
