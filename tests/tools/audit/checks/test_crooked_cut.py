"""The operator breaks a rule of the cut, recomputes the chain, and signs with the real key."""

import random
from copy import deepcopy

import pytest

from paigow_api.v1 import events_pb2 as ev
from paigow_rules import commitment, cut_commitment
from paigow_table.domain import commands
from tests.tools.audit.checks.test_crooked_operator import redeal, scramble
from tests.tools.audit.made_logs import ANN, BEN, CAT, DAN, Game, export_lines, the

OTHER = bytes(32)


def between_rounds(**rules):
    """Ann and Ben cut, and Cat's client reveals a value with each Submit."""
    return Game(cuts=True, **rules).sit(ANN, BEN).sit(CAT, old=True).play(1)


def locked(**rules):
    return between_rounds(**rules).lock()


@pytest.fixture
def finding(verdict):
    """The one finding, which must be at the last event."""

    def run(events, **options):
        (found,) = verdict(export_lines([events], lag=1, **options))["findings"]
        assert found["seq"] == len(events)
        return found["rule"], found["detail"]

    return run


def assign(message, **fields):
    for name, value in fields.items():
        setattr(message, name, value)


@pytest.mark.parametrize(
    ("change", "rule", "why"),
    [
        (lambda lock: lock.ClearField("cutters"), "lock", "nobody is to cut"),
        (lambda lock: lock.cutters.pop(), "lock", "is not asked to cut"),
        (lambda lock: lock.cutters.reverse(), "lock", "in its order"),
        (lambda lock: lock.cutters.append(lock.cutters[1]), "lock", "in its order"),
        (lambda lock: lock.cutters.add(player_id=DAN, commitment=OTHER), "lock", "not players"),
        (lambda lock: lock.cutters.add(player_id=CAT, commitment=OTHER), "lock", "not in force"),
        (lambda lock: lock.cutters.add(player_id=CAT, wait_ms=2000), "lock", "not in force"),
        (lambda lock: assign(lock.cutters[0], commitment=OTHER), "lock", "not in force"),
        (lambda lock: assign(lock.cutters[0], bot=True), "lock", "is called a bot"),
        (lambda lock: assign(lock.cutters[0], wait_ms=250), "lock", "is due 2,000"),
        (lambda lock: assign(lock, seed_hash=OTHER), "seed", "not the one that was committed to"),
        (lambda lock: lock.entropy.pop(), "entropy", "not those revealed"),
        (lambda lock: lock.entropy.add(player_id=ANN, value=OTHER), "entropy", "not those"),
        (lambda lock: assign(lock.terms, bet=20), "terms", "not the table's"),
        (lambda lock: lock.players.pop(), "deal", "not the players due"),
        (lambda lock: assign(lock, round=3), "allowed", "skipped or repeated"),
        (lambda lock: assign(lock, player_id=DAN), "allowed", "has no seat"),
    ],
)
def test_a_crooked_lock(finding, change, rule, why):
    events = locked().events
    change(events[-1].round_locked)
    found, detail = finding(events)
    assert found == rule
    assert why in detail


def test_a_lock_that_does_not_wait_after_a_raise(finding):
    game = between_rounds()
    game.do(commands.SetBet(ANN, 50))
    game.lock().events[0].table_opened.rules.raise_wait_ms = 3000
    assert finding(game.events) == ("allowed", "the deal does not wait after the raise")


def spent_by_a_missed_cut(game):
    game.deal(missing=[BEN])
    game.finish_round()


def replaced(game):
    game.commit(BEN)


def lost_with_the_seat(game):
    game.do(commands.Stand(BEN))
    game.sit(BEN, old=True)


def voided_by_a_reset(game):
    game.reset_dealer(ev.VOID_CAUSE_LOST_KEY)
    game.commit(ANN)


@pytest.mark.parametrize(
    "end", [spent_by_a_missed_cut, replaced, lost_with_the_seat, voided_by_a_reset]
)
def test_a_lock_may_not_hold_a_commitment_that_has_ended(finding, end):
    game = between_rounds()
    old = game.table.seats[BEN].cut_commitment
    end(game)
    cutters = game.lock().events[-1].round_locked.cutters
    del cutters[1:]
    cutters.add(player_id=BEN, commitment=old, wait_ms=2000)
    assert finding(game.events) == ("lock", f"it holds a commitment of {BEN} that is not in force")


