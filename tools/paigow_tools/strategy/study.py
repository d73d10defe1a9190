"""Prints the figures of docs/strategy.md: python -m paigow_tools.strategy.study"""

from collections.abc import Iterator
from functools import cache

import click
import numpy as np

from paigow_rules import LOW_POSITIONS, ONE_BET, PRESETS, STANDARD, Category, PayTable, Strength
from paigow_rules.solver import opponent_for
from paigow_tools.notation.pay_tables import read_pay_table
from paigow_tools.strategy.casino import casino_results
from paigow_tools.strategy.differences import differences
from paigow_tools.strategy.equilibrium import Equilibrium
from paigow_tools.strategy.hands import (
    CATEGORY_SHIFT,
    Floats,
    Integers,
    Values,
    deal_rounds,
    split_values,
    to_cards,
    winnings,
)
from paigow_tools.strategy.holdings import Holdings
from paigow_tools.strategy.players import Player, best_response, player_of
from paigow_tools.strategy.ratings import best_splits, ignoring_own_cards, rate_splits
from paigow_tools.strategy.simulation import Z_95, simulate

SEED = 2026
CASINO_ROUNDS = 10_000_000
GAIN_ROUNDS = 2_000_000
EXACT_HANDS = 1000
CHART_ROWS = 7
UNSTORED_PAY_TABLES = ("2,1.5,1", "2,1,0; full house=3,2,1; four of a kind=10,10,10", "10,6,3")

_holdings = cache(Holdings)


@cache
def _equilibrium() -> Equilibrium:
    return Equilibrium(_holdings())


def counts() -> Iterator[str]:
    """The best five of every seven-card hand."""
    holdings = _holdings()
    totals = np.bincount(holdings.splits.high.max(axis=1) >> CATEGORY_SHIFT, holdings.counts())
    for category in reversed(Category):
        yield f"{category.label} | {totals[category]:,.0f}"


def casino() -> Iterator[str]:
    """The banked game, house way against house way."""
    result = casino_results(player_of(Strength.HOUSE, STANDARD), CASINO_ROUNDS, SEED)
    yield f"player wins {result.win:.2%}, push {result.push:.2%}, banker wins {result.loss:.2%}"
    yield f"house edge {result.edge:.3%} ± {result.margin:.3%}"


def gains() -> Iterator[str]:
    """Bets won from each opponent, on random deals of seven players."""
    house, beginner = (player_of(s, STANDARD) for s in (Strength.HOUSE, Strength.BEGINNER))
    for pay_table in PRESETS.values():
        expert = player_of(Strength.EXPERT, pay_table)
        blind = Player(best_response(ignoring_own_cards(opponent_for(pay_table)), pay_table))
        for label, player, opponent in (
            ("expert against house", expert, house),
            ("expert against beginner", expert, beginner),
            ("house against beginner", house, beginner),
            ("expert ignoring its own cards against house", blind, house),
            ("expert against one ignoring its own cards", expert, blind),
        ):
            yield f"{pay_table.name} | {label} | {_gain(player, opponent, pay_table)}"


def chart() -> Iterator[str]:
    """Where the solver and the house way differ most."""
    for pay_table in PRESETS.values():
        rows = differences(_holdings(), pay_table)
        share, gain = sum(row.share for row in rows), sum(row.gain for row in rows)
        yield f"{pay_table.name}: {share:.1%} of hands differ, for {gain:.4f} bets a duel"
        for row in rows[:CHART_ROWS]:
            yield (
                f"{row.holding} | {row.house_plays} | {row.solver_plays} | {row.share:.2%} | "
                f"{row.gain / row.share:.3f} | {row.gain / gain:.0%} | "
                f"{row.house_example} -> {row.solver_example}"
            )


def accuracy() -> Iterator[str]:
    """Estimates against exact sums over the 46 unseen cards, when the opponent is the solver."""
    holdings = _holdings()
    sevens = deal_rounds(np.random.default_rng(SEED), EXACT_HANDS, players=1)[:, 0]
    splits, hands = split_values(sevens), np.arange(EXACT_HANDS)
    for pay_table in PRESETS.values():
        stored = opponent_for(pay_table)
        ratings = rate_splits(holdings.sevens, holdings.splits, stored, pay_table)
        chosen = best_splits(ratings, holdings.splits)
        exact = _exact_ratings(sevens, splits, holdings.splits.at(chosen), pay_table)
        # This models just that play, so that its only error is in allowing for our cards.
        matching = _equilibrium().model(np.eye(len(LOW_POSITIONS))[chosen])
        for label, opponent in (
            ("as shipped", stored),
            ("matching model", matching),
            ("matching model, ignoring own cards", ignoring_own_cards(matching)),
        ):
            estimates = rate_splits(sevens, splits, opponent, pay_table)
            best = best_splits(estimates, splits)
            error = estimates[hands, best] - exact[hands, best]
            lost = exact.max(axis=1) - exact[hands, best]
            yield (
                f"{pay_table.name} | {label} | error rms {np.sqrt(np.mean(error**2)):.4f}, "
                f"largest {np.abs(error).max():.3f} | "
                f"bets lost {lost.mean():.5f} ± {Z_95 * lost.std() / np.sqrt(EXACT_HANDS):.5f}"
            )


def custom() -> Iterator[str]:
    """What an opponent derived for an operator's pay table wins from the nearest stored one."""
    house = player_of(Strength.HOUSE, STANDARD)
    for text in UNSTORED_PAY_TABLES:
        pay_table = read_pay_table(text)
        derived = _equilibrium().solve(pay_table, on_gain=lambda gain: None)
        nearest = player_of(Strength.EXPERT, pay_table)
        own = Player(best_response(derived, pay_table))
        yield (
            f"{text} | against house {_gain(nearest, house, pay_table)} | "
            f"loses to its own equilibrium {_gain(own, nearest, pay_table)}"
        )


def _gain(player: Player, opponent: Player, pay_table: PayTable) -> str:
    result = simulate(
        player, opponent, pay_table, players=7, rounds=GAIN_ROUNDS, sitting_rounds=100, seed=SEED
    )
    return f"{result.expected / 6:+.5f} ± {result.margin / 6:.5f}"


def _exact_ratings(sevens: Integers, splits: Values, play: Values, pay_table: PayTable) -> Floats:
    _, examples, shown = np.unique(play.high_then_low(), return_index=True, return_inverse=True)
    theirs = Values(play.high[examples], play.low[examples])
    exact = np.full(splits.high.shape, -np.inf)
    for hand, seven in enumerate(sevens):
        ways = np.bincount(shown, _holdings().counts(without=to_cards(seven)))
        for split in np.flatnonzero(splits.high[hand] > splits.low[hand]):
            ours = Values(splits.high[hand, split], splits.low[hand, split])
            exact[hand, split] = ways @ winnings(ours, theirs, pay_table) / ways.sum() / ONE_BET
    return exact


_SECTIONS = {part.__name__: part for part in (counts, casino, gains, chart, accuracy, custom)}


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(list(_SECTIONS)))
def main(sections: tuple[str, ...]) -> None:
    """Print the named sections, or all of them, which takes about a quarter of an hour."""
    for name in sections or _SECTIONS:
        click.echo(f"\n{name}: {_SECTIONS[name].__doc__}")
        for line in _SECTIONS[name]():
            click.echo(f"  {line}")


if __name__ == "__main__":
    main()
