"""Measures what partners win by showing each other their cards, at a table of six experts.

Chips that pass between partners stay in the team. All they gain is to know which cards the others
cannot hold, so each picks the setting that does best against hands dealt from the cards left.
"""

from collections.abc import Callable, Iterator

import numpy as np

from paigow_rules import DECK, HAND_SIZE, ONE_BET, SPECIAL, Strength
from paigow_tools.audit.integrity.examination import Examination
from paigow_tools.audit.integrity.scores import Test
from paigow_tools.audit.integrity.wording import odds_in_words
from paigow_tools.strategy.hands import Floats, Integers, Values, deal_rounds, winnings
from paigow_tools.strategy.players import player_of
from tests.tools.audit.integrity import ways
from tests.tools.audit.integrity.made_tables import person, play, rounds_of

SEATS, TEAMS = 6, (2, 3, 5)
HANDS, SAMPLES = 4000, 3000
WATCHED_ROUNDS, WATCHED_SAMPLES = 4000, 600
HANDS_AT_ONCE = 100

_EXPERT = player_of(Strength.EXPERT, SPECIAL)


def _expected(seat: ways.Seat, team: int, samples: int) -> Floats:
    """Returns the bets that each split wins from a hand dealt from the cards that are left."""
    held = seat.hands.cards[seat.rounds, :team].reshape(len(seat.rounds), -1)
    left = np.array([np.setdiff1d(np.arange(len(DECK)), cards) for cards in held])
    expected = np.empty(seat.high.shape)
    for start in range(0, len(left), HANDS_AT_ONCE):
        part = left[start : start + HANDS_AT_ONCE]
        picks = seat.random.permuted(np.tile(np.arange(part.shape[1]), (samples, 1)), axis=1)
        theirs = _EXPERT.set_hands(part[:, picks[:, :HAND_SIZE]])
        for row, (high, low) in enumerate(zip(*theirs, strict=True), start):
            ours = Values(seat.high[row, :, None], seat.low[row, :, None])
            expected[row] = winnings(ours, Values(high, low), SPECIAL).mean(axis=1) / ONE_BET
    return expected


def _showing(team: int) -> Callable[[ways.Seat], Integers]:
    return lambda seat: seat.most(_expected(seat, team, WATCHED_SAMPLES) + seat.tie_break)


def _gain(team: int) -> str:
    """Chooses each setting on one sample, and values it on another, so that noise wins nothing."""
    random, rounds = np.random.default_rng(team), np.arange(HANDS)
    seat = ways.Seat(ways.Hands(deal_rounds(random, HANDS, team), SPECIAL), rounds, 0, random)
    chosen = seat.most(_expected(seat, team, SAMPLES) + seat.tie_break)
    fresh = _expected(seat, team, SAMPLES)
    gains = (fresh[rounds, chosen] - fresh[rounds, ways.expert(seat)]) * team * (SEATS - team)
    return f"{gains.mean():.4f} ± {1.96 * gains.std() / np.sqrt(HANDS):.4f}"


def table() -> Iterator[list[str]]:
    watched = f"named in {WATCHED_ROUNDS:,} rounds"
    yield ["partners", "bets a round that the team gains", watched, "their highest odds"]
    for team in TEAMS:
        line_up = [
            person(f"P{n}", _showing(team) if n < team else ways.expert) for n in range(SEATS)
        ]
        report = Examination().take(rounds_of(play(team, [line_up] * WATCHED_ROUNDS))).report()
        odds = max(
            report.dossiers[each.id].log_odds(test) for each in line_up[:team] for test in Test
        )
        named = ", ".join(sorted({suspect.pattern for suspect in report.suspects})) or "nobody"
        yield [str(team), _gain(team), named, odds_in_words(odds)]
