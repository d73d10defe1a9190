"""An archive's files, as accidents and strangers leave them."""

import json
import random

import pytest

from paigow_api.v1.archive_pb2 import ArchiveBlock
from paigow_runtime.archive import files
from tests.tools.audit.archive.made_archives import MadeArchive, put
from tests.tools.audit.made_logs import EXPORTED_MS, START_MS, receipt, receipts_text


def segment(folder, draft):
    return folder / files.segment_path(draft.name)


def seal(folder, draft):
    return folder / files.seal_path(draft.name)


def reseal(folder, draft, content):
    put(folder, files.decode_seal(seal(folder, draft).read_bytes()), content)


def flip(path):
    content = bytearray(path.read_bytes())
    content[-9] ^= 1
    path.write_bytes(content)


def test_a_whole_archive_is_sound_and_says_what_it_leaves_open(folder, made, verdict, audit):
    said = verdict(folder)
    assert (said["sound"], said["tables"], said["rounds"]) == (True, 2, 20)
    assert (said["archive"]["segments"], said["archive"]["lines"]) == (10, 50)
    assert said["archive"]["trees"][0]["checkpoint"] == made.trees[1].note()
    assert said["unchecked"].keys() == {"wallets", "later_segments", "no_witness"}
    assert verdict(folder, "--jobs", 2) == said
    text = audit("verify", f"file://{folder}").output
    assert text.startswith("Sound.\nRedid 20 rounds at 2 tables")
    assert "without --key no signature was checked" in " ".join(text.split())


@pytest.mark.parametrize("number", [0, 4, 9])
@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda path: path.unlink(), "is missing"),
        (lambda path: path.write_bytes(path.read_bytes()[:100]), "is cut short, to 100 bytes"),
        (flip, "has been changed"),
    ],
)
def test_a_damaged_segment_is_one_finding_and_the_rest_is_checked(
    folder, made, verdict, number, damage, words
):
    draft = made.drafts[number]
    lost = json.loads(seal(folder, draft).read_text())["rounds"]
    damage(segment(folder, draft))
    said = verdict(folder)
    (detail,) = said["details"]
    assert detail.startswith(f"segment {draft.name} {words}")
    assert said["archive"]["damaged"][0]["segment"] == draft.name
    assert (said["rounds"], "lost_segments" in said["unchecked"]) == (20 - int(lost), True)


def test_a_forgery_is_still_found_after_a_lost_segment(made, tmp_path, verdict):
    made.drafts[6].shelf("lines").lines[0].stack_change += 1
    segment(made.write(tmp_path), made.drafts[2]).unlink()
    assert [each["rule"] for each in verdict(tmp_path)["findings"]] == ["segment", "statement"]


def test_a_segment_outlives_its_seal_and_is_told_from_an_abandoned_one(folder, made, verdict):
    one, two, three = made.drafts[3:6]
    seal(folder, two).unlink()
    seal(folder, three).write_text("{")
    seal(folder, one).unlink()
    for name in ("0000000004-000000000000", "0000000004-ffffffffffff"):
        (folder / "segments" / name).write_bytes(b"abandoned")
    said = verdict(folder)
    assert said["details"] == [
        f"segment {one.name} has lost its seal",
        f"segment {two.name} has lost its seal",
        f"segment {three.name} has a damaged seal",
    ]
    assert (said["rounds"], said["archive"]["unsealed"]["count"]) == (20, 2)


def test_a_changed_seal_is_told_from_a_changed_segment(folder, made, verdict):
    path = seal(folder, made.drafts[3])
    path.write_text(json.dumps(json.loads(path.read_text()) | {"hash": "AAAA"}))
    said = verdict(folder)
    assert said["details"] == [f"segment {made.drafts[3].name} has a damaged seal"]
    assert said["rounds"] == 20


def test_segments_that_went_with_their_seals_are_named_by_number(folder, made, verdict):
    for draft in made.drafts[:5]:
        segment(folder, draft).unlink()
        seal(folder, draft).unlink()
    assert verdict(folder)["details"] == [
        "segment 0000000001 to 0000000004 is missing, and so is its seal",
        f"segment {made.drafts[4].name} is missing, and so is its seal",
    ]


def test_a_lost_tail_cannot_be_seen_but_by_a_later_checkpoint(folder, made, verdict, save):
    for draft in made.drafts[7:]:
        segment(folder, draft).unlink()
        seal(folder, draft).unlink()
    said = verdict(folder)
    assert said["sound"]
    assert {"later_segments", "not_archived"} <= said["unchecked"].keys()
    kept = save(made.trees[1].note(), "checkpoint")
    assert verdict(folder, "--extends", kept)["extends"]["outcome"] == "unsettled"


def test_a_segment_that_was_sealed_anew_is_named_by_the_next(folder, made, verdict):
    draft = made.drafts[8]
    content = segment(folder, draft).read_bytes()
    *_, (offset, _) = files.packed_blocks(content)
    reseal(folder, draft, content[: offset - 4])
    assert verdict(folder)["details"][0].startswith(f"segment {draft.name} has been changed")


def test_after_a_restore_the_latest_history_counts_with_both_its_trees(logs, tmp_path, verdict):
    made = MadeArchive(logs).one_pass(START_MS + 12_000)
    taken_back = MadeArchive(logs).passes(3)
    taken_back.drafts[0] = made.drafts[0]
    taken_back.write(tmp_path)
    made.one_pass(EXPORTED_MS, epoch="second").write(tmp_path, at_ms=EXPORTED_MS + 100)
    said = verdict(tmp_path)
    assert (said["sound"], said["rounds"]) == (True, 20)
    assert [each["origin"] for each in said["archive"]["trees"]] == [
        "paigow/first",
        "paigow/second",
    ]
    assert said["archive"]["other_history"]["examples"] == [d.name for d in taken_back.drafts[1:]]
    assert "another history" in said["unchecked"]["other_history"]


