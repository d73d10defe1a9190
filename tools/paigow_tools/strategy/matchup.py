"""Plays one bot strength at a table of another, and puts the result in words or JSON."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from paigow_rules import SPECIAL_CATEGORIES, PayTable, Strength
from paigow_tools.notation.pay_tables import pay_table_json
from paigow_tools.strategy.players import player_of
from paigow_tools.strategy.simulation import Simulation, simulate


@dataclass(frozen=True)
class Matchup:
    strategy: Strength
    against: Strength
    pay_table: PayTable
    players: int
    rounds: int
    sitting_rounds: int
    seed: int

    @property
    def title(self) -> str:
        return (
            f"{self.strategy.capitalize()} against {self.players - 1} × {self.against}, "
            f"{self.pay_table.name} pay table, {self.rounds:,} rounds, seed {self.seed}"
        )

    def play(self, on_progress: Callable[[int], None]) -> Simulation:
        """Plays the rounds, and tells `on_progress` how many each batch held."""
        by_strength = {
            each: player_of(each, self.pay_table) for each in (self.strategy, self.against)
        }
        return simulate(
            by_strength[self.strategy],
            by_strength[self.against],
            self.pay_table,
            players=self.players,
            rounds=self.rounds,
            sitting_rounds=self.sitting_rounds,
            seed=self.seed,
            on_progress=on_progress,
        )


def result_json(matchup: Matchup, result: Simulation) -> dict[str, object]:
    pay_table, players = matchup.pay_table, matchup.players
    return {
        "strategy": matchup.strategy,
        "against": matchup.against,
        "rounds": matchup.rounds,
        "seed": matchup.seed,
        "players": players,
        "pay_table": pay_table_json(pay_table),
        "expected_per_round": result.expected,
        "expected_per_opponent": result.expected / (players - 1),
        "confidence_95": [result.expected - result.margin, result.expected + result.margin],
        "round_rates": asdict(result.round_rates),
        "duel_rates": asdict(result.duel_rates),
        "standard_deviation": result.deviation,
        "worst_round": min(result.results),
        "best_round": max(result.results),
        "worst_possible_round": -pay_table.worst_loss(100, players - 1) / 100,
        "sitting": {
            "rounds": result.sitting_rounds,
            "result_percentiles": result.sitting_results,
            "stack_needed": result.stacks,
        },
        "five_card_hands": {category.name: share for category, share in result.played.items()},
    }


def result_text(matchup: Matchup, result: Simulation) -> str:
    pay_table, opponents = matchup.pay_table, matchup.players - 1
    rates = "{0.win:.2%} won, {0.draw:.2%} drawn, {0.loss:.2%} lost".format
    ending, stacks = result.sitting_results, result.stacks
    rows = {
        "Expected": f"{result.expected:+.4f} ± {result.margin:.4f} bets a round (95% confidence)",
        "Each opponent": f"{result.expected / opponents:+.4f} ± {result.margin / opponents:.4f}",
        "Rounds": rates(result.round_rates),
        "Duels": rates(result.duel_rates),
        "Special hands": f"{sum(result.played[c] for c in SPECIAL_CATEGORIES):.2%} of those played",
        "Swing": f"standard deviation {result.deviation:.2f} bets a round, "
        f"from {min(result.results):+g} to {max(result.results):+g}",
        "Sitting": f"{result.sitting_rounds:,} rounds end between {ending[5]:+g} and "
        f"{ending[95]:+g} bets nine times in ten",
        "Stack needed": f"{pay_table.worst_loss(100, opponents) / 100:g} bets to be dealt in; "
        f"{stacks[95]:g} to last 95% of sittings, {stacks[99]:g} to last 99%",
    }
    return "\n".join([matchup.title, "", *(f"{label:<15}{text}" for label, text in rows.items())])
