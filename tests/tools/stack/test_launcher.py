"""`./run`, in a small checkout of its own whose packages come from a folder, not an index."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.checkout import ROOT

RUN = ROOT / "run"

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
[project]
name = "paigow"
version = "1"
[tool.hatch]
"""
BACKEND = """
import shutil

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    shutil.copy("wheels/paigow-1-py3-none-any.whl", wheel_directory)
    return "paigow-1-py3-none-any.whl"
"""
COMMAND = """
import importlib.util, os, sys

def main():
    packages = [name for name in ("needed", "dev_tool", "large") if importlib.util.find_spec(name)]
    print(sys.argv[1:], packages, os.getcwd())
"""


def wheel(folder, name, files):
    """Writes a wheel, and returns its lines for a lock."""
    path = folder / f"{name}-1-py3-none-any.whl"
    files = files | {
        f"{name}-1.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        f"{name}-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    }
    record = f"{name}-1.dist-info/RECORD"
    with zipfile.ZipFile(path, "w") as archive:
        for file, text in files.items():
            archive.writestr(file, text)
        archive.writestr(record, "".join(f"{file},,\n" for file in [*files, record]))
    return f"{name}==1 \\\n    --hash=sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}\n"


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "sòng bài"
    for folder in ("requirements", "wheels", "source"):
        (root / folder).mkdir(parents=True)
    shutil.copy(RUN, root)
    (root / "pyproject.toml").write_text(PYPROJECT)
    (root / "backend.py").write_text(BACKEND)
    (root / "source/command.py").write_text(COMMAND)
    project = {
        "_editable_impl_paigow.pth": str(root / "source"),
        "paigow-1.dist-info/entry_points.txt": "[console_scripts]\npaigow = command:main\n",
    }
    wheel(root / "wheels", "paigow", project)
    needed = wheel(root / "wheels", "needed", {"needed.py": ""})
    dev_tool = wheel(root / "wheels", "dev_tool", {"dev_tool.py": ""})
    large = wheel(root / "wheels", "large", {"large.py": ""})
    locks = {"run": needed, "analysis": large, "dev": needed + dev_tool + large}
    for lock, entries in locks.items():
        listed = f"--no-index\n--find-links ../wheels\n{entries}"
        (root / f"requirements/{lock}.txt").write_text(listed)
    return root


@pytest.fixture(scope="module")
def a_pip(tmp_path_factory):
    venv.create(folder := tmp_path_factory.mktemp("pip"), symlinks=True, with_pip=True)
    return next(folder.glob("lib/*/site-packages"))


@pytest.fixture
def lent_pip(a_pip, monkeypatch):
    """Spares a test the installing of pip itself, which the first test goes through."""
    monkeypatch.setenv("PYTHONPATH", str(a_pip))


def run(checkout, *arguments, **env):
    env = os.environ | {"PAIGOW_PYTHON": sys.executable} | env
    return subprocess.run(
        [checkout / "run", *arguments], cwd="/", env=env, capture_output=True, text=True
    )


def test_it_sets_up_once_quietly_and_adds_the_extra_at_its_first_use(checkout):
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: run(checkout), range(2)))
    assert [each.stdout for each in both] == ["['up'] ['needed'] /\n"] * 2, both
    assert sum("Setting up" in each.stderr for each in both) == 1

    for given, passed in [
        (["--port", "9000"], ["up", "--port", "9000"]),
        (["--help"], ["--help"]),
        (["--version"], ["--version"]),
        (["hand", "As Kd"], ["hand", "As Kd"]),
        (["audit", "tables", "--help"], ["audit", "tables", "--help"]),
    ]:
        done = run(checkout, *given, LC_ALL="C")
        assert (done.stdout, done.stderr) == (f"{passed} ['needed'] /\n", "")

    file = checkout / "wheels/large-1-py3-none-any.whl"
    away = file.rename(checkout / "away")
    failed = run(checkout, "audit", "tables")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "could not install the Python packages" in failed.stderr.splitlines()[-1]
    other = run(checkout)
    assert (other.stdout, other.stderr) == ("['up'] ['needed'] /\n", "")

    away.rename(file)
    first, second = (run(checkout, "audit", "tables") for _ in range(2))
    assert first.stdout == second.stdout == "['audit', 'tables'] ['needed', 'large'] /\n"
    assert first.stderr.endswith("from requirements/analysis.txt\n")
    assert second.stderr == ""


@pytest.mark.usefixtures("lent_pip")
def test_dev_packages_come_with_test_and_outlast_a_change_of_the_run_lock(checkout):
    everything = ["needed", "dev_tool", "large"]
    assert run(checkout, "test", "-x").stdout == f"['test', '-x'] {everything} /\n"
    assert run(checkout).stderr == run(checkout, "audit", "tables").stderr == ""

    with (checkout / "requirements/run.txt").open("a") as lock:
        lock.write("# changed\n")
    done = run(checkout)

    assert "Setting up" in done.stderr
    assert done.stdout == f"['up'] {everything} /\n"


@pytest.mark.usefixtures("lent_pip")
def test_a_package_that_differs_from_the_lock_is_refused_until_it_is_right(checkout):
    file = checkout / "wheels/needed-1-py3-none-any.whl"
    genuine = file.read_bytes()
    wheel(checkout / "wheels", "needed", {"needed.py": "altered = True"})

    failed = run(checkout)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "DO NOT MATCH THE HASHES" in failed.stderr.splitlines()[-1]

    file.write_bytes(genuine)
    assert run(checkout).stdout == "['up'] ['needed'] /\n"


def python_3_15(path):
    """Makes a program that tells the launcher it is Python 3.15, and can do nothing else."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pretend = "import sys; sys.version_info = (3, 15, 0)"
    path.write_text(f"""#!/bin/sh
        case $3 in -c) exec {shlex.quote(sys.executable)} -I -S -c "{pretend}; $4" ;; esac
        echo Python 3.15.0
    """)
    path.chmod(0o755)
    return path


@pytest.mark.usefixtures("lent_pip")
def test_a_python_that_is_too_new_is_passed_over_unless_it_is_named(checkout, tmp_path):
    newest = python_3_15(tmp_path / "bin/python3")
    (tmp_path / "bin/dirname").symlink_to(shutil.which("dirname"))
    only_these = {"PATH": str(newest.parent), "PAIGOW_PYTHON": ""}
    # An earlier try with it has left this.
    python_3_15(checkout / ".venv/bin/python")
    assert "needs Python 3.11 to 3.14 and found Python 3.15.0" in run(checkout, **only_these).stderr
    assert run(checkout, PAIGOW_PYTHON=str(newest)).stdout == "Python 3.15.0\n"

    (tmp_path / "bin/python3.12").symlink_to(os.path.realpath(sys.executable))
    if uv := shutil.which("uv"):
        (tmp_path / "bin/uv").symlink_to(uv)
    assert run(checkout, **only_these).stdout == "['up'] ['needed'] /\n"


def test_without_python_one_line_says_how_to_get_it(checkout, tmp_path):
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    done = run(checkout, PATH=str(tmp_path), PAIGOW_PYTHON="")
    [line] = done.stderr.splitlines()
    assert "needs Python 3.11 to 3.14 and found none: install one" in line
    assert done.returncode == 1
