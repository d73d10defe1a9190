"""Starts, probes and stops a process: the part that Postgres, Kafka and the services share."""

import asyncio
import shutil
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from paigow_runtime.files import make_folder
from paigow_tools.stack import logs, orphans
from paigow_tools.stack.accounts import Account, popen_as
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.messages import StackError, one_line
from paigow_tools.stack.ports import LOOPBACK, join

START_SECONDS = 90
STOP_SECONDS = 10
POLL_SECONDS = 0.05
PROBE_INTERVAL_SECONDS = 0.1
PROBE_SECONDS = 2
MAX_QUOTE_CHARACTERS = 400
NOTE_LINES = 25


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str | Path]
    env: Mapping[str, str]
    cwd: Path | None = None
    account: Account | None = None


class Process:
    """A child that logs to the data folder, and does not outlive the folder's owner."""

    stop_signal = signal.SIGTERM
    # Where a log's last line is not the one that explains a failure, these mark the one that does.
    failure_marks: tuple[str, ...] = ()

    def __init__(self, name: str, folder: DataFolder) -> None:
        self.name = name
        self.folder = folder
        self.log = folder.log_path(name)
        self._child: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def pid(self) -> int:
        if self._child is None or not self.running:
            raise StackError(f"{self.name} is not running")
        return self._child.pid

    async def stop(self) -> None:
        if not self.running:
            return
        self.thaw()
        with suppress(psutil.Error, StackError):
            psutil.Process(self.pid).send_signal(self.stop_signal)
        await wait_until(lambda: not self.running, STOP_SECONDS)
        await self.kill()

    async def kill(self) -> None:
        family = self._signal_family(signal.SIGKILL)
        await wait_until(
            lambda: not self.running and not any(map(orphans.is_alive, family)), STOP_SECONDS
        )

    def freeze(self) -> None:
        if not self._signal_family(signal.SIGSTOP):
            raise StackError(f"{self.name} is not running")
        # The second signal is for a child that was forked before its parent had stopped.
        self._signal_family(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal_family(signal.SIGCONT)

    def empty_tmp(self) -> str:
        """Returns a folder for its temporary files, which it cannot remove if it is killed."""
        scratch = self.folder.path / "tmp" / self.name
        shutil.rmtree(scratch, ignore_errors=True)
        make_folder(scratch, 0o700)
        return str(scratch)

    def ending(self) -> str:
        code = self._child.returncode if self._child else None
        if code is None:
            return "no exit status"
        return f"exit status {code}" if code >= 0 else f"signal {-code}"

    async def run_step(self, purpose: str, command: Command) -> None:
        """Runs a one-time step as this server's process, so it is logged and stopped like one."""
        child = self._spawn(command)
        if not await wait_until(lambda: not self.running, START_SECONDS):
            await self.kill()
        if child.returncode != 0:
            raise self._failure(f"could not {purpose} ({self.ending()})")

    def launch(self, command: Command) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command.arguments,
                env=command.env,
                cwd=command.cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Ctrl-C then reaches only the owner, who stops things in order.
                start_new_session=True,
                **popen_as(command.account),
            )

    def _spawn(self, command: Command) -> subprocess.Popen[bytes]:
        try:
            logs.trim(self.log)
            self._log_start = logs.size(self.log)
            self._child = self.launch(command)
            with suppress(psutil.NoSuchProcess):
                pid = self._child.pid
                started = psutil.Process(pid).create_time()
                self.folder.record(self.name, orphans.Record(pid, started, self.stop_signal))
        except OSError as error:
            raise StackError(f"cannot start {self.name}: {error}") from error
        return self._child

    def _signal_family(self, number: signal.Signals) -> list[psutil.Process]:
        try:
            family = orphans.family(psutil.Process(self.pid))
        except (psutil.Error, StackError):
            return []
        for member in family:
            with suppress(psutil.Error):
                member.send_signal(number)
        return family

    def _failure(self, what: str) -> StackError:
        lines = logs.tail(self.log, 200, since=self._log_start)
        marked = [line for line in lines if any(mark in line for mark in self.failure_marks)]
        quote = one_line(logs.gist((marked or lines or ["it logged nothing"])[-1]))
        where = "" if self.folder.throwaway else f" (see {self.log})"
        failure = StackError(f"{self.name} {what}: {quote[:MAX_QUOTE_CHARACTERS]}{where}")
        # The note is for a test's traceback, since a throwaway folder's logs are soon gone.
        failure.add_note("\n".join(lines[-NOTE_LINES:]))
        return failure


class Server(Process, ABC):
    def __init__(self, name: str, folder: DataFolder, port: int, host: str = LOOPBACK) -> None:
        super().__init__(name, folder)
        self.port = port
        self.address = join(host, port)

    @abstractmethod
    async def prepare(self) -> Command:
        """Does what must precede each start, and returns how to start."""

    @abstractmethod
    async def answers(self) -> bool:
        """Tells whether it is ready for work."""

    async def start(self) -> None:
        """Starts it unless it runs, and returns when it answers."""
        if is_new := not self.running:
            self._spawn(await self.prepare())
        deadline = time.monotonic() + START_SECONDS
        while not await self.answers():
            if not self.running and not is_new:
                await self.start()  # What seemed to run was already on its way out.
                return
            if not self.running:
                raise self._failure(f"did not start ({self.ending()})")
            if time.monotonic() > deadline:
                raise self._failure(f"was not ready after {START_SECONDS} s")
            await asyncio.sleep(PROBE_INTERVAL_SECONDS)


async def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(POLL_SECONDS)
    return True
