"""A history that is rewritten within the rules verifies, until a player shows what they kept."""

import json
from base64 import b64encode

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.v1 import events_pb2 as ev
from paigow_api.v1.audit_pb2 import Lineage, Manifest, Selection
from paigow_rules import house_way, legal_settings
from tests.tools.audit.made_logs import (
    ANN,
    BEN,
    PUBLIC_KEY,
    START_MS,
    Game,
    chained,
    export_lines,
    receipt,
    receipts_text,
    the,
)

OTHER_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))

HOUR = 3_600_000


def after_one_round():
    return Game().sit(ANN, BEN).play(1)


@pytest.fixture
def true():
    """What really happened: three rounds."""
    events = after_one_round().play(2).events
    chained(events)
    return events


def witnessed(events, number):
    """What Ann saw before a round, and the value that she revealed in the one before."""
    seed = the(events, "round_dealt", number - 1).round_dealt.next_seed
    value = the(events, "hand_submitted", 2 * number - 3).hand_submitted.entropy
    return {
        "reference": f"{events[0].table_id}-{number}",
        "seedHash": b64encode(seed.hash).decode(),
        "entropy": b64encode(value).decode(),
    }


@pytest.fixture
def caught(verdict):
    """The findings against a log that verifies by itself."""

    def run(logs, kept, seen=(), **claims):
        assert verdict(export_lines(logs, **claims))["sound"]
        return verdict(export_lines(logs, **claims), receipts=receipts_text(kept, seen))

    return run


def test_an_honest_log_agrees_with_all_that_was_kept(true, caught):
    said = caught([true], map(receipt, true), [witnessed(true, 2), witnessed(true, 3)])
    assert said["sound"]
    assert (said["receipts"], said["witnessed_seeds"], said["witnessed_entropy"]) == (17, 2, 2)


def test_a_history_signed_again_with_the_real_key(true, caught):
    game = Game().sit(ANN).sit(BEN, chips=50_000).play(3)
    kept = the(true, "round_dealt", 3)
    (finding,) = caught([game.events], [receipt(kept)])["findings"]
    assert (finding["seq"], finding["rule"]) == (kept.seq, "receipt")
    assert "after a different history" in finding["detail"]


def test_a_swapped_setting(true, caught):
    game = after_one_round()
    game.deal()
    cards = game.cards(ANN)
    game.submit(ANN, setting=next(s for s in legal_settings(cards) if s != house_way(cards)))
    game.finish_round()
    kept = the(true, "hand_submitted", 3)
    (finding,) = caught([game.events], [receipt(kept)])["findings"]
    assert (finding["seq"], finding["rule"]) == (kept.seq, "receipt")
    assert f"submitted with {kept.hand_submitted.low_positions[:]} low, and" in finding["detail"]


def test_a_false_timeout(true, caught):
    game = after_one_round()
    game.deal()
    game.time_out()
    kept = the(true, "hand_submitted", 3)
    (finding,) = caught([game.events], [receipt(kept)])["findings"]
    assert (finding["seq"], finding["rule"]) == (kept.seq, "receipt")
    assert f"has the hand of {ANN} set by the house" in finding["detail"]


def test_a_tail_that_the_operator_cut_off(true, caught):
    assert caught([true[:-4]], [receipt(true[-1])])["found"] == [(len(true), "receipt")]


def test_a_table_that_the_operator_left_out(true, caught):
    (finding,) = caught([Game(2).events], [receipt(true[-1])])["findings"]
    assert finding["table"] == true[0].table_id
    assert "lacks it" in finding["detail"]


@pytest.mark.parametrize(
    "claims",
    [
        {"selection": Selection(table_id=Game(2).table.id)},
        {"selection": Selection(until_ms=START_MS + 1000)},
        {"selection": Selection(since_ms=START_MS + 3_600_000)},
        {"began_ms": START_MS},
    ],
)
def test_a_receipt_from_outside_the_selection_is_not_checked_and_says_so(true, caught, claims):
    said = caught([Game(2).events], [receipt(true[-1])], **claims)
    assert (said["sound"], said["receipts"]) == (True, 0)
    assert true[0].table_id in said["unchecked"]["receipts_outside"]