@pytest.mark.parametrize(("misses", "due_ms"), [(1, 100), (2, 800), (3, 100)])
def test_nobody_is_waited_for_in_full_twice_running_or_hurried_twice(finding, misses, due_ms):
    game = between_rounds(cut_wait_ms=800)
    for _ in range(misses):
        spent_by_a_missed_cut(game)
        game.commit(BEN)
    cutter = game.lock().events[-1].round_locked.cutters[1]
    cutter.wait_ms = 900 - due_ms
    assert finding(game.events)[1].endswith(f"ms to cut, and is due {due_ms}")


def miss(dealt):
    dealt.cut.missed.append(dealt.cut.shares.pop().player_id)


@pytest.mark.parametrize("from_the_lock", [False, True])
@pytest.mark.parametrize(
    ("change", "rule", "why"),
    [
        (lambda dealt: assign(dealt, round=3), "lock", "number is not its lock's"),
        (lambda dealt: assign(dealt, player_id=BEN), "lock", "dealer is not its lock's"),
        (lambda dealt: assign(dealt.terms, bet=100), "lock", "pay table is not its lock's"),
        (lambda dealt: dealt.players.pop(), "lock", "line-up is not its lock's"),
        (lambda dealt: dealt.left_out.add(player_id=DAN), "lock", "stacks is not its lock's"),
        (lambda dealt: dealt.ClearField("cut"), "cut", "each cutter once"),
        (lambda dealt: dealt.cut.shares.pop(), "cut", "each cutter once"),
        (lambda dealt: dealt.cut.shares.reverse(), "cut", "in the lock's order"),
        (lambda dealt: dealt.cut.shares.add(player_id=CAT, value=OTHER), "cut", "each cutter"),
        (lambda dealt: dealt.cut.missed.append(BEN), "cut", "each cutter once"),
        (lambda dealt: dealt.cut.missed.append(CAT), "cut", "each cutter once"),
        (lambda dealt: assign(dealt.cut.shares[1], value=OTHER), "cut", "had not committed"),
        (lambda dealt: assign(dealt.cut.shares[1], next_commitment=b"x"), "cut", "not 32 bytes"),
        (miss, "cut", "1,960 ms before the wait for it ends"),
        (lambda dealt: dealt.ClearField("next_seed"), "seed", "next round's seed"),
    ],
)
def test_a_crooked_deal_of_a_locked_round(finding, from_the_lock, change, rule, why):
    events = locked().cut().events
    change(events[-1].round_dealt)
    found, detail = finding(events, first_seq=len(events) - 1 if from_the_lock else 1)
    assert found == rule
    assert why in detail


def test_the_time_limit_runs_from_the_deal_and_not_from_the_lock(finding):
    *_, lock, dealt = events = locked().cut().events
    dealt.round_dealt.deadline_ms = lock.at_ms + 60_000
    assert finding(events)[0] == "timeout"


@pytest.mark.parametrize(
    ("share", "commit"), [(OTHER, commitment), (b"short", cut_commitment)], ids=["label", "length"]
)
def test_a_value_that_is_no_share_opens_no_commitment(finding, share, commit):
    game = between_rounds()
    game.do(commands.CommitToCut(ANN, cut_commitment(share)))
    game.shares[cut_commitment(share)] = share
    *_, committed, lock, _ = game.lock().cut().events
    committed.cut_committed.commitment = lock.round_locked.cutters[0].commitment = commit(share)
    assert finding(game.events) == ("cut", f"{ANN} had not committed to this share")


@pytest.mark.parametrize(("cut_wait_ms", "due_ms"), [(0, 5000), (8000, 8000)])
def test_after_an_outage_a_share_is_waited_for_again(finding, verdict, cut_wait_ms, due_ms):
    game = locked(cut_wait_ms=cut_wait_ms)
    game.do(commands.RestartClocks(), after_ms=30_000)
    *_, restarted, dealt = game.cut(missing=[BEN]).events
    assert dealt.at_ms == restarted.at_ms + due_ms
    assert verdict(export_lines([game.events]))["sound"]
    dealt.at_ms -= 1
    assert "1 ms before the wait" in finding(game.events)[1]


def test_a_cut_with_no_lock(finding):
    game = between_rounds()
    game.do(commands.Deal(ANN, b"nonce"))
    game.events[-1].round_dealt.cut.shares.add(player_id=ANN, value=OTHER)
    assert finding(game.events) == ("cut", "the deal has a cut, and the round was not locked")


