"""Decides whom the dossiers name, and puts the evidence in words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from math import log

from paigow_tools.audit.integrity.dossiers import MAX_EXAMPLES, Dossier, Examples, Link
from paigow_tools.audit.integrity.rings import LOG_ODDS_TO_NAME, Dossiers, Ring, feeding, find_rings
from paigow_tools.audit.integrity.scores import Test
from paigow_tools.audit.integrity.wording import listed, odds_in_words
from paigow_tools.output.text import counted, printable


class Pattern(StrEnum):
    DUMPING = "dumping"
    STEERING = "steering"
    SIGHT = "sight"


@dataclass
class Suspect:
    player_id: str
    pattern: Pattern
    evidence: str
    rounds: list[str]
    chips: int
    log_odds: float
    basis: tuple[str, Test]
    """Whose test gives the odds, and which."""
    role: str = ""
    """In dumping it is "feeder" or "receiver"."""
    fed: dict[str, int] = field(default_factory=dict)
    """The chips that a feeder lost to each who may be the receiver."""
    fed_by: dict[str, int] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return {
            Pattern.DUMPING: "receives dumped chips" if self.role == "receiver" else "dumps chips",
            Pattern.STEERING: "gains by steered decks",
            Pattern.SIGHT: "sets with sight of others' cards",
        }[self.pattern]

    def as_json(self) -> dict[str, object]:
        return {
            "player_id": self.player_id,
            "pattern": self.pattern,
            "role": self.role or None,
            "evidence": self.evidence,
            "rounds": self.rounds,
            "chips": self.chips,
            "log10_odds": round(self.log_odds / log(10), 2),
            "fed": self.fed,
            "fed_by": self.fed_by,
        }


def find_suspects(dossiers: Dossiers, needed: float) -> list[Suspect]:
    """Returns at most one entry for a player, pattern and role. A ring's entries stay together."""
    groups = [list(_ring(ring, dossiers)) for ring in find_rings(dossiers, needed)]
    for player, dossier in dossiers.items():
        if dossier.log_odds(Test.STEERING) >= needed:
            groups.append([_steering(player, dossier)])
        if dossier.log_odds(Test.SIGHT) >= needed:
            groups.append([_sight(player, dossier)])
    groups.sort(key=lambda group: (-group[0].log_odds, group[0].player_id))
    entries: dict[tuple[str, Pattern, str], Suspect] = {}
    for suspect in (suspect for group in groups for suspect in group):
        first = entries.setdefault((suspect.player_id, suspect.pattern, suspect.role), suspect)
        if first is not suspect:
            first.evidence += f" Also: {suspect.evidence}"
            first.chips += suspect.chips
            first.fed |= suspect.fed
            first.fed_by |= suspect.fed_by
    return list(entries.values())


def find_spoilers(dossiers: Dossiers, needed: float, suspects: list[Suspect]) -> list[str]:
    """Returns those who throw hands against all comers, which feeds nobody in particular."""
    named = {suspect.player_id for suspect in suspects}
    throwers = (player for player in dossiers if dossiers[player].log_odds(Test.THROWS) >= needed)
    return sorted(set(throwers) - named)


def _steering(player: str, dossier: Dossier) -> Suspect:
    totals = dossier.totals
    evidence = (
        f"In {counted(int(totals.missed_rounds), 'round')} whose shuffle lacked a player's share, "
        f"their cards were worth {totals.missed_luck_in_bets / totals.missed_rounds:+.2f} bets a "
        "round, with every hand set by the solver. A fair deal gives 0. Only a holder of the "
        "dealer key can choose between decks by leaving a share out."
    )
    return _alone(player, dossier, Pattern.STEERING, Test.STEERING, evidence, totals.missed_luck)


def _sight(player: str, dossier: Dossier) -> Suspect:
    totals = dossier.totals
    evidence = (
        f"They departed from the solver's setting in {totals.departures:,.0f} of "
        f"{counted(int(totals.hands), 'hand')}. That paid in {totals.departures_that_paid:,.0f} "
        f"and cost in {totals.departures_that_cost:,.0f}. The departures fit the cards that the "
        "others really held far better than other cards that they might have held."
    )
    return _alone(player, dossier, Pattern.SIGHT, Test.SIGHT, evidence, totals.departure_chips)


