"""Plays many rounds quickly, and logs the two events of each that `audit integrity` reads."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from paigow_api.conversions import pay_table_message
from paigow_api.v1 import events_pb2 as ev
from paigow_rules import DECK, LOW_POSITIONS, SPECIAL
from paigow_tools.audit.format.records import HEADER, write_line
from paigow_tools.audit.integrity.rounds import RoundReader
from paigow_tools.strategy.hands import deal_rounds
from tests.tools.audit.integrity import ways
from tests.tools.audit.made_logs import START_MS, table_id

BET = 100
LUCKIEST_OF = 10_000
ROUND_MS = 30_000
NAMES = np.array([card.name for card in DECK])


class Person(NamedTuple):
    id: str
    way: Callable = ways.expert
    misses: float = 0
    """The part of their cuts that their phone misses."""


def person(name, way=ways.expert, misses=0):
    return Person(name.upper().ljust(16, "0"), way, misses)


def play(
    seed, line_ups, *, table=1, pay_table=SPECIAL, steered_for=None, lucky=None, start_ms=START_MS
):
    """Returns a table's events, given each round's players. All rounds have as many.

    With `steered_for`, a seat's index, the server looks at the deck that the last seat's share
    would give, and leaves that share out if the deck without it is better for that seat.
    The seat that is `lucky` gets the cards of the luckiest of `LUCKIEST_OF` honest players.
    """
    random = np.random.default_rng([seed, table])
    rounds, seats = len(line_ups), len(line_ups[0])
    cards = deal_rounds(random, rounds, seats)
    missed = random.random((rounds, seats)) < [[p.misses for p in each] for each in line_ups]
    if steered_for is not None:
        other = deal_rounds(random, rounds, seats)
        first, second = (_worth(each, pay_table)[:, steered_for] for each in (cards, other))
        dropped = (second > first) & ~missed[:, -1]
        cards[dropped], missed[:, -1] = other[dropped], missed[:, -1] | dropped
    if lucky is not None:
        picks, each = random.integers(seats, size=(LUCKIEST_OF, rounds)), np.arange(rounds)
        pick = picks[_worth(cards, pay_table)[each, picks].sum(axis=1).argmax()]
        cards[each, lucky], cards[each, pick] = cards[each, pick], cards[each, lucky]
    hands = ways.Hands(cards, pay_table)
    _set_hands(hands, line_ups, random)

    chips = (hands.duels(hands.chosen).sum(axis=2) * BET // 100).tolist()
    names, chosen = NAMES[cards].tolist(), hands.chosen.tolist()
    terms = ev.Terms(
        bet=BET, pay_table=pay_table_message(pay_table), rules_version=1, shuffle_version=1
    )
    events = []
    for index, line_up in enumerate(line_ups):
        head = {"table_id": table_id(table), "at_ms": start_ms + index * ROUND_MS, "version": 1}
        absent = [p.id for p, was in zip(line_up, missed[index], strict=True) if was]
        dealt = ev.RoundDealt(round=index + 1, cut=ev.CutOutcome(missed=absent))
        shown = ev.Event(seq=2 * index + 2, **head)
        shown.showdown.MergeFrom(ev.Showdown(round=index + 1, terms=terms, seed=random.bytes(32)))
        for seat, player in enumerate(line_up):
            shown.showdown.hands.add(
                player_id=player.id,
                seat=seat + 1,
                cards=names[index][seat],
                low_positions=LOW_POSITIONS[chosen[index][seat]],
                set_by=ev.SET_BY_TIME_LIMIT if player.way is ways.timed_out else ev.SET_BY_PLAYER,
                chips=chips[index][seat],
            )
        events += ev.Event(seq=2 * index + 1, round_dealt=dealt, **head), shown
    return events


def _worth(cards, pay_table):
    hands = ways.Hands(cards, pay_table)
    return hands.duels(hands.best).sum(axis=2)


def _set_hands(hands, line_ups, random):
    rounds_of = defaultdict(list)
    for index, line_up in enumerate(line_ups):
        for seat, player in enumerate(line_up):
            rounds_of[player.way, seat].append(index)
    for way, seat in sorted(rounds_of, key=lambda each: getattr(each[0], "looks", False)):
        rounds = np.array(rounds_of[way, seat])
        hands.chosen[rounds, seat] = way(ways.Seat(hands, rounds, seat, random))


def rounds_of(events):
    return list(filter(None, map(RoundReader().take, events)))


def lines_of(events):
    """An export with only these events, which is all that `audit integrity` needs."""
    return [HEADER, *(write_line("event", event.SerializeToString()) for event in events)]


def passers_by(seed, rounds, seats, stay=20, kinds=ways.HONEST, name="H"):
    """Line-ups of honest strangers, each of whom leaves after `stay` rounds on average."""
    random = np.random.default_rng([seed, rounds, seats])
    seated, line_ups, arrivals = [None] * seats, [], 0
    for _ in range(rounds):
        for seat in range(seats):
            if seated[seat] is None or random.random() < 1 / stay:
                arrivals += 1
                seated[seat] = person(f"{name}{arrivals:05}", kinds[random.integers(len(kinds))])
        line_ups.append(list(seated))
    return line_ups
