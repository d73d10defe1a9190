"""A lock that a player kept binds the operator, with the log or without it."""

from base64 import b64encode
from copy import deepcopy
from itertools import permutations

import pytest

from paigow_api.v1 import events_pb2 as ev
from paigow_table.domain import commands
from tests.tools.audit.made_logs import (
    ANN,
    BEN,
    CAT,
    Game,
    chained,
    export_lines,
    receipt,
    receipts_text,
    the,
)

OTHER = bytes(32)


def after_one_round():
    return Game(cuts=True).sit(ANN, BEN).sit(CAT, old=True).play(1)


def last(game, kind):
    chained(game.events)
    return the(game.events, kind, -1)


def witnessed(game):
    """What Ann saw of the last lock, and the share that she answered it with."""
    lock = last(game, "round_locked").round_locked
    return {
        "reference": f"{game.table.id}-{lock.round}",
        "seedHash": b64encode(lock.seed_hash).decode(),
        "entropy": b64encode(game.shares[lock.cutters[0].commitment]).decode(),
    }


def kept_of(game, epoch="first"):
    return [receipt(last(game, kind), epoch=epoch) for kind in ("round_locked", "showdown")]


def locked_again():
    """The same round as `after_one_round().lock()`, locked one event later at a higher bet."""
    game = after_one_round()
    game.do(commands.SetBet(ANN, 100))
    return game.lock()


def restored():
    game = after_one_round()
    game.now_ms += 3_600_000
    game.reset_dealer(ev.VOID_CAUSE_RESTORE, "second")
    game.commit(ANN, BEN)
    return game.play(1)


def test_an_honest_round_agrees_with_its_lock_and_the_players_share(verdict):
    game = after_one_round().play(1)
    text = receipts_text(kept_of(game), [witnessed(game)])
    for said in (verdict(text), verdict(export_lines([game.events]), receipts=text)):
        assert (said["sound"], said["receipts"], said["witnessed_entropy"]) == (True, 2, 1)
        assert said["cut"]["rounds_no_person_cut"]["count"] == 0


def test_a_kept_lock_shows_that_the_seed_was_fixed(verdict):
    said = verdict(receipts_text(kept_of(after_one_round())))
    assert list(said["unchecked"]) == ["no_export"]


def test_a_lock_with_no_showdown_is_named_as_unchecked(verdict):
    game = after_one_round().lock()
    said = verdict(receipts_text([receipt(last(game, "round_locked"))] * 2))
    assert (said["sound"], said["receipts"]) == (True, 1)
    assert f"{game.table.id}-2" in said["unchecked"]["locks_without_showdown"]


def test_a_share_that_missed_the_cut_is_counted_and_is_no_accusation(verdict):
    game = after_one_round().lock().cut(missing=[ANN, BEN]).finish_round()
    seen, reference = [witnessed(game)], f"{game.table.id}-2"
    alone = verdict(receipts_text(kept_of(game), seen))
    by_the_logs_lock = verdict(export_lines([game.events]), receipts=receipts_text([], seen))
    dealt = last(game, "round_dealt")
    by_the_kept_lock = verdict(
        export_lines([game.events], first_seq=dealt.seq, selection={"since_ms": dealt.at_ms}),
        receipts=receipts_text(kept_of(game)[:1], seen),
    )
    assert alone["cut"]["missed_cuts"]["count"] == 2
    assert alone["cut"]["rounds_no_person_cut"]["examples"] == [reference]
    for said in (alone, by_the_logs_lock, by_the_kept_lock):
        assert said["sound"]
        assert said["cut"]["own_shares_left_out"]["examples"] == [reference]


def test_a_missing_value_that_no_lock_asked_for_is_still_a_finding(verdict):
    game = after_one_round().play(1)
    text = receipts_text(kept_of(game), [witnessed(game) | {"entropy": b64encode(OTHER).decode()}])
    assert verdict(text)["found"] == [(game.table.seq, "entropy")]


def test_two_locks_of_one_round_are_proof_by_themselves(verdict):
    first, second = (last(g, "round_locked") for g in (after_one_round().lock(), locked_again()))
    (finding,) = verdict(receipts_text([receipt(first), receipt(second)]))["findings"]
    assert (finding["seq"], finding["rule"]) == (second.seq, "lock")
    assert f"2 different locks of round 2, the first as event {first.seq}" in finding["detail"]
    assert verdict(receipts_text([receipt(first), receipt(second, epoch="second")]))["sound"]
    twin = deepcopy(first)
    twin.round_locked.seed_hash = OTHER
    found = verdict(receipts_text([receipt(first), receipt(twin)]))["found"]
    assert found == [(first.seq, "lock"), (first.seq, "receipt")]


