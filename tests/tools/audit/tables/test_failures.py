"""A conversion that fails says why, and leaves the folder as it was."""

import errno
import gzip
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from paigow_tools.audit.tables import conversion
from tests.support.small_disk import fill, small_disk
from tests.tools.audit.made_logs import ANN, BEN, Game, export_lines, the

NAMES = ["duels.parquet", "hands.parquet", "postings.parquet", "rounds.parquet"]
EARLIER = dict.fromkeys([*NAMES, "notes.txt"], b"earlier")


def content(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    """Holds the tables of an earlier run, and a file of the user's."""
    (tmp_path / "tables").mkdir()
    for name, data in EARLIER.items():
        (tmp_path / "tables" / name).write_bytes(data)
    return tmp_path / "tables"


def without(lines, word, which=0):
    at = [at for at, line in enumerate(lines) if word in line][which]
    return lines[:at] + lines[at + 1 :]


def forged(change):
    events = Game().sit(ANN, BEN).play(1).events
    change(the(events, "showdown"))
    return export_lines([events])


def overpay(event):
    event.showdown.hands[0].chips += 1
    event.showdown.hands[1].chips -= 1


DAMAGE = {
    "it is empty": lambda lines: "",
    "does not start with the header": lambda lines: "name,chips\n",
    "cut short: it ends without a manifest": lambda lines: lines[:-1],
    "cut short: it stops in the middle of line": lambda lines: "\n".join(lines)[:-5000],
    "it was cut short": lambda lines: gzip.compress("\n".join(lines).encode())[:-4],
    "a line before it is missing": lambda lines: without(lines, '"round_dealt"'),
    "does not follow its event": lambda lines: without(lines, '"showdown"'),
    "the end of table T0000003 is missing": lambda lines: without(lines, '"round_dealt"', -1),
    "the manifest counts": lambda lines: without(lines, '{"entry"'),
    "it comes after the manifest": lambda lines: lines + lines[1:],
    "but its bytes say": lambda lines: "\n".join(lines).replace('"bet":35', '"bet":36'),
    "is not paid by its pay table": lambda _: forged(overpay),
    "a possible round": lambda _: forged(lambda event: event.showdown.hands[0].cards.pop()),
    "no real log reaches": lambda _: forged(lambda event: setattr(event, "at_ms", 2**62)),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_export_is_refused(club, audit, save, folder, cause):
    result = audit("tables", save(DAMAGE[cause](club.lines)), "-o", folder)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert content(folder) == EARLIER


def test_an_export_as_windows_saved_it_replaces_only_the_tables(
    club, audit, save, folder, tmp_path
):
    audit("tables", club.export, "-o", tmp_path / "clean")
    saved = save(gzip.compress("\r\n\r\n".join(club.lines).encode("utf-16")))
    assert audit("tables", saved, "-o", folder).exit_code == 0
    assert content(folder) == content(tmp_path / "clean") | {"notes.txt": b"earlier"}


def test_a_folder_that_a_failed_run_made_is_removed(audit, tmp_path):
    result = audit("tables", tmp_path / "missing.jsonl", "-o", tmp_path / "a/b")
    assert (result.exit_code, "no such file" in result.stderr) == (2, True)
    assert content(tmp_path) == {}


def test_neither_the_export_nor_a_folder_is_replaced(club, audit, tmp_path):
    export = shutil.copy(club.export, tmp_path / "hands.csv")
    assert "the export itself" in audit("tables", export, "-o", tmp_path, "--format", "csv").stderr
    (tmp_path / "duels.parquet").mkdir()
    assert "duels.parquet: it is a folder" in audit("tables", export, "-o", tmp_path).stderr
    assert "is a file" in audit("tables", export, "-o", export).stderr
    assert content(tmp_path) == {"hands.csv": club.export.read_bytes(), "duels.parquet": False}


@pytest.mark.parametrize("file_format", ["parquet", "csv"])
def test_a_full_disk_keeps_the_earlier_tables(club, audit, file_format):
    with small_disk("size=1m") as disk:
        arguments = ["tables", club.export, "-o", disk / "club", "--format", file_format]
        assert audit(*arguments).exit_code == 0
        earlier = content(disk / "club")
        fill(disk)
        result = audit(*arguments)
        assert (result.exit_code, "no space left on device" in result.stderr) == (2, True)
        assert content(disk / "club") == earlier


@pytest.mark.parametrize("failing", range(8))
def test_a_failure_or_ctrl_c_at_any_rename_undoes_the_others(
    audit, save, folder, monkeypatch, failing
):
    rename, calls = Path.rename, iter(range(100))

    def rename_or_fail(source, target):
        if next(calls) != failing:
            return rename(source, target)
        if failing % 2:
            rename(source, target)
            raise KeyboardInterrupt
        raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))

    monkeypatch.setattr(Path, "rename", rename_or_fail)
    result = audit("tables", save(export_lines([])), "-o", folder)
    assert result.exit_code == (130 if failing % 2 else 2)
    assert content(folder) == EARLIER


def test_ctrl_c_while_rows_are_written_keeps_the_earlier_tables(club, audit, folder, monkeypatch):
    monkeypatch.setattr(
        conversion, "columns_of_entries", lambda _: signal.default_int_handler(2, None)
    )
    assert audit("tables", club.export, "-o", folder).exit_code == 130
    assert content(folder) == EARLIER


def paigow_after(statements, *arguments):
    program = f"{statements}; from paigow_tools.cli import main; main()"
    command = [sys.executable, "-c", program, "audit", "tables", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_kill_with_all_rows_written_keeps_the_earlier_tables(club, folder):
    die = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)"
    assert paigow_after(die, club.export, "-o", folder).returncode == -signal.SIGKILL
    # Where a file cannot be without a name, its hidden draft stays until the next run.
    assert {name: data for name, data in content(folder).items() if name[0] != "."} == EARLIER


def test_without_the_extra_one_line_names_the_pip_command(club, folder):
    ended = paigow_after("import sys; sys.modules['pyarrow'] = None", club.export, "-o", folder)
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, "`pip install pyarrow`" in line) == (2, True)