def test_a_seed_that_was_changed_together_with_its_commitment(true, caught):
    game = Game().sit(ANN, BEN)
    game.random.random()  # So that the next nonce is another.
    assert caught([game.play(2).events], [], [witnessed(true, 2)])["found"] == [(13, "seed")]


def test_a_reveal_that_the_operator_dropped(true, caught):
    game = Game().sit(ANN, BEN)
    game.deal()
    game.submit(ANN, reveal=False)
    game.finish_round()
    assert caught([game.play(1).events], [], [witnessed(true, 2)])["found"] == [(13, "entropy")]


def test_a_forged_receipt_proves_nothing_against_the_log(true, caught):
    forged = ev.Event.FromString(true[-1].SerializeToString())
    forged.showdown.hands[0].chips = 9000
    said = caught([true], [receipt(forged, signer=OTHER_KEY)])
    assert said["found"] == [(forged.seq, "signature")]


def test_the_current_key_vouches_for_a_retired_one(true, caught):
    retired = Manifest.Key(key_id="old", public_key=OTHER_KEY.public_key().public_bytes_raw())
    said = caught([true], [receipt(true[-1], signer=OTHER_KEY)], keys=[retired])
    assert (said["sound"], said["receipts"]) == (True, 1)


def test_a_logged_restore_explains_a_receipt_from_the_future_that_it_lost(true, caught):
    game = after_one_round()
    game.now_ms += 3_600_000
    game.reset_dealer(ev.VOID_CAUSE_RESTORE, "second")
    lost, older = the(true, "showdown", 2), the(true, "showdown", 1)
    kept = [receipt(lost), receipt(older)]
    said = caught([game.play(2).events], kept, [witnessed(true, 2)], epoch="second")
    assert (said["sound"], said["receipts"]) == (True, 1)
    assert said["remarks"]["receipts_lost_in_restore"]["count"] == 1
    assert caught([game.events], [receipt(lost, epoch="second")], epoch="second")["found"] == [
        (lost.seq, "receipt")
    ]


@pytest.mark.parametrize(
    ("kept_until", "restored", "epoch", "found"),
    [
        (-HOUR, HOUR, "first", []),
        (HOUR, 2 * HOUR, "first", ["receipt"]),
        (-2 * HOUR, -HOUR, "first", ["receipt"]),
        (-HOUR, HOUR, "second", ["receipt"]),
    ],
)
def test_a_restore_explains_a_missing_table_only_for_the_time_that_it_lost(
    true, caught, kept_until, restored, epoch, found
):
    at_ms = true[-1].at_ms
    lost = Lineage.Restore(epoch="second", kept_until_ms=at_ms + kept_until, at_ms=at_ms + restored)
    kept = [receipt(true[-1], epoch=epoch)]
    said = caught([], kept, epoch="second", lineage=Lineage(restores=[lost]))
    assert [rule for _, rule in said["found"]] == found
    assert said["remarks"]["receipts_lost_in_restore"]["count"] == (not found)


def test_a_dealer_reset_excuses_what_was_seen_of_the_next_round_and_says_so(true, caught):
    game = after_one_round()
    game.reset_dealer(ev.VOID_CAUSE_LOST_KEY)
    said = caught([game.play(2).events], [], [witnessed(true, 2)])
    assert said["sound"]
    assert f"{game.table.id}-2" in said["unchecked"]["witnessed_void"]


def test_a_new_epoch_without_a_logged_restore_excuses_nothing(true, caught):
    (finding,) = caught([true[:-4]], [receipt(true[-1])], epoch="second")["findings"]
    assert "no restore is logged" in finding["detail"]


