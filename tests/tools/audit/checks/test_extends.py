"""`--extends` holds an export to an earlier export or checkpoint."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.v1.events_pb2 import VOID_CAUSE_RESTORE
from paigow_api.v1.settlement_pb2 import ENTRY_KIND_GRANT
from tests.tools.audit.made_logs import (
    ANN,
    BEN,
    EXPORTED_MS,
    PUBLIC_KEY,
    Game,
    export_lines,
    receipts_text,
    table_id,
    the,
)
from tests.tools.audit.made_proofs import Export, Tree, Witness, minted, rewritten, starting_chips

HOUR_MS = 3_600_000
ENTRIES = starting_chips()
ONE_TABLE = {"table_id": table_id(1)}
STRANGER = Ed25519PrivateKey.from_private_bytes(bytes(32))


def played(rounds):
    """Plays a round an hour."""
    game = Game().sit(ANN, BEN)
    for _ in range(rounds):
        game.play(1).now_ms += HOUR_MS
    return game


SHORT, LONG, FORK = played(2).events, played(4).events, rewritten(played(1)).play(2).events


def exported(events, entries=ENTRIES, tree=None, **claims):
    """Takes an export just after the log's last event, unless told when."""
    return Export([events], entries, tree, **{"began_ms": events[-1].at_ms + 1, **claims}).lines()


@pytest.fixture
def compare(audit, save):
    def run(new, old, *options):
        given = save(new), "--extends", save(old, "earlier"), "--key", PUBLIC_KEY.hex(), *options
        result = audit("verify", *given, "--json")
        said = json.loads(result.stdout)
        if "unreadable" in said:
            return result.exit_code, said["unreadable"]
        assert {each["rule"] for each in said["findings"]} <= {"extends"}
        told = [each["detail"] for each in said["findings"]]
        told += said["extends"]["taken_back"] + said["extends"]["unsettled"]
        return result.exit_code, " | ".join([said["extends"]["outcome"], *told])

    return run


def test_a_log_that_grew_extends_whatever_was_kept_of_it(compare):
    note = Tree([SHORT], ENTRIES).note()
    as_windows_saves = (note + "\n").replace("\n", "\r\n").encode("utf-16")
    kept = exported(SHORT), exported(SHORT, selection=ONE_TABLE), note, as_windows_saves
    for old in (*kept, export_lines([SHORT]), exported(LONG)):
        assert compare(exported(LONG), old) == (0, "extends")
    assert compare(export_lines([LONG]), export_lines([SHORT])) == (0, "extends")
    assert compare(exported(LONG), exported(SHORT), "--jobs", 2) == (0, "extends")


def test_two_auditors_who_were_given_different_logs_find_out_either_way_round(compare):
    for one, other in ((LONG, FORK), (FORK, LONG), (SHORT, FORK), (FORK, SHORT)):
        for claims in ({}, {"selection": ONE_TABLE}):
            status, told = compare(exported(one, **claims), exported(other, **claims))
            assert (status, "the operator signed two histories" in told) == (1, True)
            assert "changed since the earlier export: round" in told
    status, told = compare(exported(FORK), Tree([SHORT], ENTRIES).note())
    assert (status, "the checkpoints disagree in their first 6 leaves" in told) == (1, True)


def test_a_change_after_the_last_showdown_is_named_too(compare):
    dealt, sat_down = played(1).lock().events, played(1).sit("C" * 16).events
    assert compare(exported(sat_down), exported(dealt)) == (
        1,
        "differs | changed since the earlier export: the last events, up to event 10",
    )


def test_a_minted_entry_that_was_changed_or_lost_is_named(compare):
    old = exported(SHORT, [*ENTRIES, *(minted(n, ANN, 10**9, ENTRY_KIND_GRANT) for n in (7, 8, 9))])
    _, told = compare(exported(LONG, [*ENTRIES, minted(8, ANN, 1, ENTRY_KIND_GRANT)]), old)
    assert "changed since the earlier export: 1 minted entry (8)" in told
    assert "lost since the earlier export: 2 minted entries (7, 9)" in told


def test_a_tree_that_was_cut_back_is_caught_once_the_order_is_known(compare):
    witness, tree = Witness(), Tree([LONG], ENTRIES)
    shorter = Tree([SHORT], ENTRIES)
    new = exported(
        LONG, tree=shorter, began_ms=EXPORTED_MS, cosignatures=witness.cosignature(shorter)
    )
    assert compare(new, exported(LONG)) == (1, "differs | the tree was cut back from 8 leaves to 6")
    note = tree.note(witness.cosignature(tree, EXPORTED_MS - HOUR_MS))
    status, told = compare(new, note)
    assert (status, "If you saved it before this export was taken" in told) == (3, True)
    status, told = compare(new, note, "--witness", witness.key)
    assert (status, "the tree was cut back" in told) == (1, True)