def test_a_second_lock(finding):
    game = locked()
    events = game.forged(round_locked=game.events[-1].round_locked)
    assert finding(events) == ("lock", "round 2 is locked, and has not been dealt")


def closing():
    game = Game(cuts=True).sit(ANN, BEN).play(1)
    lock = deepcopy(game).lock().events[-1].round_locked
    game.append(closing_began={})
    return game, lock


def test_a_closing_table_locks_no_round(finding):
    game, lock = closing()
    assert finding(game.forged(round_locked=lock)) == ("allowed", "the table is closing")


def test_a_closing_table_deals_no_round_that_was_not_locked(finding):
    game, _ = closing()
    assert finding(game.forged(round_dealt={"round": 2})) == ("allowed", "the table is closing")


HAND = {"round": 2, "player_id": ANN, "set_by": ev.SET_BY_PLAYER, "low_positions": [0, 1]}


@pytest.mark.parametrize(
    ("kind", "fields", "why"),
    [
        ("player_stood", {"player_id": CAT, "cause": 1}, "is not over"),
        ("bet_set", {"player_id": ANN, "bet": 50}, "during a round"),
        ("hand_submitted", HAND, "not being played"),
        ("clocks_restarted", {"deadline_ms": 1}, "in full"),
        ("round_voided", {"round": 1, "cause": 1}, "not being played"),
        ("round_voided", {"round": 2}, "only a restore or a lost key"),
        ("dealer_reset", {"cause": 1, "next_seed": {"round": 2}}, "not voided first"),
        ("cut_committed", {"player_id": DAN, "commitment": OTHER}, "has no seat"),
        ("cut_committed", {"player_id": ANN}, "not 32 bytes"),
    ],
)
def test_an_event_that_a_locked_table_does_not_allow(finding, kind, fields, why):
    assert why in finding(locked().forged(**{kind: fields}))[1]


def test_a_voided_lock_uses_up_its_number(finding):
    game = locked()
    game.reset_dealer(ev.VOID_CAUSE_RESTORE)
    game.events[-1].dealer_reset.next_seed.round = 2
    assert finding(game.events) == ("seed", "the next seed is not for the round after round 2")


@pytest.mark.parametrize("start", ["table_opened", "round_locked", "round_dealt"])
@pytest.mark.parametrize(
    "change",
    [
        lambda values: values.pop(),
        lambda values: values.insert(1, values.pop()),
        lambda values: values.append(values.pop(0)),
        lambda values: values.add(player_id=ANN, value=OTHER),
        lambda values: assign(values[1], player_id=CAT),
    ],
    ids=["dropped", "reordered", "before the old value", "added", "renamed"],
)
def test_a_showdown_with_other_shares_than_its_deal(verdict, start, change):
    events = locked().cut().finish_round().events
    change(events[-1].showdown.entropy)
    redeal(events[-1].showdown)
    said = verdict(export_lines([events], first_seq=the(events, start, -1).seq))
    assert said["found"][0] == (len(events), "entropy")


def test_a_window_that_starts_at_a_lock_holds_the_showdown_to_its_seed(verdict):
    events = locked().cut().finish_round().events
    events[-1].showdown.seed = OTHER
    redeal(events[-1].showdown)
    said = verdict(export_lines([events], first_seq=the(events, "round_locked", -1).seq))
    assert said["found"][0] == (len(events), "seed")


def test_a_window_holds_a_lock_to_the_commitments_made_inside_it(finding):
    events = locked().events
    events[-1].round_locked.cutters[0].commitment = OTHER
    assert "not in force" in finding(events, first_seq=the(events, "round_dealt").seq)[1]


def test_no_signed_nonsense_in_a_cut_ends_in_a_traceback_or_reaches_the_terminal(audit, save):
    game = locked().cut(missing=[BEN]).finish_round()
    chance, kinds, failures = random.Random(1), ("cut_committed", "round_locked", "round_dealt"), 0
    for _ in range(40):
        events, kind = deepcopy(game.events), chance.choice(kinds)
        event = the(events, kind, 2)
        scramble(getattr(event, kind), chance)
        path = save(export_lines([events]))
        for options in (["--at", event.seq], ["--round", 2]):
            result = audit("replay", path, *options)
            assert "\x1b" not in result.output
        failures += result.exit_code != 0
    assert failures > 30