def test_a_restore_does_not_excuse_two_locks_in_the_time_that_it_lost(verdict):
    kept = [receipt(last(g, "round_locked")) for g in (after_one_round().lock(), locked_again())]
    said = verdict(export_lines([restored().events], epoch="second"), receipts=receipts_text(kept))
    assert [rule for _, rule in said["found"]] == ["lock"]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda lock: setattr(lock.terms, "bet", 20), "the bet or the pay table"),
        (lambda lock: setattr(lock.players[2], "seat", 5), "the players and seats"),
        (lambda lock: setattr(lock, "seed_hash", OTHER), "the seed"),
        (lambda lock: setattr(lock.entropy[0], "value", OTHER), "does not begin with the values"),
        (lambda lock: lock.entropy.pop(), "the shares"),
        (lambda lock: lock.cutters.pop(), "the shares"),
        (lambda lock: setattr(lock.cutters[1], "commitment", OTHER), "the shares"),
    ],
)
def test_a_showdown_that_contradicts_the_kept_lock(verdict, change, why):
    game = after_one_round().play(1)
    lock, ended = last(game, "round_locked"), last(game, "showdown")
    change(lock.round_locked)
    (finding,) = verdict(receipts_text([receipt(lock), receipt(ended)]))["findings"]
    assert (finding["seq"], finding["rule"]) == (ended.seq, "lock")
    assert why in finding["detail"]


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda lock: lock.cutters.add(player_id="nobody", commitment=OTHER), "the cutters"),
        (lambda lock: lock.cutters.append(lock.cutters[-1]), "the cutters"),
        (lambda lock: lock.cutters.reverse(), "the cutters"),
        (lambda lock: lock.players.append(lock.players[-1]), "a player twice"),
    ],
)
def test_a_lock_that_leaves_the_server_a_choice_of_decks_is_proof_by_itself(verdict, change, why):
    lock = last(after_one_round().lock(), "round_locked")
    change(lock.round_locked)
    (finding,) = verdict(receipts_text([receipt(lock)]))["findings"]
    assert (finding["seq"], finding["rule"]) == (lock.seq, "lock")
    assert why in finding["detail"]


def test_the_heading_of_the_remarks_is_printed_only_over_some(audit, save):
    def printed(game):
        return audit("verify", save(receipts_text(kept_of(game)))).stdout

    assert "Redid 1 round" in (plain := printed(after_one_round()))
    assert "worth a look" not in plain
    assert "worth a look\n  " in printed(after_one_round().lock().cut(missing=[BEN]).finish_round())


@pytest.mark.parametrize(
    ("told", "why"), [(after_one_round, "lacks it"), (locked_again, "has a bet_set event")]
)
def test_a_kept_lock_that_the_log_lacks(verdict, told, why):
    lock = last(after_one_round().lock(), "round_locked")
    said = verdict(export_lines([told().events]), receipts=receipts_text([receipt(lock)]))
    assert said["found"] == [(lock.seq, "receipt")]
    assert "signed a lock of round 2" in said["findings"][0]["detail"]
    assert why in said["findings"][0]["detail"]


def test_a_restore_explains_a_lock_that_it_lost_and_the_share_sent_for_it(verdict):
    lost, told = after_one_round().play(1).lock(), restored().play(1)
    kept = [receipt(last(lost, "round_locked")), *kept_of(told, "second")]
    text = receipts_text(kept, [witnessed(lost)])
    said = verdict(export_lines([told.events], epoch="second"), receipts=text)
    assert (said["sound"], said["remarks"]["receipts_lost_in_restore"]["count"]) == (True, 1)
    assert verdict(text)["sound"]


def crooked_files():
    game, again = after_one_round().play(1), restored()
    lock, ended = kept_of(game)
    overpaid = deepcopy(last(game, "showdown"))
    overpaid.showdown.hands[0].chips += 10
    yield [lock, ended, receipt(last(locked_again(), "round_locked"))], [], False
    yield [lock, ended, receipt(overpaid)], [], False
    yield [ended, kept_of(again, "second")[1]], [witnessed(game), witnessed(again)], True


@pytest.mark.parametrize("number", range(3), ids=["two locks", "two showdowns", "two epochs"])
def test_the_order_of_the_receipts_does_not_matter(verdict, number):
    kept, seen, is_sound = list(crooked_files())[number]
    export = list(export_lines([after_one_round().play(1).events]))
    texts = [receipts_text(k, s) for k in permutations(kept) for s in permutations(seen)]
    verdicts = [(verdict(text), verdict(export, receipts=text)) for text in texts]
    assert verdicts == verdicts[:1] * len(texts)
    assert verdicts[0][0]["sound"] == is_sound
