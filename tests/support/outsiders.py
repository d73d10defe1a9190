"""Others' programs that check a tree: litewitness, and a reader built on torchwood."""

import asyncio
import os
import re
import signal
import subprocess
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from paigow_api.tree.notes import Key
from paigow_table.settings import WitnessAddress
from paigow_tools.stack import ports
from tests.support.checkout import TESTS
from tests.support.needs import need_programs
from tests.support.waiting import eventually

# Go compiles sooner without optimising, and collecting less. `.ci/run` has the same settings.
GO_ENV = {"GOFLAGS": "'-gcflags=all=-N -l -dwarf=false'", "CGO_ENABLED": "0", "GOGC": "400"}


def build_outsiders(folder):
    need_programs("go", "ssh-agent")
    source = TESTS / "system/checkpoints/outsiders"
    command = ["go", "-C", source, "build", "-buildvcs=false", "-o", folder, ".", "tool"]
    build = subprocess.run(command, env=os.environ | GO_ENV, capture_output=True, text=True)
    assert build.returncode == 0, build.stderr
    return folder


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


class Litewitness:
    def __init__(self, programs, folder, process, address):
        self._control = programs / "witnessctl"
        self._database = folder / "witness.db"
        self._process, self.address = process, address
        self.setting = f"{address.key} {address.url}"

    def introduce(self, key):
        """Takes the log's verifier key."""
        options = "-db", self._database, "-origin", key.name
        output_of(self._control, "add-log", *options)
        output_of(self._control, "add-key", *options, "-key", str(key))

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def kill(self):
        self._process.kill()
        self._process.wait()


@asynccontextmanager
async def litewitness(programs, name="witness.test"):
    async with AsyncExitStack() as cleanup:
        # A socket's path must be short.
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="witness-")))
        log = cleanup.enter_context((folder / "log").open("w"))

        def start(*command):
            process = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder)
            cleanup.callback(process.wait)
            cleanup.callback(process.kill)
            return process

        key, agent = folder / "key", folder / "agent"
        output_of("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
        fingerprint = output_of("ssh-keygen", "-l", "-f", key).split()[1]
        start("ssh-agent", "-D", "-a", agent)
        adding = {"env": os.environ | {"SSH_AUTH_SOCK": str(agent)}, "capture_output": True}
        await eventually(lambda: not subprocess.run(["ssh-add", key], **adding).returncode)
        port = ports.free_port()
        options = {"name": name, "db": "witness.db", "ssh-agent": agent, "key": fingerprint}
        flags = (f"-{flag}={value}" for flag, value in options.items())
        process = start(programs / "litewitness", *flags, f"-listen=127.0.0.1:{port}")
        await eventually(lambda: _accepts(port))
        (vkey,) = re.findall(r'vkey="?([^"\s]+)', (folder / "log").read_text())
        address = WitnessAddress(Key.of_witness(vkey), f"http://127.0.0.1:{port}")
        yield Litewitness(programs, folder, process, address)


async def _accepts(port):
    try:
        _, writer = await asyncio.open_connection("127.0.0.1", port)
    except OSError:
        return False
    writer.close()
    return True
