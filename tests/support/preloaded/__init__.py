"""Forks a stack's services from processes that have imported them, which is most of a start.

Each is still a process of its own, with its own settings and log. One that has a variable which
Python or a library might read at import, such as PYTHONPATH, starts the ordinary way.

A forked service is not the test's child, and shows its parent's command line and environment. A
test that looks at those asks for the fixture `no_shortcuts`.
"""

import asyncio
import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from paigow_tools.stack.service import Service

PARENT = Path(__file__).with_name("parent.py")
READ_AFTER_IMPORTS = ("PAIGOW_", "AWS_", "PYTEST_", "TMPDIR", "no_grpc_proxy")
# A restart idles for as long as imports take, so that an outage lasts as long as a real one.
IMPORT_SECONDS = 1


class Parent:
    """Talks to a process that has imported `modules`, and forks."""

    def __init__(self, modules, env):
        self._turn = threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-P", PARENT, *modules],
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def ask(self, *request):
        with self._turn:
            print(json.dumps(request), file=self._process.stdin, flush=True)
            answer = self._process.stdout.readline()
        assert answer, "a module could not be imported: see the standard error"
        return json.loads(answer)

    def close(self):
        self._process.kill()
        self._process.communicate()


class Fork:
    """Has as much of `Popen` as a server uses."""

    def __init__(self, parent, arguments, env, log, delay=0):
        self.pid = parent.ask("fork", arguments, delay, env, str(Path.cwd()), str(log))
        self.returncode = None
        self._parent = parent

    def poll(self):
        if self.returncode is None:
            self.returncode = self._parent.ask("poll", self.pid)
        return self.returncode


def read_at_import(env):
    return {name: value for name, value in env.items() if not name.startswith(READ_AFTER_IMPORTS)}


@contextmanager
def preloaded_services():
    """Within this, every `Stack` of this process forks the services that it can."""
    usual, parents = dict(os.environ), {}

    class PreloadedService(Service):
        _delay = 0

        async def prepare(self):
            command = await super().prepare()
            self._forks = read_at_import(command.env) == read_at_import(usual)
            if self._forks:
                if self.kind not in parents:
                    parent = Parent([f"paigow_{self.kind}.main"], usual)
                    parents[self.kind] = cleanup.enter_context(closing(parent))
                await asyncio.to_thread(parents[self.kind].ask, "ready")
            return command

        def launch(self, command):
            delay, self._delay = self._delay, IMPORT_SECONDS
            if not self._forks:
                return super().launch(command)
            return Fork(parents[self.kind], ["serve", self.kind], command.env, self.log, delay)

    with ExitStack() as cleanup, _stacks_using(PreloadedService):
        yield


def ordinary_services():
    return _stacks_using(Service)


@contextmanager
def _stacks_using(service_class):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("paigow_tools.stack.stack.Service", service_class)
        yield
