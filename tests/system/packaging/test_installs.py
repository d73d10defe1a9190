"""The project as others get it: installed by pip, into a new environment outside the checkout."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
import venv
import zipfile
from pathlib import Path
from urllib.parse import urljoin

import aiohttp
import pytest

from paigow_api import Client
from paigow_tools.stack import running_stack
from paigow_tools.stack.data_folder import DataFolder
from tests.support.checkout import ROOT
from tests.support.needs import need
from tests.support.playing import play_round, seated
from tests.support.waiting import eventually

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]


class Environment:
    def __init__(self, folder):
        self.folder = folder
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        venv.create(folder, symlinks=True)

    def run(self, program, *arguments):
        command = [self.folder / "bin" / program, *arguments]
        ended = subprocess.run(
            command, cwd=self.folder, env=self.variables, capture_output=True, text=True
        )
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended.stdout


@pytest.fixture(scope="module")
def pip(tmp_path_factory):
    """One pip for all, so that the environments under test hold only what they asked for."""
    home = Environment(tmp_path_factory.mktemp("pip"))
    home.run("python", "-m", "ensurepip", "--default-pip")
    return lambda *arguments: home.run("pip", "--disable-pip-version-check", *arguments)


def install(pip, folder, requirement):
    environment = Environment(folder)
    pip("--python", folder / "bin/python", "install", "--no-compile", requirement)
    return environment


def git(*arguments):
    if not (ROOT / ".git").exists():
        need("this is not a git checkout")
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = folder.iterdir()
    return wheel


@pytest.fixture(scope="module")
def installed(pip, tmp_path_factory):
    """pip builds the wheel from the last commit, and takes the newest dependencies allowed."""
    source = f"git+{ROOT.as_uri()}@{git('rev-parse', 'HEAD').strip()}"
    return install(pip, tmp_path_factory.mktemp("installed"), source)


def test_the_wheel_holds_every_file_of_every_package(wheel):
    tracked = git("ls-files", "libs/*/paigow_*/*", "services/*/paigow_*/*", "tools/paigow_*/*")
    wanted = {path[path.rindex("/paigow_") + 1 :] for path in tracked.splitlines()}
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    assert "paigow_table/store/migrations/0001_log.sql" in wanted
    assert wanted <= packed
    assert not [name for name in packed if not name.startswith("paigow")]


def test_the_demo_runs(installed):
    where = installed.run("python", "-c", "import paigow_tools; print(paigow_tools.__file__)")
    assert Path(where.strip()).is_relative_to(installed.folder)
    demo = "demo --bus direct --players 2 --rounds 3 --json"
    report = json.loads(installed.run("paigow", *demo.split()))
    assert report["rounds_settled"] == 3


async def test_up_serves_the_page_and_a_round(installed):
    async with DataFolder() as throwaway:
        data = throwaway.path / "game"
        up = await asyncio.create_subprocess_exec(
            installed.folder / "bin/paigow",
            "up",
            "--bus=direct",
            "--port=0",
            f"--data={data}",
            cwd=installed.folder,
            env=installed.variables,
        )
        try:
            stack = await eventually(lambda: running_stack(data) or up.returncode, timeout=180)
            assert up.returncode is None
            await check_the_page(stack.url)
            async with Client(stack.address) as client, seated(client) as (players, tables):
                assert len((await players[0].round(await play_round(tables))).hands) == 2
        finally:
            if up.returncode is None:
                up.send_signal(signal.SIGTERM)
            await up.wait()
    assert up.returncode == 0


async def check_the_page(url):
    async with aiohttp.ClientSession(raise_for_status=True) as browser:
        page = await (await browser.get(url)).text()
        assert "<title>Pai Gow</title>" in page
        linked = re.findall(r'(?:href|src)="([^"]+)"', page)
        assert {Path(name).suffix for name in linked} >= {".css", ".js"}
        for name in linked:
            assert await (await browser.get(urljoin(url, name))).read()


def test_the_rules_install_alone(pip, tmp_path):
    alone = install(pip, tmp_path, ROOT / "libs/paigow_rules")
    program = """
from importlib.metadata import distributions
from paigow_rules import cards, house_way
print(*(each.name for each in distributions()))
print(*sorted(map(str, house_way(cards("As Kd 9c 9d 5h 3c 2s")).low)))
"""
    assert alone.run("python", "-c", program).splitlines() == ["paigow-rules", "As Kd"]
