import asyncio
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest

from paigow_tools.stack import orphans, running_stack
from tests.support.waiting import eventually

# Long enough for a first start, which may have to fetch Postgres.
START_SECONDS = 240


@pytest.fixture
def folder():
    """Stands in for `tmp_path`, which Postgres's user cannot enter when the tests run as root."""
    path = Path(tempfile.mkdtemp(prefix="paigow bài, thử ", dir="/tmp")).resolve()
    path.chmod(0o755)
    yield path
    shutil.rmtree(path)


class Up:
    """Runs a `paigow up` process, and sees it as its user does."""

    def __init__(self, data, options, env, output):
        self.data = data
        self._output = output
        with output.open("wb") as file:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "paigow_tools", "up", "--data", data, *options],
                env=os.environ | env,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )

    @property
    def output(self):
        return self._output.read_text()

    async def ready(self):
        await eventually(
            lambda: "Ctrl-C stops it" in self.output or self.process.poll() is not None,
            START_SECONDS,
        )
        assert self.process.poll() is None, self.output
        return running_stack(self.data)

    async def ended(self):
        await eventually(lambda: self.process.poll() is not None, 60)
        return self.process.returncode

    async def refusal(self):
        """Returns the one line that it printed before it gave up."""
        assert await self.ended() == 1, self.output
        [line] = self.output.splitlines()
        return line

    def family(self):
        return orphans.family(psutil.Process(self.process.pid))

    def child(self, word):
        [child] = [c for c in psutil.Process(self.process.pid).children() if word in c.cmdline()]
        return child


@pytest.fixture
async def up(folder, tmp_path):
    started = []

    def start(*options, data=folder / "dữ liệu", **env):
        output = tmp_path / f"up-{len(started)}.txt"
        started.append(Up(data, ["--port", "0", *options], env, output))
        return started[-1]

    yield start
    for each in started:
        with suppress(ProcessLookupError):
            each.process.send_signal(signal.SIGTERM)
        await asyncio.to_thread(each.process.wait, 60)
        print(each.output)


@pytest.fixture
def empty_mirror():
    """Gives the address of a web server that has no file."""

    class NotFound(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), NotFound) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}/mirror"
        server.shutdown()
