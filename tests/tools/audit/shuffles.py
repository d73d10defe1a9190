"""The true shuffle, and some that are wrong on purpose. Each gives a deck's indexes, top first."""

import random

from paigow_rules import DECK, HAND_SIZE, JOKER, shuffle
from paigow_tools.audit.checks.frequencies import Frequencies

PLAYERS = [f"player {number}" for number in range(7)]


def true(chance):
    return [card.index for card in shuffle(chance.randbytes(32), [chance.randbytes(32)])]


def modulo_bias(chance):
    """Fisher-Yates, without discarding the bytes that favour the low positions."""
    deck = list(range(len(DECK)))
    for last, byte in zip(range(len(deck) - 1, 0, -1), chance.randbytes(52), strict=True):
        chosen = byte % (last + 1)
        deck[last], deck[chosen] = deck[chosen], deck[last]
    return deck


def off_by_one(chance):
    """No card may stay where it is."""
    deck = list(range(len(DECK)))
    for last in range(len(deck) - 1, 0, -1):
        chosen = chance.randrange(last)
        deck[last], deck[chosen] = deck[chosen], deck[last]
    return deck


def only_cut(chance):
    """Every card is as likely as any other at every position, and the hands are absurd."""
    cut = chance.randrange(len(DECK))
    return [(index + cut) % len(DECK) for index in range(len(DECK))]


def joker_for_a_friend(chance, how_often=0.01):
    """Now and then, player 0 gets the joker in place of any of their cards."""
    deck = true(chance)
    if chance.random() < how_often:
        here, there = deck.index(JOKER.index), 52 - 6 * chance.randrange(HAND_SIZE)
        deck[here], deck[there] = deck[there], deck[here]
    return deck


def dealt(shuffled, rounds, *, seed=1, players=6):
    chance, frequencies = random.Random(seed), Frequencies()
    for _ in range(rounds):
        from_the_bottom = shuffled(chance)[::-1]
        hands = [from_the_bottom[n : players * HAND_SIZE : players] for n in range(players)]
        frequencies.add(hands, PLAYERS[:players], [0] * players)
    return frequencies
