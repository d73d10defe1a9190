"""Tests whether the cards fell as a fair shuffle's would."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paigow_api.v1.events_pb2 import Showdown
from paigow_rules import DECK, HAND_SIZE, MAX_PLAYERS, MIN_PLAYERS, Category
from paigow_tools.audit.checks.frequencies import (
    FIVE_CARD_HANDS,
    SEVEN_CARD_HANDS,
    Counts,
    Frequencies,
)
from paigow_tools.audit.checks.significance import chi_square_p, holm, sum_p, sum_z
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.export_file import ExportFile
from paigow_tools.audit.format.records import kind_of
from paigow_tools.audit.format.text_file import open_text
from paigow_tools.output.text import printable

FALSE_ALARMS = 0.01
# Chi-square needs each card expected five times at a position, and each kind of hand ten times.
MIN_ROUNDS = 5 * len(DECK)
MIN_EXPECTED_HANDS = 10
MIN_HANDS_FOR_LUCK = 30

CARDS, BEST_FIVE, FIRST_FIVE, LUCK = FAMILIES = (
    "cards by position",
    "best five of seven",
    "first five dealt",
    "players' luck",
)
_INDEXES = {card.name: card.index for card in DECK}


class Trial(NamedTuple):
    """The result of one statistical test."""

    family: str
    subject: str
    sample: int
    detail: str
    p: float
    corrected_p: float = 1.0


@dataclass
class Fairness:
    frequencies: Frequencies
    trials: list[Trial] = field(default_factory=list)
    """The least likely result comes first."""

    @property
    def alarms(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.corrected_p < FALSE_ALARMS]

    @property
    def verdict(self) -> str:
        if self.alarms:
            return "biased"
        return "no bias found" if self.frequencies.rounds >= MIN_ROUNDS else "sample too small"

    def categories(self) -> list[tuple[str, int, float]]:
        """Returns each kind of best five, how often it came, and how often it should have."""
        seen = self.frequencies.best_five.sum(axis=0)
        expected = _expected(SEVEN_CARD_HANDS, int(seen.sum()))
        return [(kind.label, int(seen[kind]), float(expected[kind])) for kind in reversed(Category)]

    def as_json(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            "rounds": self.frequencies.rounds,
            "rounds_needed": MIN_ROUNDS,
            "false_alarm_rate": FALSE_ALARMS,
            "players": len(self.frequencies.players),
            "categories": [
                {"category": name, "seen": seen, "expected": expected}
                for name, seen, expected in self.categories()
            ],
            "tests": [trial._asdict() for trial in self.trials],
        }


def count_export(path: Path, progress: Callable[[int], object] = lambda _: None) -> Frequencies:
    frequencies = Frequencies()
    with open_text(path) as file:
        export = ExportFile(file)
        for record in export:
            if '"showdown"' in record and kind_of(record) == "event":
                showdown = export.read(record).message.showdown
                if not _count_showdown(showdown, frequencies):
                    where = f"line {export.line_number:,}"
                    raise Unreadable(f"{where} does not show a possible deal; `verify` says why")
                progress(file.stored.tell())
    return frequencies


def _count_showdown(showdown: Showdown, frequencies: Frequencies) -> bool:
    """Adds a showdown's cards to the counts, or returns False if no deal could give them."""
    shown = showdown.hands[:]
    hands = [[_INDEXES.get(name, -1) for name in hand.cards] for hand in shown]
    distinct = {index for hand in hands for index in hand} - {-1}
    possible = MIN_PLAYERS <= len(hands) <= MAX_PLAYERS and len(distinct) == HAND_SIZE * len(hands)
    if possible := possible and all(len(hand) == HAND_SIZE for hand in hands):
        frequencies.add(hands, [hand.player_id for hand in shown], [hand.chips for hand in shown])
    return possible


def judge(frequencies: Frequencies) -> Fairness:
    frequencies.flush()
    trials = [
        *_card_trials(frequencies.cards),
        *_hand_trials(BEST_FIVE, frequencies.best_five, SEVEN_CARD_HANDS),
        *_hand_trials(FIRST_FIVE, frequencies.first_five, FIVE_CARD_HANDS),
        *_luck_trials(frequencies.players),
    ]
    corrected = holm([trial.p for trial in trials])
    trials = [trial._replace(corrected_p=p) for trial, p in zip(trials, corrected, strict=True)]
    return Fairness(frequencies, sorted(trials, key=lambda trial: trial.p))


def _card_trials(cards: Counts) -> list[Trial]:
    cards = cards[cards.sum(axis=1) >= MIN_ROUNDS]
    if not len(cards):
        return []
    samples, freedom = cards.sum(axis=1), len(DECK) - 1
    expected = samples[:, None] / len(DECK)
    squares = (cards - expected) ** 2 / expected
    trials = []
    for position, sample in enumerate(samples.tolist()):
        card = int(squares[position].argmax())
        detail = _describe_count(DECK[card].name, cards[position, card], expected[position, 0])
        p = chi_square_p(float(squares[position].sum()), freedom)
        trials.append(Trial(CARDS, f"card {position + 1} dealt", sample, detail, p))
    # A bias spread thinly shows only in the sum. Positions share a deck, which widens its spread.
    shared = np.minimum.outer(samples, samples) / np.maximum.outer(samples, samples)
    widening = 1 + (float(shared.sum()) / len(samples) - 1) / freedom**2
    p = chi_square_p(float(squares.sum()) / widening, freedom * len(samples) / widening)
    ratio = float(squares.sum()) / (freedom * len(samples))
    detail = f"the counts stray {ratio:.2f} times as much as chance would have them"
    return [*trials, Trial(CARDS, "all positions", int(samples[0]), detail, p)]


def _hand_trials(family: str, by_place: Counts, exact: Sequence[int]) -> list[Trial]:
    """Tests each place in the deal by itself, since hands from one deck are not independent."""
    trials = []
    for place, seen in enumerate(by_place):
        if (sample := int(seen.sum())) < MIN_ROUNDS:
            continue
        expected = _expected(exact, sample)
        top = max(kind for kind in Category if expected[kind:].sum() >= MIN_EXPECTED_HANDS)
        seen, expected = (np.append(each[:top], each[top:].sum()) for each in (seen, expected))
        squares = (seen - expected) ** 2 / expected
        kind = Category(int(squares.argmax()))
        name = kind.label + (" or better" if kind == top < Category.FIVE_ACES else "")
        detail = _describe_count(name, seen[kind], expected[kind])
        p = chi_square_p(float(squares.sum()), top)
        trials.append(Trial(family, f"hand {place + 1} dealt", sample, detail, p))
    return trials


def _luck_trials(players: dict[str, list[int]]) -> list[Trial]:
    """Tests each player's luck by their cards, and not by their chips, which skill also moves."""
    trials = []
    for player, (hands, strength, chips) in sorted(players.items(), key=lambda each: each[1]):
        if hands >= MIN_HANDS_FOR_LUCK:
            z = sum_z(SEVEN_CARD_HANDS, hands, strength)
            detail = f"cards {z:+.1f} standard deviations from average; {chips:+,} chips"
            p = sum_p(SEVEN_CARD_HANDS, hands, strength)
            trials.append(Trial(LUCK, printable(player), hands, detail, p))
    return trials


def _expected(exact: Sequence[int], sample: int) -> "np.typing.NDArray[np.float64]":
    return np.array(exact, np.float64) * (sample / sum(exact))


def _describe_count(what: str, seen: int, expected: float) -> str:
    return f"{what} came {seen:,} times, for {expected:,.1f} expected"