def test_it_says_when_the_files_cannot_settle_the_question(compare, audit, save):
    note, until_ms = Tree([SHORT], ENTRIES).note(), the(LONG, "round_dealt", 3).at_ms
    for new, old, why in (
        (exported(SHORT), exported(LONG), "rounds 3 to 4, up to event 21. If it is the later"),
        (exported(LONG, selection=ONE_TABLE), exported(SHORT), "holds: 3 minted entries"),
        (exported(LONG, selection={"until_ms": until_ms}), export_lines([LONG]), "rounds 3 to 4"),
        (exported(LONG, selection=ONE_TABLE), note, "It takes a whole export"),
        (export_lines([LONG]), note, "This export has no checkpoint"),
    ):
        status, told = compare(new, old)
        assert (status, told.split(" | ")[0], why in told) == (3, "unsettled", True), told
    shown = audit(
        "verify", save(exported(SHORT)), "--extends", save(exported(LONG), "later")
    ).output
    assert shown.startswith("The log is sound, but these files cannot settle whether it extends")


def test_a_window_that_starts_where_the_last_one_ended_continues_its_chain(compare):
    at_ms = the(LONG, "round_dealt", 3).at_ms
    later = exported(LONG, selection={"since_ms": at_ms})
    assert compare(later, export_lines([SHORT])) == (0, "extends")
    assert compare(later, export_lines([rewritten(played(1)).events]))[0] == 1


def restored(kept_until_ms, lineage=True):
    """Takes the log back to round 2, and plays another round 3."""
    game = played(2)
    game.now_ms = at_ms = LONG[-1].at_ms + HOUR_MS
    game.reset_dealer(VOID_CAUSE_RESTORE, "second")
    tree = Tree([game.play(1).events], ENTRIES, epoch="second", previous=Tree([SHORT], ENTRIES))
    restores = [{"epoch": "second", "kept_until_ms": kept_until_ms, "at_ms": at_ms}] * lineage
    return exported(game.events, tree=tree, epoch="second", lineage={"restores": restores})


def test_what_a_restore_took_back_is_named(compare):
    new = restored(SHORT[-1].at_ms)
    assert compare(new, exported(SHORT)) == (0, "extends")
    lost = "restored | at table T0000001, rounds 3 to 4, up to event 21"
    assert compare(new, exported(LONG)) == (3, lost)
    assert compare(new, export_lines([LONG], began_ms=LONG[-1].at_ms)) == (3, lost)
    status, told = compare(new, Tree([LONG], ENTRIES).note())
    assert (status, told.startswith("restored | the last 2 leaves of that checkpoint")) == (3, True)
    status, told = compare(exported(LONG), new)
    assert (status, "is of another epoch. If it is the later" in told) == (3, True)


def test_a_restore_excuses_only_its_own_time(compare):
    status, told = compare(restored(LONG[-1].at_ms), exported(LONG))
    assert (status, "changed since the earlier export: round 3" in told) == (1, True)
    assert "at table T0000001, round 4" in told
    status, told = compare(restored(0, lineage=False), exported(SHORT))
    assert (status, "the manifest lists no restore" in told) == (1, True)
    other = rewritten(played(1)).events
    for old in (exported(other), Tree([other], ENTRIES).note()):
        assert "signed two histories" in compare(restored(0), old)[1]


def test_an_earlier_file_that_is_no_evidence_is_refused_by_name(compare):
    for old, cause in (
        (export_lines([FORK], signer=STRANGER), "the manifest is not signed by a trusted key"),
        (Tree([FORK]).note(signer=STRANGER), "it is not signed by any key"),
        (exported(SHORT)[:-1], "the file was cut short"),
        ("404 page not found\n", "it is neither an export nor a checkpoint"),
        (receipts_text([]), "give it with --receipts"),
        ("", "it is empty"),
    ):
        status, told = compare(exported(LONG), old)
        assert (status, told.startswith("cannot use --extends"), cause in told) == (2, True, True)


def test_an_earlier_export_that_broke_a_rule_is_evidence_of_the_cover_up(compare):
    crooked = played(2).events
    the(crooked, "showdown", 2).showdown.hands[0].chips += 10
    status, told = compare(exported(LONG), export_lines([crooked]))
    assert (status, "changed since the earlier export: round 2" in told) == (1, True)
    status, told = compare(exported(LONG), exported(FORK, tree=Tree([LONG], ENTRIES)))
    assert (status, "changed since the earlier export: rounds 2 to 4" in told) == (1, True)
