"""A round is played, paid and audited by its own versions, while a second version comes in."""

import contextlib
import copy
from collections import Counter

import pytest

from paigow_api import Reason, Refusal
from paigow_api.showdowns import shown_settings
from paigow_rules import deal, legal_settings, settle, versions
from paigow_runtime.keys import Keyring
from paigow_settlement.store.projection import LedgerProjection
from paigow_table.domain.evolve import UnknownEvent
from paigow_table.engine.chain import Head, chained
from paigow_table.engine.loading import load_table
from paigow_table.engine.receipts import ReceiptSigner
from paigow_table.engine.storage import Append
from paigow_table.engine.watching.views import explained_round, own_hand
from paigow_tools.audit.checks.verify import verify
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.report.story import tell_round
from tests.tools.audit.made_logs import ANN, BEN, CAT, PUBLIC_KEY, Game, export_lines

FIRST = versions.RULES[1]
SIGNER = ReceiptSigner(Keyring("key", {"key": bytes(32)}), "epoch")


def lowest_wins(settings, bet, pay_table):
    return [-chips for chips in FIRST.settle(settings, bet, pay_table)]


def lowest_wins_duels(settings, bet, pay_table):
    return [duel._replace(chips=-duel.chips) for duel in FIRST.duels(settings, bet, pay_table)]


def last_legal_setting(cards):
    return legal_settings(cards)[-1]


def deal_from_the_last_seat(seed, entropy, players):
    return deal(seed, entropy, players)[::-1]


@contextlib.contextmanager
def next_release():
    second = FIRST._replace(
        settle=lowest_wins, duels=lowest_wins_duels, house_way=last_legal_setting
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(versions.RULES, 2, second)
        patch.setitem(versions.SHUFFLES, 2, deal_from_the_last_seat)
        patch.setattr(versions, "FOR_NEW_ROUNDS", versions.Versions(2, 2))
        yield


@pytest.fixture
def game():
    """Round 1 is open when the next release comes, and round 2 follows. Both time out."""
    game = Game().sit(ANN, BEN, CAT)
    game.deal()
    game.held_before = game.cards(ANN)
    with next_release():
        game.held_after = game.cards(ANN)
        game.time_out()
        game.now_ms += 60_000
        game.deal()
        game.hand_in_round_2 = own_hand(game.table, ANN, game.dealer, with_splits=False)
        game.time_out()
    game.log = chained(game.events, Head())
    game.showdowns = [logged for logged in game.log if logged.event.HasField("showdown")]
    return game


def test_an_open_round_ends_by_the_old_versions_and_the_next_is_played_by_the_new(game):
    old, new = (logged.event.showdown for logged in game.showdowns)
    assert (old.terms.rules_version, old.terms.shuffle_version) == (1, 1)
    assert (new.terms.rules_version, new.terms.shuffle_version) == (2, 2)
    assert game.held_after == game.held_before == deal(old.seed, [], 3)[0]
    assert shown_settings(old)[0] == FIRST.house_way(game.held_before)
    assert [hand.chips for hand in old.hands] == settle(shown_settings(old), 10) != [0, 0, 0]

    held = deal(new.seed, [], 3)[-1]
    with next_release():
        settings = shown_settings(new)
    assert new.hands[0].cards == game.hand_in_round_2.cards == [card.name for card in held]
    assert settings[0] == last_legal_setting(held) != FIRST.house_way(held)
    assert game.hand_in_round_2.house_way_low == [card.name for card in settings[0].low]
    assert [-hand.chips for hand in new.hands] == settle(settings, 10) != [0, 0, 0]


def test_each_round_is_explained_by_its_own_rules(game):
    with next_release():
        for logged in game.showdowns:
            round = explained_round(logged, SIGNER)
            won = Counter()
            for duel in round.duels:
                won[duel.first_player_id] += duel.chips
                won[duel.second_player_id] -= duel.chips
            assert won == {hand.player_id: hand.chips for hand in round.hands}


def test_the_audit_tells_a_round_by_its_own_rules(game):
    happened = game.events[game.showdowns[0].event.seq : game.showdowns[1].event.seq]
    with next_release():
        told = tell_round(2, happened).duels
        by_the_first_rules = copy.deepcopy(happened)
        by_the_first_rules[-1].showdown.terms.rules_version = 1
        assert told != tell_round(2, by_the_first_rules).duels != []


def test_settlement_and_the_audit_accept_both(game, tmp_path):
    export = tmp_path / "export.jsonl"
    export.write_text("\n".join(export_lines([game.events])) + "\n")
    with next_release():
        assert [LedgerProjection().objection(event) for event, _ in game.showdowns] == [None, None]
        verdict = verify(export, keys=[PUBLIC_KEY], jobs=1)
    assert (verdict.tally.findings, verdict.tally.counts["rounds"]) == ([], 2)
    with pytest.raises(Unreadable, match="round 2 was played by rules 2 and shuffle 2"):
        verify(export, keys=[PUBLIC_KEY], jobs=1)


async def test_an_older_release_leaves_a_newer_round_alone(game, memory):
    dealt = max(event.seq for event in game.events if event.HasField("round_dealt"))
    await memory.log.commit([Append(game.table.id, Head(), game.log[:dealt])])
    with pytest.raises(UnknownEvent, match="round 2"):
        await load_table(memory.log, memory.snapshots, game.table.id)
    with pytest.raises(Refusal) as refused:
        explained_round(game.showdowns[1], SIGNER)
    assert refused.value.reason is Reason.UNAVAILABLE
    assert "upgrade" in LedgerProjection().objection(game.showdowns[1].event)
