"""Runs every test on some rounds, in one pass."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log

from paigow_tools.audit.integrity.batching import scored
from paigow_tools.audit.integrity.dossiers import Dossier, record
from paigow_tools.audit.integrity.evening import Evening
from paigow_tools.audit.integrity.rounds import Round
from paigow_tools.audit.integrity.scores import Test
from paigow_tools.audit.integrity.suspects import Suspect, find_spoilers, find_suspects
from paigow_tools.audit.integrity.wealth import FALSE_ALARMS, log_odds_needed


@dataclass
class Report:
    rounds: int
    lacked_a_share: int
    dossiers: dict[str, Dossier]
    log_odds_needed: float
    suspects: list[Suspect]
    spoilers: list[str]
    evening: Evening | None

    def as_json(self) -> dict[str, object]:
        described: dict[str, object] = {
            "suspects": [suspect.as_json() for suspect in self.suspects],
            "throwing_to_nobody": self.spoilers,
            "rounds": self.rounds,
            "rounds_lacking_a_share": self.lacked_a_share,
            "players": len(self.dossiers),
            "false_alarm_rate": FALSE_ALARMS,
            "log10_odds_needed": round(self.log_odds_needed / log(10), 2),
        }
        return described | ({"player": self.evening.as_json()} if self.evening else {})


class Examination:
    """With a `player_id`, it also sums up that player, and reports only on those they met."""

    def __init__(self, player_id: str | None = None) -> None:
        self._rounds = 0
        self._lacked_a_share = 0
        self._dossiers: dict[str, Dossier] = {}
        self._evening = None if player_id is None else Evening(player_id)

    def take(self, rounds: Iterable[Round]) -> "Examination":
        """Adds rounds. Those of one stretch must come together, and in one call."""
        for scores in scored(rounds):
            self._rounds += len(scores.batch.rounds)
            self._lacked_a_share += sum(round.lacked_a_share for round in scores.batch.rounds)
            record(scores, self._dossiers)
            if self._evening:
                self._evening.take(scores)
        return self

    def report(self) -> Report:
        dossiers, evening = self._dossiers, self._evening
        needed = log_odds_needed(len(dossiers), len(Test))
        suspects = find_suspects(dossiers, needed)
        spoilers = find_spoilers(dossiers, needed, suspects)
        if evening:
            met = {evening.player_id, *evening.opponents}
            suspects = [suspect for suspect in suspects if suspect.player_id in met]
            spoilers = [player for player in spoilers if player in met]
        return Report(
            self._rounds, self._lacked_a_share, dossiers, needed, suspects, spoilers, evening
        )
