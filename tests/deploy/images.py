"""Stands in for each container image with programs on this machine."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from dataclasses import dataclass, field

from paigow_tools.stack.accounts import Account, postgres_account
from paigow_tools.stack.kafka_jars import kafka_jars
from paigow_tools.stack.programs import find_java, postgres_programs
from tests.deploy.cluster import ROOT


@dataclass
class Image:
    programs: os.PathLike
    paths: dict = field(default_factory=dict)
    account: Account | None = None


def paigow_image(folder):
    """Installs the built wheel, with this environment's libraries but none of the checkout."""
    venv.create(folder, symlinks=True)
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,), (packages,) = folder.glob("*.whl"), folder.glob("lib/*/site-packages")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(packages)
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    script = folder / "bin/paigow"
    script.write_text('#!/bin/sh\nexec "${0%/*}/python" -P -m paigow_tools "$@"\n')
    script.chmod(0o755)
    return Image(script.parent)


async def postgres_image():
    account = postgres_account()
    return Image(await postgres_programs(None, account), account=account)


async def kafka_image():
    java = await find_java()
    return Image(java.program.parent, {"/opt/kafka/libs": str(await kafka_jars(java))})
