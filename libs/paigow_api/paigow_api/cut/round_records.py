"""Holds each round that a player is dealt into to the lock that they were shown.

A round passes only on a showdown that keeps to a kept lock and has the player's share. All else is
reported, since whatever else the server says is unsigned, and it could as well leave it out.
"""

from collections.abc import Callable
from dataclasses import dataclass

from cachetools import LRUCache

from paigow_api.cut.checks import contradiction
from paigow_api.cut.reports import CutProblem, CutReport
from paigow_api.log import round_reference
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import Event, Receipt
from paigow_rules.versions import is_known

LOCKS_KEPT = 64


@dataclass
class KeptLock:
    receipt: Receipt
    seq: int
    answer: pb.CutRequest | None = None
    why_unanswered: str = ""
    cards: list[str] | None = None


class RoundRecords:
    def __init__(
        self, table_id: str, player_id: str, on_report: Callable[[CutReport], None]
    ) -> None:
        self.epoch = ""
        self.unsettled: dict[int, KeptLock] = {}
        """The locks whose showdowns are still to be checked, by round."""
        self._table_id = table_id
        self._player = player_id
        self._on_report = on_report
        self._restores = 0
        self._locks: LRUCache[tuple[str, int], KeptLock] = LRUCache(LOCKS_KEPT)
        self._reported: LRUCache[tuple[int, int, CutProblem], bool] = LRUCache(LOCKS_KEPT)

    def lock_of(self, number: int) -> KeptLock | None:
        return self._locks.get((self.epoch, number))

    def keep(self, number: int, kept: KeptLock) -> None:
        self._locks[self.epoch, number] = self.unsettled[number] = kept

    def begin_epoch(self, epoch: str, next_round: int) -> None:
        """Gives up the open locks, since a restore uses the numbers of lost rounds again."""
        if self.epoch:
            self._restores += 1
            if not self.unsettled:
                self.report(CutProblem.RESTORED, next_round)
            for number in list(self.unsettled):
                self.give_up(number, CutProblem.VOIDED)
        self.epoch = epoch

    def give_up(self, number: int, problem: CutProblem, detail: str = "") -> None:
        if kept := self.unsettled.pop(number, None):
            self.report(problem, number, detail, kept.receipt)

    def hold_to_cards(self, number: int, kept: KeptLock, cards: list[str], *more: Receipt) -> bool:
        """Keeps the first cards that the player has for a round, and reports any others."""
        kept.cards = kept.cards or cards
        if cards != kept.cards:
            why = "this player was given other cards than it shows"
            self.report(CutProblem.WRONG_DEAL, number, why, kept.receipt, *more)
        return cards == kept.cards

    def settle(self, number: int, round: pb.Round) -> None:
        if (kept := self.unsettled.pop(number, None)) is None:
            return
        showdown, evidence = round.showdown, (kept.receipt, round.receipt)
        own = (hand.cards[:] for hand in showdown.hands[:] if hand.player_id == self._player)
        if round.receipt.epoch != kept.receipt.epoch:
            self.report(CutProblem.VOIDED, number, "", *evidence)
        elif wrong := _departure(kept, round):
            self.report(CutProblem.WRONG_DEAL, number, wrong, *evidence)
        elif not is_known(showdown.terms):
            why = "this client does not know its shuffle or its rules"
            self.report(CutProblem.UNCHECKED, number, why, *evidence)
        elif self.hold_to_cards(number, kept, next(own), round.receipt):
            values = [each.value for each in showdown.entropy[:]]
            if kept.answer is None or kept.answer.share not in values:
                self.left_out(number, kept)

    def left_out(self, number: int, kept: KeptLock) -> None:
        why = kept.why_unanswered or "the share came too late, or was dropped"
        self.report(CutProblem.LEFT_OUT, number, why, kept.receipt)

    def shown_no_lock(self, number: int, view: pb.TableView) -> None:
        if view.takes_cuts:
            self.report(CutProblem.LEFT_OUT, number, "this client was shown no lock")
        else:
            self.report(CutProblem.CUT_OFF, number)

    def report(
        self, problem: CutProblem, number: int, detail: str = "", *receipts: Receipt
    ) -> None:
        if (key := (self._restores, number, problem)) not in self._reported:
            self._reported[key] = True
            reference = round_reference(self._table_id, number)
            self._on_report(CutReport(problem, reference, detail, receipts))


def _departure(kept: KeptLock, round: pb.Round) -> str:
    if wrong := contradiction(kept.receipt.event, round.receipt.event):
        return wrong
    if Event.FromString(round.receipt.event).showdown != round.showdown:
        return "the showdown that was shown is not the one that was signed"
    return ""
