"""Whatever can really happen during a cut verifies, and what is within the rules is counted."""

import pytest

from paigow_api.v1 import events_pb2 as ev
from paigow_table.domain import commands
from tests.tools.audit.made_logs import ANN, BEN, CAT, DAN, Game, export_lines


@pytest.fixture(scope="module")
def evening():
    game = Game(cuts=True).sit(ANN).sit(BEN, bot=True).sit(CAT, old=True).play(1)
    game.lock().cut(missing=[ANN]).finish_round()  # Round 2 is cut by the bot alone.
    game.commit(ANN)
    game.do(commands.Deal(ANN, b"nonce"))  # Round 3 has no lock.
    game.finish_round().lock().reset_dealer(ev.VOID_CAUSE_LOST_KEY)  # Round 4 is never dealt.
    game.play(1).commit(ANN, BEN)  # Nobody had a commitment for round 5.
    game.lock().cut().reset_dealer(ev.VOID_CAUSE_RESTORE)  # Round 6 is voided after its deal.
    game.commit(ANN, BEN)
    game.lock().sit(DAN).commit(ANN)
    for command in (commands.Stand(CAT), commands.RestartClocks(), commands.Close()):
        game.do(command)
    game.cut(missing=[BEN]).finish_round()  # Round 7 is dealt although all that came between.
    assert game.table.closed
    return game


def test_what_a_key_holder_could_hide_behind_is_counted_and_named(evening, verdict):
    said, table = verdict(export_lines([evening.events])), evening.table.id
    assert (said["sound"], said["rounds"]) == (True, 5)
    named = {name: remark["examples"] for name, remark in (said["remarks"] | said["cut"]).items()}
    assert named["rounds_no_person_cut"] == [f"{table}-{number}" for number in (2, 3, 5)]
    assert named["missed_cuts"] == [f"{table}-2 by {ANN}", f"{table}-7 by {BEN}"]
    assert named["deals_without_lock"] == [f"{table}-3"]
    assert named["voided_locks"] == [f"{table}-4 (lost key)"]
    assert named["voided_rounds"] == [f"{table}-6 (restore)"]
    assert named["withheld_reveals"] == []


def test_the_counts_are_in_the_text_and_in_the_report(evening, audit, save):
    path, table = save(export_lines([evening.events])), evening.table.id
    text = " ".join(audit("verify", path).stdout.split())
    assert audit("replay", path, "--html", path.with_suffix(".html")).exit_code == 0
    html = path.with_suffix(".html").read_text()
    for title, count, first in [
        ("Rounds that no person cut", 3, 2),
        ("Missed cuts", 2, 2),
        ("Deals that skipped the lock", 1, 3),
        ("Locked rounds voided undealt", 1, 4),
    ]:
        assert f"{title} {count} {table}-{first}" in text
        assert f"<th>{title}</th><td>{count}</td><td>{table}-{first}" in html


def test_a_window_may_start_at_any_event_and_never_counts_too_much(evening, verdict):
    whole = verdict(export_lines([evening.events]))["cut"]
    for first_seq in range(2, len(evening.events) + 1):
        said = verdict(export_lines([evening.events], first_seq=first_seq))
        assert said["findings"] == [], first_seq
        for name in ("rounds_no_person_cut", "missed_cuts", "deals_without_lock", "voided_locks"):
            assert set(said["cut"][name]["examples"]) <= set(whole[name]["examples"])


def test_a_round_that_is_still_locked_is_no_fault(verdict):
    assert verdict(export_lines([Game(cuts=True).sit(ANN, BEN).lock().events]))["sound"]


def test_a_commitment_made_during_a_lock_outlives_a_share_that_brings_no_other(verdict):
    game = Game(cuts=True).sit(ANN).sit(BEN, old=True).lock()
    share = game.shares[game.table.lock.cutters[ANN].commitment]
    game.commit(ANN)
    game.do(commands.FinishCut(1, {ANN: commands.Share(share)}, b"nonce"))
    said = verdict(export_lines([game.finish_round().play(1).events]))
    assert (said["sound"], said["cut"]["rounds_no_person_cut"]["count"]) == (True, 0)
