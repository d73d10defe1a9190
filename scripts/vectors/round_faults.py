"""Logs that break a rule of a round. Where the deck is changed, the round is played from it."""

from collections.abc import Iterator
from typing import Any

from paigow_api.v1 import events_pb2 as ev
from paigow_rules import commitment, house_way, legal_settings
from paigow_table.domain import commands
from tests.tools.audit.made_logs import ANN, BEN, CAT, Game

from .cases import NO_VERDICT, OTHER, SOUND, Case, at_last, dealt, exported, seated


def played_with(game: Game, **changes: Any) -> list[ev.Event]:
    """Plays out the open round as a table would that had changed it without a word in the log."""
    assert game.table.round is not None
    game.table = game.table._replace(round=game.table.round._replace(**changes))
    return game.finish_round().events


def cases() -> Iterator[Case]:
    yield Case(SOUND, "two rounds with no cut", exported(seated().play(2).events))
    yield from _seeds()
    yield from _entropy()
    yield from _showdowns()
    yield from _hands()


def _seeds() -> Iterator[Case]:
    game = dealt()
    events = played_with(game, seed=game.dealer.commit(game.table.id, 1, b"another nonce"))
    yield at_last("seed", "a seed that was not committed to", events)
    events = dealt().events
    events[-1].round_dealt.next_seed.round = 3
    yield at_last("seed", "a deal commits to a later round's seed", events)
    events = dealt().events
    events[-1].round_dealt.next_seed.hash = events[0].table_opened.next_seed.hash
    yield at_last("seed", "a deal commits to its own seed again", events)
    game = seated()
    reset = {"cause": ev.VOID_CAUSE_LOST_KEY, "next_seed": game.table.next_seed}
    yield at_last("seed", "a reset keeps its seed", game.forged(dealer_reset=reset))
    game.reset_dealer(ev.VOID_CAUSE_LOST_KEY)
    game.lock().events[-2].dealer_reset.next_seed.round = 2
    yield at_last("seed", "a deal whose seed was committed to for another round", game.events)


def _entropy() -> Iterator[Case]:
    events = dealt().finish_round().events[:-2]
    events[-1].hand_submitted.entropy = OTHER
    yield at_last("entropy", "a value that was not committed to", events)
    events[-1].hand_submitted.entropy_commitment = commitment(OTHER)
    yield at_last("entropy", "a value committed to by the Submit that reveals it", events)
    game = dealt()
    game.time_out()
    events = game.events[:-2]
    events[-1].hand_submitted.entropy_commitment = OTHER
    yield at_last("entropy", "a commitment in a hand that was set for its player", events)
    game = dealt()
    game.time_out()
    yield Case(SOUND, "a commitment outlives a timeout", exported(game.play(1).events))
    game = seated().play(1).lock()
    events = played_with(game, entropy=game.table.round.entropy[::-1])
    yield at_last("entropy", "revealed values in another order", events)
    game = seated().play(1).lock()
    events = played_with(game, entropy=game.table.round.entropy[:1])
    yield at_last("entropy", "a revealed value is dropped", events)


def _showdowns() -> Iterator[Case]:
    game = dealt()
    terms = dealt().events[-1].round_dealt.terms
    terms.bet *= 2
    yield at_last("terms", "a showdown at twice the deal's bet", played_with(game, terms=terms))
    events = played_with(dealt(), players={BEN: 2, ANN: 1})
    yield at_last("deal", "players are dealt in another order", events)
    events = dealt().finish_round().events
    hand = events[-1].showdown.hands[0]
    first, second = hand.low_positions
    hand.cards[first], hand.cards[second] = hand.cards[second], hand.cards[first]
    yield at_last("deal", "cards that are not as the shuffle deals them", events)
    events = dealt().finish_round().events
    events[-1].showdown.hands[0].stack += 1
    yield at_last("stack", "a showdown pads a stack", events)
    game = seated()
    game.do(commands.Stand(ANN))[0].player_stood.stack += 1
    yield at_last("stack", "a player leaves with more than their stack", game.events)
    events = dealt().finish_round().events
    events[-1].showdown.hands[0].stack = -1
    yield at_last("stack", "a negative stack, mid-stream", events, first_seq=len(events))
    events = dealt().finish_round().events
    events[-1].showdown.terms.rules_version = 2
    yield Case(NO_VERDICT, "a showdown by later rules", exported(events, first_seq=len(events)))
    game, ended = dealt(), dealt().finish_round().events[-1].showdown
    game.submit(ANN)
    yield at_last("allowed", "a showdown before all have submitted", game.forged(showdown=ended))
    second_deal = seated().play(1).lock().events[-1].round_dealt
    second_deal.deadline_ms = game.now_ms + 700 + game.table.rules.time_limit_ms
    yield at_last("allowed", "a deal during a round", game.forged(round_dealt=second_deal))
    hand = {"round": 1, "player_id": ANN, "set_by": ev.SET_BY_PLAYER, "low_positions": [0, 1]}
    yield at_last("allowed", "a player submits twice", game.forged(hand_submitted=hand))
    yield at_last("allowed", "a hand with no round", seated().forged(hand_submitted=hand))
    events = dealt().sit(CAT).forged(hand_submitted=hand | {"player_id": CAT})
    yield at_last("allowed", "a hand of a player who was not dealt in", events)


def _hands() -> Iterator[Case]:
    events = dealt().finish_round().events[:-2]
    events[-1].hand_submitted.low_positions.reverse()
    yield at_last("setting", "positions that do not rise", events)
    game = dealt()
    cards = game.cards(BEN)
    game.submit(ANN)
    game.submit(BEN, setting=next(s for s in legal_settings(cards) if s != house_way(cards)))
    events = dealt().finish_round().events
    events[-1] = game.events[-1]
    yield at_last("setting", "a showdown with another setting than was submitted", events)
    events = dealt().finish_round().events
    events[-1].showdown.hands[0].set_by = ev.SET_BY_TIME_LIMIT
    yield at_last("setting", "a showdown that says the house set a submitted hand", events)
    game = dealt()
    game.time_out()
    events = game.events[:-2]
    events[-1].at_ms = events[-2].round_dealt.deadline_ms - 1
    yield at_last("timeout", "a timeout before the deadline", events)
    game = dealt()
    game.do(commands.RestartClocks(), after_ms=30_000)
    game.time_out()
    events = game.events[:-2]
    events[-1].at_ms = events[-3].round_dealt.deadline_ms
    yield at_last("timeout", "a timeout by the deadline from before an outage", events)