def test_a_downloaded_round_verifies_on_its_own(true, audit, save, verdict):
    kept = [receipt(the(true, "hand_submitted", 3)), receipt(the(true, "showdown", 2))]
    text = receipts_text(kept, [witnessed(true, 2)])
    said = verdict(text)
    assert (said["sound"], said["rounds"], said["receipts"]) == (True, 1, 2)
    assert (said["witnessed_seeds"], said["witnessed_entropy"]) == (1, 1)
    assert list(said["unchecked"]) == ["no_export"]
    from_windows = json.dumps(json.loads(text), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert verdict(from_windows.encode("utf-16")) == said
    assert "no signature was checked" in audit("verify", save(text)).stdout


def test_on_its_own_a_round_with_no_seed_hash_says_what_is_missing(true, verdict):
    said = verdict(receipts_text([receipt(true[-1])]))
    assert f"{true[0].table_id}-3" in said["unchecked"]["unwitnessed"]


def test_on_its_own_a_wrong_payout_seed_entropy_or_signature_fails(true, verdict):
    ended, seen = the(true, "showdown", 2), witnessed(true, 2)
    for field, rule in [("seedHash", "seed"), ("entropy", "entropy")]:
        text = receipts_text([receipt(ended)], [seen | {field: "b3RoZXI="}])
        assert verdict(text)["found"] == [(ended.seq, rule)]
    assert verdict(receipts_text([receipt(ended, signer=OTHER_KEY)]))["found"] == [
        (ended.seq, "signature")
    ]
    honest = receipt(ended)
    ended.showdown.hands[0].chips += 10
    assert verdict(receipts_text([receipt(ended)]))["found"] == [(ended.seq, "payout")]
    assert verdict(receipts_text([honest, receipt(ended)]))["found"] == [(ended.seq, "receipt")]


def test_on_its_own_a_showdown_is_held_to_the_submits_receipt(true, verdict):
    submitted, ended = the(true, "hand_submitted", 3), the(true, "showdown", 2)
    low = submitted.hand_submitted.low_positions
    low[:] = [0, 1] if low[:] != [0, 1] else [0, 2]
    text = receipts_text([receipt(submitted), receipt(ended)])
    assert verdict(text)["found"] == [(ended.seq, "setting")]


def test_a_receipts_file_may_have_nulls_and_the_protos_own_names(true, verdict):
    text = receipts_text([receipt(true[-1])])
    respelt = json.loads(text.replace('"keyId"', '"key_id"')) | {"witnessed": None}
    assert verdict(text)["sound"]
    assert verdict(json.dumps(respelt)) == verdict(text)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "it is in format 2"),
        ({"format": "other"}, '"format" is "paigow-receipts"'),
        ({"receipts": []}, "holds no receipt"),
        ({"receipts": {"a": 1}}, "not a list of objects"),
        ({"receipts": [{"event": "@@"}]}, 'the "event" of receipt 1 is not base64'),
        ({"receipts": [{"event": "AAAA"}]}, "receipt 1 does not hold an event"),
        ({"receipts": [{"event": 5}]}, "not ASCII text"),
        ({"witnessed": [{"reference": "41"}]}, "not a round's reference"),
        ({"i_won": 9000}, '"i_won", which is not part of the format'),
        ({"receipts": [{"note": ""}]}, 'receipt 1 has "note", which is not part of the format'),
        ({f"note {n}": n for n in range(50)}, '"note 0", which is not part of the format'),
        ({"receipts": [None]}, 'its "receipts" is not a list of objects'),
        ({"witnessed": [{"seedHash": "@"}]}, 'the "seedHash" of witnessed round 1 is not base64'),
        ({"\ud800": 1}, "it has a member whose name is not text"),
        ({"witnessed": [{}] * 200_000}, "more than 300,000 values"),
    ],
)
def test_a_bad_receipts_file_is_refused_with_the_cause(true, verdict, change, cause):
    text = json.dumps(json.loads(receipts_text([receipt(true[-1])])) | change)
    assert cause in verdict(text)["unreadable"]
    assert cause in verdict(export_lines([true]), receipts=text)["unreadable"]


@pytest.mark.parametrize(
    "written",
    [
        f"# kept in March\r\n{PUBLIC_KEY.hex().upper()}  key  current\r\n".encode("utf-16"),
        json.dumps({"keys": [{"publicKey": b64encode(PUBLIC_KEY).decode()}]}).encode(),
        b64encode(PUBLIC_KEY),
    ],
)
def test_a_key_may_be_kept_in_several_ways(true, audit, save, written):
    result = audit("verify", save(export_lines([true])), "--key", save(written, "operator.keys"))
    assert result.exit_code == 0
    assert "by a key that you trust" in result.stdout


def test_a_key_that_is_none_is_refused_rather_than_ignored(true, audit, save):
    for key in (PUBLIC_KEY.hex()[:-1], save("", "empty.keys"), save('{"keys": {}}', "ring.json")):
        result = audit("verify", save(export_lines([true])), "--key", key)
        assert result.exit_code == 2
        assert "cannot read --key" in result.stderr
