"""Sums up one player's rounds, for whoever must answer their complaint."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from math import sqrt

import numpy as np

from paigow_tools.audit.integrity.evidence.steered_decks import round_mean
from paigow_tools.audit.integrity.scores import Scores

MAX_COSTLIEST = 5


@dataclass
class Opponent:
    player_id: str
    rounds: int = 0
    chips_from: int = 0
    chips_to: int = 0
    gave_up: float = 0
    """Bets to each opponent that the player's own settings gave up in those rounds."""


@dataclass
class Evening:
    player_id: str
    rounds: int = 0
    chips: int = 0
    luck: int = 0
    """The chips that the cards would have won, had the solver set every hand."""
    own_settings: int = 0
    """What their settings won beyond the solver's, against the hands as those were set."""
    gave_up: float = 0
    gave_up_chips: float = 0
    """What their settings were expected to cost, which is free of luck."""
    set_for_them: int = 0
    lacked_a_share: int = 0
    luck_variance: float = 0
    tables: Counter[str] = field(default_factory=Counter)
    opponents: dict[str, Opponent] = field(default_factory=dict)
    costliest: list[tuple[float, str]] = field(default_factory=list)

    @property
    def others_settings(self) -> int:
        return self.chips - self.luck - self.own_settings

    @property
    def luck_deviations(self) -> float:
        return self.luck / sqrt(self.luck_variance) if self.luck_variance else 0.0

    def by_loss(self) -> list[Opponent]:
        return sorted(
            self.opponents.values(), key=lambda o: (o.chips_from - o.chips_to, o.player_id)
        )

    def take(self, scores: Scores) -> None:
        batch = scores.batch
        if self.player_id not in batch.player_ids:
            return
        theirs = batch.player == batch.player_ids.index(self.player_id)
        cost = batch.gave_up * batch.bet * batch.opponents
        self.rounds += int(theirs.sum())
        self.chips += int(scores.chips[theirs].sum())
        self.luck += int(scores.luck[theirs].sum())
        self.luck_variance += float(round_mean(batch, scores.luck**2)[theirs].sum())
        self.own_settings += int(scores.departure_chips[theirs].sum())
        self.gave_up += float(batch.gave_up[theirs].sum())
        self.gave_up_chips += float(cost[theirs].sum())
        self.set_for_them += int((~batch.set_by_player[theirs]).sum())
        self.lacked_a_share += int(batch.lacked_a_share[theirs].sum())
        for hand in np.flatnonzero(theirs).tolist():
            round = batch.round_of(hand)
            self.tables[round.table_id] += 1
            if cost[hand] >= 1:
                self.costliest.append((float(cost[hand]), round.reference))
        self.costliest = sorted(self.costliest, reverse=True)[:MAX_COSTLIEST]
        for duel in np.flatnonzero(theirs[batch.own]):
            other = batch.player_ids[batch.player[batch.other[duel]]]
            opponent = self.opponents.setdefault(other, Opponent(other))
            chips = int(scores.duel_chips[duel])
            opponent.rounds += 1
            opponent.chips_from += max(chips, 0)
            opponent.chips_to += max(-chips, 0)
            opponent.gave_up += float(batch.gave_up[batch.own[duel]])

    def as_json(self) -> dict[str, object]:
        return {
            "player_id": self.player_id,
            "rounds": self.rounds,
            "tables": dict(self.tables),
            "chips": self.chips,
            "luck": self.luck,
            "luck_deviations": round(self.luck_deviations, 2),
            "own_settings": self.own_settings,
            "others_settings": self.others_settings,
            "gave_up": round(self.gave_up / self.rounds, 4),
            "gave_up_chips": round(self.gave_up_chips),
            "set_for_them": self.set_for_them,
            "lacked_a_share": self.lacked_a_share,
            "costliest": [
                {"round": reference, "chips": round(chips)} for chips, reference in self.costliest
            ],
            "opponents": [
                asdict(each) | {"gave_up": round(each.gave_up / each.rounds, 4)}
                for each in self.by_loss()
            ],
        }
