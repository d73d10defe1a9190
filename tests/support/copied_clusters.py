"""Copies each new Postgres's folder from the first, which takes a fraction of `initdb`'s time.

A command in a process of its own, such as `paigow up`, still runs `initdb`.
"""

import asyncio
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from paigow_tools.stack.accounts import popen_as
from paigow_tools.stack.postgres import ADMIN, Postgres


@contextmanager
def copied_clusters():
    run_step, templates = Postgres.run_step, {}

    async def initdb_or_copy(postgres, purpose, command):
        initdb, _, cluster, *_ = command.arguments
        if template := templates.get(initdb):
            await asyncio.to_thread(_copy_with_its_own_password, template, command)
        else:
            await run_step(postgres, purpose, command)
            template = Path(tempfile.mkdtemp(dir=folder), "cluster")
            await asyncio.to_thread(_copy, cluster, template)
            templates[initdb] = template

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(Postgres, "run_step", initdb_or_copy)
        yield


def _copy(source, target):
    # Unlike Python's copy, this keeps the owner.
    subprocess.run(["cp", "-a", source, target], check=True)


def _copy_with_its_own_password(template, command):
    initdb, _, cluster, *options = command.arguments
    password = options[options.index("--pwfile") + 1].read_text().strip()
    _copy(template, cluster)
    subprocess.run(
        [initdb.with_name("postgres"), "--single", "-F", "-D", cluster, "postgres"],
        input=f"ALTER ROLE {ADMIN} PASSWORD '{password}'\n".encode(),
        env=command.env,
        cwd=command.cwd,
        capture_output=True,
        check=True,
        **popen_as(command.account),
    )
