"""Runs the released commit's own source in subprocesses, with today's installed dependencies."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tests.support.checkout import ROOT
from tests.support.needs import need

COMMIT = "01b798c792b2d5ef409759057d7807a89b0d8de2"
PROGRAMS = Path(__file__).parent / "programs"


class Release:
    def __init__(self, folder):
        """Unpacks the source into `folder`."""
        git = shutil.which("git") or need("git is not installed")
        archive = subprocess.run(
            [git, "archive", COMMIT, "libs", "services", "tools"], cwd=ROOT, capture_output=True
        )
        if archive.returncode != 0:
            if (ROOT / ".git/shallow").exists() or not (ROOT / ".git").exists():
                pytest.skip("this checkout has no history to take the released commit from")
            need(f"git lacks the released commit {COMMIT[:7]}: clone with the whole history")
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        self.folder = folder
        roots = [*folder.glob("libs/*"), *folder.glob("services/*"), folder / "tools"]
        self.env = {"PYTHONPATH": os.pathsep.join(map(str, roots))}

    async def python(self, *arguments):
        return await python(*arguments, env=self.env)

    async def paigow(self, *arguments):
        return await self.python("-m", "paigow_tools", *arguments)

    async def play(self, address):
        """Plays two rounds with the released client, and leaves a third waiting for one hand."""
        return json.loads(await self.python(PROGRAMS / "play.py", address))

    @asynccontextmanager
    async def stack(self, data, env):
        """Runs the released services and their Postgres, and yields where they listen."""
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            PROGRAMS / "serve.py",
            data,
            env=os.environ | self.env | env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        try:
            line = await process.stdout.readline()
            assert line, "the released stack did not start"
            yield json.loads(line)
        finally:
            process.stdin.close()
            await process.wait()


async def python(*arguments, env=()):
    """Runs Python, which must succeed, and returns its standard output."""
    ended = await asyncio.to_thread(
        subprocess.run,
        [sys.executable, *map(str, arguments)],
        env=os.environ | dict(env),
        capture_output=True,
        encoding="utf-8",
        timeout=240,
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout
