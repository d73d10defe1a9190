"""Works out who fed whom.

A thrown hand pays everybody at the table alike, so sitting there proves nothing. The receiver is
the one whose presence explains the thrown hands clearly better than anyone else's does. Where
several explain them equally well, none of them is named.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import log
from typing import NamedTuple

from paigow_tools.audit.integrity.dossiers import Dossier, Link
from paigow_tools.audit.integrity.scores import Test

# A player with these odds is counted in a ring, and with those is named once the ring is.
LOG_ODDS_TO_COUNT = log(3)
LOG_ODDS_TO_NAME = log(100)
# Evidence must be this strong to say whom a setting was aimed at.
LOG_ODDS_OF_AIM = log(1000)
# Chips that are spread more thinly than this, among opponents who do not throw too, feed nobody.
LEAST_SHARE = 1 / 8
# A receiver was there for this much of the throwing, and leads all rivals by both margins.
PRESENCE = 0.9
LEAD, LEAD_SHARE = log(100_000), 0.2

Dossiers = Mapping[str, Dossier]


class Ring(NamedTuple):
    test: Test
    """The feeders' test."""
    gainers: tuple[str, ...]
    """The receiver, or all who could be."""
    has_receiver: bool
    feeders: list[str]
    """The strongest evidence comes first."""

    @property
    def receivers_test(self) -> Test:
        return Test.THROWN_TO if self.test == Test.THROWS else Test.AIMED_AT


def find_rings(dossiers: Dossiers, needed: float) -> list[Ring]:
    """Returns the rings in which some player's own test has reached the odds that are needed."""
    aimed = [ring for ring in _aiming_rings(dossiers) if _is_proved(ring, dossiers, needed)]
    # An aim shows its target, which is better than a guess from who was there.
    explained = {feeder for ring in aimed for feeder in ring.feeders}
    thrown = _throwing_rings(dossiers, explained)
    return aimed + [ring for ring in thrown if _is_proved(ring, dossiers, needed)]


def _is_proved(ring: Ring, dossiers: Dossiers, needed: float) -> bool:
    if dossiers[ring.feeders[0]].log_odds(ring.test) >= needed:
        return True
    gainer = ring.gainers[0]
    # Hands may have been thrown to the gainer in some other ring, at which they only sat by.
    in_this_ring = sum(dossiers[feeder].links[gainer].throwing for feeder in ring.feeders)
    is_theirs = ring.test == Test.AIMS or in_this_ring >= needed
    return is_theirs and dossiers[gainer].log_odds(ring.receivers_test) >= needed


def _ranked(players: Iterable[str], test: Test, dossiers: Dossiers) -> list[str]:
    return sorted(players, key=lambda player: (-dossiers[player].log_odds(test), player))


def feeding(dossier: Dossier, test: Test, opponents: Iterable[str]) -> float:
    """Returns the evidence of all a player's hands, or of those against one of these, if more."""
    links = [dossier.links[opponent] for opponent in opponents]
    by_link = [link.net_throwing if test == Test.THROWS else link.aiming for link in links]
    return max([dossier.log_odds(test), *by_link])


def _aiming_rings(dossiers: Dossiers) -> Iterator[Ring]:
    aims: dict[str, dict[str, float]] = defaultdict(dict)
    for feeder, dossier in dossiers.items():
        strongest = max(link.aiming for link in dossier.links.values())
        for target, link in dossier.links.items():
            if link.aiming > max(0, strongest / 2):
                aims[target][feeder] = link.aiming
    for target, evidence in aims.items():
        # Weak evidence is left out, unless it is all there is, as with many short-lived guests.
        strong = [feeder for feeder in evidence if evidence[feeder] >= LOG_ODDS_OF_AIM]
        if strong or dossiers[target].log_odds(Test.AIMED_AT) >= LOG_ODDS_OF_AIM:
            yield Ring(Test.AIMS, (target,), True, _ranked(strong or evidence, Test.AIMS, dossiers))


def _throwing_rings(dossiers: Dossiers, explained: set[str]) -> Iterator[Ring]:
    leaning = (
        player
        for player, dossier in dossiers.items()
        if player not in explained
        and feeding(dossier, Test.THROWS, dossier.links) >= LOG_ODDS_TO_COUNT
    )
    served = {each: _served(each, dossiers) for each in _ranked(leaning, Test.THROWS, dossiers)}
    support: Counter[str] = Counter()
    for links in served.values():
        support.update({player: link.net_throwing for player, link in links.items()})

    feeders = defaultdict(list)
    for feeder, links in served.items():
        shares = [link.throwing for link in links.values()]
        if not shares or max(shares) < LEAST_SHARE * sum(shares):
            continue
        # Whoever was there for much of it is a candidate, and anyone who was there is a rival.
        throughout = min(max(shares), dossiers[feeder].totals.throwing)
        best = max(
            (player for player in links if links[player].throwing >= throughout / 2),
            key=lambda player: (support[player], player),
        )
        least = support[best] - max(LEAD, LEAD_SHARE * abs(support[best]))
        gainers = tuple(sorted(player for player in links if support[player] > least))
        was_there = links[best].throwing >= PRESENCE * dossiers[feeder].totals.throwing
        feeders[gainers, len(gainers) == 1 and was_there].append(feeder)
    return (Ring(Test.THROWS, *gainers, each) for gainers, each in feeders.items())


def _served(feeder: str, dossiers: Dossiers) -> dict[str, Link]:
    """Returns the opponents who got some of a feeder's thrown hands, and threw none back."""
    return {
        player: link
        for player, link in dossiers[feeder].links.items()
        if link.throwing > 0
        and dossiers[player].links.get(feeder, Link()).net_throwing < LOG_ODDS_TO_COUNT
    }
