"""Shelves of blocks and the names of stores, on a real folder."""

import random

import pytest

from paigow_api.v1.archive_pb2 import ArchiveBlock, SegmentHeader
from paigow_api.v1.settlement_pb2 import StatementLine
from paigow_runtime.archive import files
from paigow_runtime.archive.reader import Archive
from paigow_runtime.archive.segment import FAN_OUT, Segment
from paigow_runtime.archive.shelves import Shelf
from paigow_runtime.objects import Missing, ObjectStore, StoreError, store_url
from paigow_settlement.store.archived import with_archived_lines


async def shelved(folder, blocks):
    """Returns a shelf with a block of lines for each list of entry ids."""
    shelf, segment = Shelf("lines", "ann"), Segment(SegmentHeader(segment="only"))
    for ids in blocks:
        lines = [StatementLine(entry_id=id) for id in sorted(ids)]
        segment.add(shelf, ArchiveBlock(lines=lines), min(ids), max(ids))
    await ObjectStore(str(folder)).put(files.segment_path("only"), bytes(segment.content))
    assert segment.is_in(bytes(segment.content))
    return shelf


async def test_a_shelfs_row_stays_small_and_one_record_takes_a_read_for_each_level(tmp_path):
    count = FAN_OUT**4 - 1
    shelf = await shelved(tmp_path, [[id] for id in range(1, count + 1)])
    assert len(shelf.refs) == 4 * (FAN_OUT - 1)
    archive = Archive(str(tmp_path))
    (block,) = await archive.between(shelf.refs, 77, 77)
    assert (block.lines[0].entry_id, len(archive._cache)) == (77, 4)


async def test_a_statement_pages_through_blocks_that_overlap_each_other_and_postgres(tmp_path):
    ids = random.Random(1).sample(range(1, 1000), 400)
    shelf = await shelved(tmp_path, [ids[at : at + 3] for at in range(0, 300, 3)])
    # Some rows were read from Postgres just before they were archived.
    kept = [StatementLine(entry_id=id) for id in sorted(ids[290:], reverse=True)]
    archive, found = Archive(str(tmp_path)), [1000]
    while page := await with_archived_lines(
        archive, shelf, found[-1], 9, [line for line in kept if line.entry_id < found[-1]][:9]
    ):
        found += [line.entry_id for line in page]
    assert found[1:] == sorted(ids, reverse=True)


def test_a_block_that_is_damaged_or_claims_too_much_is_refused():
    packed = files.pack(bytes(1000))
    for bad in (packed[:-2], b"\xff" + packed[1:], bytes([0, 0, 0, 9]) + packed[4:], b"\0\0\0\1"):
        with pytest.raises(files.Damaged):
            files.unpack(bad)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (" S3://rounds/club/ ", "s3://rounds/club"),
        ("gs://rounds//a/", "gs://rounds/a"),
        ("az://rounds", "az://rounds"),
        ("file:///srv/old%20rounds/", "/srv/old rounds"),
        ("/srv/100%20/./a/", "/srv/100%20/a"),
        ("~/rounds", "/home/club/rounds"),
    ],
)
def test_a_store_has_one_name_however_it_is_written(written, meant, monkeypatch):
    monkeypatch.setenv("HOME", "/home/club")
    assert store_url(written) == meant


@pytest.mark.parametrize(
    "written",
    [
        "s3:/rounds",
        "ftp://rounds",
        "s3://key:hush@rounds",
        "https://rounds.test",
        "file://a/b",
        " ",
    ],
)
def test_what_names_no_store_is_refused_without_repeating_it(written):
    with pytest.raises(ValueError, match=r"must be a folder|takes no password") as caught:
        store_url(written)
    assert "hush" not in str(caught.value)


async def test_a_folder_that_is_away_is_not_taken_for_an_empty_one(tmp_path):
    store = ObjectStore(str(tmp_path / "disk"))
    with pytest.raises(StoreError, match="is not a folder") as caught:
        await store.get("a")
    assert not isinstance(caught.value, Missing)
    store.make_folder()
    with pytest.raises(Missing):
        await store.get("a")
