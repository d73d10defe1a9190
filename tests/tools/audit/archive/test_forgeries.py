"""An operator rewrites what a segment says, and makes every index, hash and seal fit."""

import copy

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.v1.events_pb2 import Event
from tests.tools.audit.archive.made_archives import MadeArchive
from tests.tools.audit.made_logs import ANN, BEN, EXPORTED_MS, Game, table_id, the
from tests.tools.audit.made_proofs import Tree, Witness, rewritten, starting_chips

FIRST = table_id(1)


def swap_cards(events):
    one, other = the(events, "showdown", 4).showdown.hands
    one.cards[0], other.cards[0] = other.cards[0], one.cards[0]


def overpay(events):
    one, other = the(events, "showdown", 4).showdown.hands
    one.chips, other.chips = one.chips + 5, other.chips - 5


def drop_a_round(events):
    del events[the(events, "showdown", 3).seq : the(events, "showdown", 4).seq]
    for seq, event in enumerate(events, 1):
        event.seq = seq


@pytest.mark.parametrize(
    ("forge", "rule"), [(swap_cards, "deal"), (overpay, "payout"), (drop_a_round, "allowed")]
)
def test_a_changed_log_breaks_its_rule_and_is_not_its_leaves(logs, tmp_path, verdict, forge, rule):
    signed = copy.deepcopy(logs)
    forge(logs[0])
    said = verdict(MadeArchive(logs, signed).passes(4).write(tmp_path))
    assert {rule, "tree"} <= said["rules"]
    assert {each["table"] for each in said["findings"]} == {FIRST}
    assert said["finding_count"] <= 5


@pytest.fixture
def other_logs(logs):
    """In the fourth round a hand is set another way, and all stays within the rules."""
    return [rewritten(Game(1).sit(ANN, BEN).play(3)).play(6).events, logs[1]]


def test_a_log_rewritten_within_the_rules_is_not_its_leaves(logs, other_logs, tmp_path, verdict):
    (finding,) = verdict(MadeArchive(other_logs, logs).passes(4).write(tmp_path))["findings"]
    assert (finding["table"], finding["seq"]) == (FIRST, the(logs[0], "showdown", 4).seq)
    assert finding["detail"].endswith("tree says; the same goes for 6 later ones")


@pytest.mark.parametrize("kept", [range(4), [2]], ids=["every header", "one earlier header"])
def test_its_own_leaves_do_not_lead_to_what_was_signed(logs, other_logs, tmp_path, verdict, kept):
    true, forged = MadeArchive(logs).passes(4), MadeArchive(other_logs).passes(4)
    for number in kept:
        forged.drafts[number].trees = true.drafts[number].trees
    (detail,) = verdict(forged.write(tmp_path))["details"]
    assert "do not lead to the checkpoint in segment" in detail


def test_a_tree_signed_anew_fails_a_key_a_witness_or_a_kept_checkpoint(
    logs, other_logs, tmp_path, verdict, save
):
    true, forged, witness = (
        MadeArchive(logs).passes(2),
        MadeArchive(other_logs).passes(2),
        Witness(),
    )
    true.cosign = witness.cosignature
    forged.cosign = lambda _: witness.cosignature(true.trees[1])
    kept = save(Tree(logs, starting_chips(), until_ms=logs[0][-9].at_ms).note(), "checkpoint")
    said = verdict(true.write(tmp_path / "true"), "--witness", witness.key, "--extends", kept)
    assert (said["sound"], said["extends"]["outcome"]) == (True, "extends")
    assert said["archive"]["cosigned_ms"] == {witness.name: EXPORTED_MS}

    folder = forged.write(tmp_path / "forged")
    assert verdict(folder)["sound"]
    assert verdict(folder, "--witness", witness.key)["rules"] == {"witness"}
    assert verdict(folder, "--extends", kept)["rules"] == {"extends"}
    stranger = Ed25519PrivateKey.generate().public_key().public_bytes_raw()
    assert verdict(folder, key=stranger)["rules"] == {"signature"}
    assert "not signed by any key" in verdict(folder, "--extends", kept, key=b"")["unreadable"]