def test_an_archivers_slow_clock_hides_no_segment(folder, made, verdict):
    path = seal(folder, made.drafts[-1])
    path.write_text(json.dumps(json.loads(path.read_text()) | {"at_ms": 1}))
    assert verdict(folder)["rounds"] == 20


def test_a_seal_that_an_editor_saved_still_counts(folder, made, verdict):
    path = seal(folder, made.drafts[-1])
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert verdict(folder)["rounds"] == 20


def test_stray_files_are_passed_over_and_named(folder, made, verdict):
    (folder / "backups").mkdir()
    copy = f"seals/{made.drafts[0].name} (1).json"
    for path in ("backups/one.tar", ".DS_Store", "segments/.DS_Store", copy):
        (folder / path).write_bytes(b"\0\0\0\1Bud1")
    said = verdict(folder)
    assert (said["sound"], said["archive"]["strays"]["count"]) == (True, 2)


def test_seals_cannot_lead_in_a_circle_or_out_of_the_store(folder, made, verdict):
    for draft, previous in ((made.drafts[0], made.drafts[-1].name), (made.drafts[4], "../../x")):
        path = seal(folder, draft)
        path.write_text(json.dumps(json.loads(path.read_text()) | {"previous": previous}))
    (folder / "seals/9999999999-000000000000.json").write_text("[" * 60_000)
    said = verdict(folder)
    assert [detail.partition(" has ")[2] for detail in said["details"]] == ["a damaged seal"] * 3
    assert said["rounds"] == 20


@pytest.mark.parametrize(
    ("block", "words"),
    [
        (b"\xff\xff\xff\xff", "claims more than 4 MB"),
        (b"\0\0\0\5 no frame", "does not decompress"),
        (files.pack(b"\xff"), "does not decode"),
        (files.pack(bytes(3 << 20)), "unpacks to over 20 times its size"),
        (ArchiveBlock(kind="leaves", name="x", leaves=[{}]), "belongs to no shelf"),
        (ArchiveBlock(kind="leaves", name="7", leaves=[{}]), "a tree that its header lacks"),
        (ArchiveBlock(kind="events", name="T", lines=[{}]), "nor a list of events"),
        (ArchiveBlock(kind="lines", name="P", lines=[{}] * 1001), "over 1,000 records"),
    ],
    ids=range(8),
)
def test_a_hostile_block_under_a_good_seal_is_named(folder, made, verdict, block, words):
    draft = made.drafts[-1]
    content = bytearray(segment(folder, draft).read_bytes())
    is_packed = isinstance(block, bytes)
    files.append_block(content, block if is_packed else files.pack(block.SerializeToString()))
    reseal(folder, draft, bytes(content))
    (detail,) = verdict(folder)["details"]
    assert detail.startswith(f"segment {draft.name} is malformed")
    assert words in detail


def test_bytes_changed_at_random_under_good_seals_give_a_verdict(logs, tmp_path, verdict):
    made, lot = MadeArchive(logs).one_pass(START_MS + 12_000), random.Random(1)
    (draft,) = made.drafts
    whole = segment(made.write(tmp_path), draft).read_bytes()
    outcomes = set()
    for _ in range(40):
        blocks = [files.unpack(packed) for _, packed in files.packed_blocks(whole)]
        block, content = lot.choice(blocks), bytearray()
        block[lot.randrange(len(block))] ^= 1 << lot.randrange(8)
        for each in blocks:
            files.append_block(content, files.pack(bytes(each)))
        reseal(tmp_path, draft, bytes(content))
        outcomes |= verdict(tmp_path)["rules"]
    assert {"segment", "tree", "statement", "ledger"} <= outcomes


def test_text_from_the_files_stays_text(made, tmp_path, audit):
    made.drafts[-1].add("events", "\x1b[2J", events=[b"\xff"])
    made.drafts[-1].add("lines", "\x1b[2J", lines=[{"entry_id": 2**64 - 1, "table_id": "\x07"}])
    (made.write(tmp_path) / "seals" / "\u202eevil").touch()
    result = audit("verify", tmp_path)
    assert (result.exit_code, r"\x1b[2J" in result.output) == (1, True)
    assert result.output.replace("\n", "").isprintable()


def test_what_is_no_archive_of_ours_cannot_be_read(made, tmp_path, verdict):
    assert "it is no archive, or an empty one" in verdict(tmp_path)["unreadable"]
    assert "AWS_ENDPOINT_URL" in verdict("http://127.0.0.1/bucket")["unreadable"]
    assert "version 2 of the format" in verdict(made.write(tmp_path, version=2))["unreadable"]
    for draft in made.drafts:
        seal(tmp_path, draft).unlink()
    assert "10 segments and no readable seal" in verdict(tmp_path)["unreadable"]


def test_options_that_need_an_export_are_refused(folder, logs, verdict, save):
    receipts = save(receipts_text([receipt(logs[0][-1])]), "receipts.json")
    assert "--receipts takes an export" in verdict(folder, "--receipts", receipts)["unreadable"]
    assert "only to a checkpoint" in verdict(folder, "--extends", receipts)["unreadable"]
