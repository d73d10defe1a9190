"""The CSV holds what the Parquet does, in cells that a spreadsheet leaves alone."""

import csv
from datetime import datetime

import pytest
from pyarrow import parquet

from paigow_rules import PayTable
from paigow_tools.audit.tables.schemas import SCHEMAS
from paigow_tools.cli.audit import tables
from tests.tools.audit.made_logs import ANN, BEN, Game, export_lines, the


def cells(path, delimiter=","):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def as_written(column, value):
    match value:
        case None:
            return ""
        case float():
            return f"{value + 0:.6f}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S}"
        case bool():
            return str(value).lower()
        case str() if column.endswith("_id"):
            return f"#{value}"
    return str(value)


@pytest.mark.parametrize("table", SCHEMAS)
def test_it_has_the_rows_of_the_parquet(club, table):
    assert cells(club.tables / f"{table}.csv") == [
        {column: as_written(column, value) for column, value in row.items()}
        for row in parquet.read_table(club.tables / f"{table}.parquet").to_pylist()
    ]


def test_names_and_ids_that_a_spreadsheet_would_run_or_convert_stay_text(audit, save, tmp_path):
    risky = ['=SUM(1,"a")', "+1", "-1", "@A1", "\t=1", "5-10", "007", "TRUE", "may-2026"]
    plain = ["Nguyễn", 'a,"b"\n=1', "mayor"]
    logs = []
    for number, name in enumerate(risky + plain):
        events = (
            Game(number, pay_table=PayTable(name, {})).sit(ANN, "1234567890123E45").play(1).events
        )
        the(events, "table_opened").table_opened.rules.stake = name
        logs.append(events)
    audit("tables", save(export_lines(logs)), "-o", tmp_path, "--format", "CSV")

    rounds = cells(tmp_path / "rounds.csv")
    expected = [f"'{name}" for name in risky] + plain
    assert [row["pay_table"] for row in rounds] == [row["stake"] for row in rounds] == expected
    for table in ("hands", "duels", "postings"):
        players = {row["player_id"] for row in cells(tmp_path / f"{table}.csv")}
        assert players == {f"#{ANN}", "#1234567890123E45"}


def test_with_semicolons_decimals_have_commas(audit, save, tmp_path):
    export = save(export_lines([Game().sit(ANN, BEN).play(1).events]))
    refused = audit("tables", export, "-o", tmp_path, "--delimiter", "semicolon")
    assert (refused.exit_code, "--delimiter needs --format csv" in refused.stderr) == (2, True)
    audit("tables", export, "-o", tmp_path, "--format", "csv", "--delimiter", "semicolon")
    assert [row["seconds"] for row in cells(tmp_path / "rounds.csv", ";")] == ["1,400000"]


def test_it_warns_of_a_table_that_is_too_long_for_a_spreadsheet(club, audit, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "SPREADSHEET_ROWS", 300)
    result = audit("tables", club.export, "-o", tmp_path, "--format", "csv")
    (warning,) = result.stderr.splitlines()
    assert warning.startswith("A spreadsheet will drop the end of duels.csv")
    assert f"Wrote {26 * 12 + (16 + 10) * 2} rows to {tmp_path}/duels.csv." in result.stdout