def test_a_tree_with_two_versions_of_a_round_is_found(logs, other_logs, tmp_path, verdict):
    made = MadeArchive([logs[0]], [logs[0], other_logs[0]]).passes(1)
    for leaf in made.drafts[0].shelf("leaves").leaves:
        if leaf.leaf not in Tree([logs[0]]).leaves:
            leaf.table_id = ""
    assert any("have one place" in detail for detail in verdict(made.write(tmp_path))["details"])


def pay_more(draft):
    """The statement agrees with the entry, and only the event does not."""
    entry = draft.shelf("entries", FIRST).entries[0]
    entry.postings[0].chips += 5
    draft.shelf("lines", entry.postings[0].player_id).lines[0].stack_change += 5


def repeat_an_id(draft):
    draft.shelf("entries", FIRST).entries[0].entry_id = 1001
    for player in (ANN, BEN):
        draft.shelf("lines", player).lines[0].entry_id = 1001


def add_an_event(draft):
    block = draft.shelf("events", FIRST)
    last = Event.FromString(block.events[-1])
    more = Event(table_id=FIRST, seq=last.seq + 1, at_ms=last.at_ms, version=1)
    more.sit_out_changed.player_id = ANN
    block.events.append(more.SerializeToString())


def setting(kind, name, field, value):
    def forge(draft):
        block = draft.shelf(kind, name)
        setattr([*block.lines, *block.leaves][-1], field, value)

    return forge


def dropping(kind, name):
    return lambda draft: draft.blocks.remove(draft.shelf(kind, name))


def repeating(kind, name):
    return lambda draft: draft.blocks.append(draft.shelf(kind, name))


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (pay_more, "its round entry should post"),
        (dropping("entries", FIRST), "its round entry is lost"),
        (repeat_an_id, "more than one entry has the id 1001"),
        (setting("lines", ANN, "stack_change", 999), "has a line that is not what entry"),
        (setting("lines", ANN, "reason", "a fine"), "has a line that is not what entry"),
        (setting("lines", ANN, "at_ms", 1), "otherwise than its event"),
        (setting("lines", ANN, "table_id", "ELSEWHERE"), "which is not theirs"),
        (dropping("lines", ANN), "has 0 lines for entry"),
        (repeating("lines", ANN), "has 2 lines for entry"),
        (dropping("events", FIRST), "and the archived log has none"),
        (repeating("events", FIRST), "it is in the archive twice"),
        (add_an_event, "so no leaf there covers it"),
        (dropping("leaves", "1"), "of which the archive has"),
        (repeating("leaves", "1"), "comes where leaf"),
        (setting("leaves", "1", "table_id", ""), "checkpoint has no leaf for it"),
        (setting("leaves", "1", "round", 99), "is not what its leaf in the tree says"),
        (setting("places", f"1/{FIRST}", "index", 1), "is not where the tree has its leaf"),
        (setting("places", f"1/{FIRST}", "seq", 2), "is no archived showdown or closing"),
        (dropping("places", f"1/{FIRST}"), "it has no place, and a later one has"),
        (repeating("places", f"1/{FIRST}"), "its place is a repeat"),
    ],
)
def test_a_change_to_any_shelf_is_found(logs, tmp_path, verdict, forge, words):
    made = MadeArchive(logs).passes(4)
    forge(made.drafts[1])
    details = verdict(made.write(tmp_path))["details"]
    assert any(words in detail for detail in details), details


@pytest.mark.parametrize("field", ["first", "last", "last_round", "offset", "level"])
def test_an_index_that_would_mislead_a_service_is_found(made, tmp_path, verdict, field):
    def meddle(shelves):
        if len(refs := shelves["events", FIRST].refs) == 5:
            setattr(refs[2], field, getattr(refs[2], field) + 1)

    (detail,) = verdict(made.write(tmp_path, meddle=meddle))["details"]
    assert f"an index of the events of {FIRST} is not true to its blocks" in detail