def _alone(
    player: str, dossier: Dossier, pattern: Pattern, test: Test, evidence: str, chips: float
) -> Suspect:
    rounds = _strongest([dossier.examples.get((test, ""), ())])
    odds = dossier.log_odds(test)
    return Suspect(player, pattern, evidence, rounds, round(chips), odds, (player, test))


def _ring(ring: Ring, dossiers: Dossiers) -> Iterator[Suspect]:
    named = [
        feeder
        for feeder in ring.feeders
        if feeding(dossiers[feeder], ring.test, ring.gainers) >= LOG_ODDS_TO_NAME
    ]
    if ring.has_receiver:
        yield _receiver(ring, dossiers)
    elif not named:
        named = ring.feeders[:1]
    for feeder in named:
        yield _feeder(feeder, ring, dossiers)


def _receiver(ring: Ring, dossiers: Dossiers) -> Suspect:
    (player,), feeders = ring.gainers, ring.feeders
    links = {feeder: dossiers[feeder].links[player] for feeder in feeders}
    total = Link(*map(sum, zip(*links.values(), strict=True)))
    who = listed(feeders)
    hands = counted(int(total.rounds), "hand")
    if ring.test == Test.THROWS:
        what = (
            f"{who} threw {total.thrown:,.0f} of {hands} against this player, whose presence "
            "explains those hands better than anyone else's does."
        )
    else:
        what = f"In {hands}, {who} chose settings that lose to the very cards this player held."
    evidence = (
        f"{what} They gave up {total.gave_up / total.rounds:.2f} bets a hand to each opponent, "
        f"and this player won {total.chips_lost:,.0f} chips from them."
    )
    odds, basis = _odds_of_ring(ring, dossiers)
    rounds = _strongest(dossiers[each].examples.get((ring.test, player), ()) for each in feeders)
    fed_by = {feeder: round(link.chips_lost) for feeder, link in links.items()}
    chips = round(total.chips_lost)
    return Suspect(
        player, Pattern.DUMPING, evidence, rounds, chips, odds, basis, "receiver", fed_by=fed_by
    )


def _feeder(player: str, ring: Ring, dossiers: Dossiers) -> Suspect:
    dossier, gainer = dossiers[player], ring.gainers[0]
    link, totals = dossier.links[gainer], dossier.totals
    hands = counted(int(link.rounds), "hand")
    if ring.has_receiver:
        hands += f" against {printable(gainer)}"
    if ring.test == Test.THROWS:
        sentences = [
            f"They threw {link.thrown:,.0f} of {hands}, setting them as no beginner's habit would."
        ]
    else:
        sentences = [f"In {hands}, their settings fit that player's hidden cards, so as to lose."]
    gave_up = f"They gave up {link.gave_up / link.rounds:.2f} bets a hand to each opponent"
    if others := totals.hands - link.rounds:
        elsewhere = max(totals.gave_up - link.gave_up, 0) / others
        gave_up += f", and {elsewhere:.2f} in {counted(int(others), 'other hand')}"
    sentences.append(f"{gave_up}.")
    if len(ring.feeders) > 1:
        together = odds_in_words(_odds_of_ring(ring, dossiers)[0])
        more = counted(len(ring.feeders) - 1, "other player")
        sentences.append(f"With {more} who did the same, the odds are {together}.")
    if not ring.has_receiver:
        sentences.append(
            f"The chips went to {listed(ring.gainers)}; the log cannot tell which is in on it."
        )
    fed = {each: round(dossier.links[each].chips_lost) for each in ring.gainers}
    rounds = _strongest([dossier.examples.get((ring.test, gainer), ())])
    odds, basis = dossier.log_odds(ring.test), (player, ring.test)
    if len(ring.feeders) == 1 or odds < LOG_ODDS_TO_NAME:
        odds, basis = _odds_of_ring(ring, dossiers)
    evidence, chips = " ".join(sentences), sum(fed.values())
    return Suspect(player, Pattern.DUMPING, evidence, rounds, chips, odds, basis, "feeder", fed)


def _odds_of_ring(ring: Ring, dossiers: Dossiers) -> tuple[float, tuple[str, Test]]:
    bases = [(ring.gainers[0], ring.receivers_test), (ring.feeders[0], ring.test)]
    return max((dossiers[whose].log_odds(test), (whose, test)) for whose, test in bases)


def _strongest(examples: Iterable[Examples]) -> list[str]:
    ranked = sorted((example for each in examples for example in each), reverse=True)
    return list(dict.fromkeys(reference for _, reference in ranked))[:MAX_EXAMPLES]
