"""An export as it reaches an auditor, and files that are no export at all."""

import gzip
import json
import shutil
import subprocess
import tracemalloc

import pytest
from google.protobuf import json_format

from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.format.records import HEADER, readable
from tests.support.needs import need
from tests.tools.audit.made_logs import ANN, BEN, Game, export_lines

LINES = list(export_lines([Game(number).sit(ANN, BEN).play(2).events for number in (1, 2)]))
TEXT = "".join(f"{line}\n" for line in LINES)


def dumped(**style):
    return "\n".join(json.dumps(json.loads(line), **style) for line in LINES)


def without_zeros(members):
    return {name: value for name, value in members if value not in (0, "", [])}


SAVED = {
    "gzip": gzip.compress(TEXT.encode()),
    "gzip in two members": gzip.compress(TEXT[:999].encode()) + gzip.compress(TEXT[999:].encode()),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "blank lines": "\n \n" + TEXT.replace("\n", " \n\t\n\n"),
    "no last newline": TEXT.rstrip(),
    "UTF-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian, unmarked": TEXT.encode("utf-16-be"),
    "UTF-16, little-endian, unmarked": TEXT.encode("utf-16-le"),
    "UTF-32": TEXT.encode("utf-32"),
    "sorted keys and spaces": dumped(sort_keys=True),
    "escaped slashes": TEXT.replace("/", "\\/"),
    "zeros left out": [json.dumps(json.loads(x, object_pairs_hook=without_zeros)) for x in LINES],
    "indented": dumped(indent=2),
    "all at once": gzip.compress(
        dumped(indent="\t", sort_keys=True).replace("\n", "\r\n").encode("utf-16")
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_it_verifies_the_same(verdict, way):
    as_written = verdict(TEXT)
    assert (as_written["sound"], as_written["rounds"]) == (True, 4)
    assert verdict(SAVED[way]) == as_written


@pytest.mark.parametrize("options", [[], ["-c"], ["-S"]])
def test_it_survives_jq(verdict, options):
    jq = shutil.which("jq") or need("jq is not installed")
    through = subprocess.run([jq, *options, "."], input=TEXT, text=True, capture_output=True)
    assert verdict(through.stdout) == verdict(TEXT)


def test_the_readable_copy_is_proto3_json_of_the_event():
    for event in Game(5, seats=3).fumble(600).events:
        event.ClearField("request")
        assert json_format.ParseDict(readable(event), Event()) == event


UNREADABLE = {
    "it is empty": "\n\n",
    "does not start with the header": "\n".join(LINES[1:]),
    "it is a JSON array": f"[{','.join(LINES[:3])}]",
    "it is in format 3, and this release reads 1 and 2": TEXT.replace(
        '"version":1', '"version":3', 1
    ),
    "more than a format and a version": TEXT.replace("1}}", '1,"approved":true}}', 1),
    "it is a zip archive": b"PK\x03\x04 and so on",
    "it is not text in UTF-8": TEXT.encode()[:3000] + b"\xff\xfe",
    "its gzip stream is damaged": gzip.compress(TEXT.encode())[:-8] + bytes(8),
    "line 3: it is not one table, event": [*LINES[:2], '{"note":"all is well"}', *LINES[2:]],
    'line 3: its "bytes" is missing': [*LINES[:2], '{"event":{"seq":1}}', *LINES[2:]],
    "line 2 comes before any table's line": [LINES[0], *LINES[2:]],
    "nested too deeply": [*LINES[:2], '{"event":' + "[" * 1900 + "]" * 1900 + "}"],
    "more than 5,000 objects and lists": [*LINES[:2], '{"event":' + "[" * 90_000],
    "a number that is too long": [*LINES[:2], '{"event":{"seq":' + "9" * 9000 + "}}"],
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_what_cannot_be_read_exits_with_2_and_the_cause(verdict, cause):
    assert cause in verdict(UNREADABLE[cause])["unreadable"]


@pytest.mark.parametrize("command", ["verify", "replay", "fairness"])
def test_a_missing_file_or_a_folder(audit, tmp_path, command):
    of_folder = "it is no archive" if command == "verify" else "it is a folder"
    for path, cause in [(tmp_path / "nowhere", "no such file"), (tmp_path, of_folder)]:
        result = audit(command, path)
        assert result.exit_code == 2
        assert cause in result.stderr


@pytest.mark.parametrize(
    ("filler", "cause"),
    [
        (b"x", "a record has at most 500,000 characters"),
        (b"{\n", "a record has at most 500,000 characters"),
        (b" " * 63 + b"\n", "unpacks to over 100 times its size"),
    ],
)
def test_a_gigabyte_in_a_gzip_bomb_is_refused_unread(verdict, filler, cause):
    megabyte = gzip.compress(filler * (2**20 // len(filler)))
    bomb = gzip.compress(f"{HEADER}\n".encode()) + megabyte * 1024
    verdict(TEXT)  # So that imports are not counted.
    tracemalloc.start()
    try:
        assert cause in verdict(bomb)["unreadable"]
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_findings_are_all_counted_though_only_the_first_are_kept(verdict):
    said = verdict([*LINES[:3], *[LINES[2]] * 1000, *LINES[3:]])
    assert said["finding_count"] >= 1000
    assert len(said["findings"]) == 200
