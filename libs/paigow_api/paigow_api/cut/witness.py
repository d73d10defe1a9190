"""Decides what one player sends for the cut at one table, and what they report. It does no I/O."""

import math
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache

from paigow_api.cut.checks import contradiction, signed_event
from paigow_api.cut.reports import CutProblem, CutReport
from paigow_api.log import round_reference
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import Event, Receipt, RoundDealt
from paigow_rules import cut_commitment

SHARE_BYTES = 32
# Several are kept, since a refused command's commitment never replaces the one in force.
SHARES_KEPT = 64
LOCKS_KEPT = 64
_SPENT = b""


def new_share() -> bytes:
    return secrets.token_bytes(SHARE_BYTES)


@dataclass
class _KeptLock:
    receipt: Receipt
    seq: int
    answer: pb.CutRequest | None = None
    why_unanswered: str = ""
    cards: list[str] | None = None


class CutWitness:
    def __init__(
        self,
        table_id: str,
        player_id: str,
        on_report: Callable[[CutReport], None],
        new_share: Callable[[], bytes] = new_share,
    ) -> None:
        self.seq = 0
        """The last event that it has seen the table after."""
        self._table_id = table_id
        self._player = player_id
        self._on_report = on_report
        self._new_share = new_share
        self._shares: LRUCache[bytes, bytes] = LRUCache(SHARES_KEPT)
        self._locks: LRUCache[int, _KeptLock] = LRUCache(LOCKS_KEPT)
        self._unsettled: dict[int, _KeptLock] = {}
        self._reported: LRUCache[tuple[int, CutProblem], bool] = LRUCache(LOCKS_KEPT)
        self._epoch = ""
        self._view = pb.TableView()
        self._last_dealt = 0
        self._first_round = math.inf
        """The first that was dealt while it watched."""
        self._has_sat = self._may_replace = False
        self._may_commit = True

    @property
    def is_needed(self) -> bool:
        """Whether the player has a seat, or a locked round whose showdown is not checked yet."""
        return bool(self._unsettled) or self._is_among(self._view.seats[:])

    def commit(self, share: bytes = b"") -> bytes:
        """Keeps a share, by default a fresh one, and returns its commitment."""
        share = share or self._new_share()
        self._shares[commitment := cut_commitment(share)] = share
        return commitment

    def player_sat(self) -> None:
        """Every round that the player is dealt into from here on should have their share."""
        self._has_sat = True

    def player_acted(self) -> None:
        """The player plays from here, so a commitment that was made elsewhere may be replaced."""
        self._may_commit = self._may_replace = True

    def see(self, update: pb.WatchTableResponse, keys: Mapping[str, bytes]) -> pb.CutRequest | None:
        """Takes an update from any watch of the table, and returns the Cut to send, if any."""
        if not update.HasField("view"):
            return None
        if update.epoch and update.epoch != self._epoch:
            self._begin_epoch(update.epoch)
        # Of two watches, one may lag.
        is_fresh = update.view.seq >= self.seq
        if is_fresh:
            self._follow(update)
        if update.HasField("lock"):
            return self._see_lock(update, keys, is_fresh)
        return self.commitment_due() if is_fresh else None

    def commitment_due(self) -> pb.CutRequest | None:
        """Returns a Cut that only commits, if the last view had no commitment that it can keep."""
        view = self._view
        seat = next((seat for seat in view.seats[:] if seat.player_id == self._player), None)
        if seat is None or seat.leaving or view.locked_round or not view.takes_cuts:
            return None
        # Reading counts as a use, so no run of refused commands pushes out the share in force.
        if share := self._shares.get(seat.cut_commitment):
            self._may_replace = False
            return None
        # Two devices of one player would otherwise take turns for ever.
        is_anothers = seat.cut_commitment and share is None
        if not self._may_commit or (is_anothers and not self._may_replace):
            return None
        self._may_commit = self._may_replace = False
        return pb.CutRequest(table_id=self._table_id, next_commitment=self.commit())

    def see_running_round(self, view: pb.TableView) -> None:
        """Reports a round that the player was dealt into with no lock, however the view came."""
        is_ours = self._has_sat or view.round >= self._first_round
        is_playing = self._is_among([seat for seat in view.seats[:] if seat.in_round])
        if is_ours and is_playing and view.round not in self._locks:
            self._shown_no_lock(view.round, view)

    def missed_showdowns(self) -> list[int]:
        """Lists the locked rounds that ended unseen. Ask GetRound for each, and `settle` it."""
        view = self._view
        last_ended = view.round - (view.phase == pb.PHASE_SETTING)
        return [number for number in self._unsettled if number <= last_ended]

    def settle(self, number: int, round: pb.Round | None) -> None:
        """Checks a locked round's showdown. None means that the table says that it had none."""
        if (kept := self._unsettled.pop(number, None)) is None:
            return
        if round is None or round.receipt.epoch != kept.receipt.epoch:
            self._report(CutProblem.VOIDED, number, "", kept.receipt)
        elif wrong := self._departure(kept, round):
            self._report(CutProblem.WRONG_DEAL, number, wrong, kept.receipt, round.receipt)
        elif not any(
            kept.answer and each.value == kept.answer.share for each in round.showdown.entropy[:]
        ):
            self._left_out(number)

    def _departure(self, kept: _KeptLock, round: pb.Round) -> str:
        if wrong := contradiction(kept.receipt.event, round.receipt.event):
            return wrong
        showdown = round.showdown
        if Event.FromString(round.receipt.event).showdown != showdown:
            return "the showdown that was shown is not the one that was signed"
        own = (hand.cards[:] for hand in showdown.hands[:] if hand.player_id == self._player)
        if kept.cards is not None and kept.cards != next(own, None):
            return "this player was given other cards than the showdown has"
        return ""

    def _begin_epoch(self, epoch: str) -> None:
        """Starts afresh, since a restore uses the numbers of lost events and rounds again."""
        for number in list(self._unsettled):
            self.settle(number, None)
        self._has_sat &= not self._epoch
        self._locks.clear()
        self._reported.clear()
        self._epoch, self.seq, self._may_commit = epoch, 0, True

    def _follow(self, update: pb.WatchTableResponse) -> None:
        view = update.view
        if not self.seq:
            self._first_round, self._last_dealt = view.round + 1, view.round
        before, self.seq, self._view = self._view, view.seq, view
        if view.round != before.round:
            self._may_commit, self._last_dealt = True, max(self._last_dealt, view.round)
            for event in update.events[:]:
                if event.HasField("round_dealt"):
                    self._see_deal(event.round_dealt)
            self.see_running_round(view)
        if update.HasField("hand") and (kept := self._unsettled.get(update.hand.round)):
            kept.cards = kept.cards or update.hand.cards[:]
        for round in update.rounds[:]:
            if round.number in self._unsettled:
                self.settle(round.number, round)
        for number, kept in list(self._unsettled.items()):
            if view.seq >= kept.seq and view.round < number != view.locked_round:
                del self._unsettled[number]
                self._report(CutProblem.NEVER_DEALT, number, "", kept.receipt)

    def _is_among(self, players: list[Any]) -> bool:
        return any(each.player_id == self._player for each in players)

    def _see_deal(self, dealt: RoundDealt) -> None:
        if self._is_among(dealt.players[:]):
            kept = self._locks.get(dealt.round)
            if not (kept and kept.answer and self._is_among(dealt.cut.shares[:])):
                self._left_out(dealt.round)

    def _left_out(self, number: int) -> None:
        if kept := self._locks.get(number):
            why = kept.why_unanswered or "the share came too late, or was dropped"
            self._report(CutProblem.LEFT_OUT, number, why, kept.receipt)
        elif number >= self._first_round:
            self._shown_no_lock(number, self._view)

    def _shown_no_lock(self, number: int, view: pb.TableView) -> None:
        if view.takes_cuts:
            self._report(CutProblem.LEFT_OUT, number, "this client was shown no lock")
        else:
            self._report(CutProblem.CUT_OFF, number, "")

    def _see_lock(
        self, update: pb.WatchTableResponse, keys: Mapping[str, bytes], is_fresh: bool
    ) -> pb.CutRequest | None:
        # An update may be part of a large message, which a reference to it would keep alive.
        receipt, view = Receipt.FromString(update.lock.SerializeToString()), update.view
        event = signed_event(receipt, keys)
        if event is None or not event.HasField("round_locked") or event.table_id != self._table_id:
            self._refuse(view.round + 1, "it is not a signed lock of this table", receipt)
            return None
        number = event.round_locked.round
        if receipt.epoch != self._epoch:
            self._refuse(number, "it is signed for another history of the log", receipt)
            return None
        if kept := self._locks.get(number):
            if kept.receipt.event != receipt.event:
                self._report(CutProblem.SECOND_LOCK, number, "", kept.receipt, receipt)
                return None
            # A watch that begins again may have lost the answer too.
            return kept.answer if is_fresh and update.epoch else None
        if not is_fresh:
            return None
        if number != self._last_dealt + 1 or view.phase != pb.PHASE_BETWEEN_ROUNDS:
            self._refuse(number, "that is not the next round to deal", receipt)
            return None
        if not self._is_among(event.round_locked.players[:]):
            return None
        self._locks[number] = self._unsettled[number] = kept = _KeptLock(receipt, event.seq)
        return self._answer(kept, event)

    def _answer(self, kept: _KeptLock, event: Event) -> pb.CutRequest | None:
        lock = event.round_locked
        held = (each.commitment for each in lock.cutters[:] if each.player_id == self._player)
        commitment = next(held, b"")
        share = self._shares.get(commitment)
        if not commitment:
            kept.why_unanswered = "its lock had no commitment of this player's"
        elif share is None:
            kept.why_unanswered = "its lock had a commitment that this client did not make"
        elif share == _SPENT:
            kept.why_unanswered = "its lock asked for a share that was revealed before"
            self._refuse(lock.round, "it asks for a share that was revealed before", kept.receipt)
        else:
            self._shares[commitment] = _SPENT
            kept.answer = pb.CutRequest(
                table_id=self._table_id,
                round=lock.round,
                share=share,
                next_commitment=self.commit(),
            )
        return kept.answer

    def _refuse(self, number: int, why: str, receipt: Receipt) -> None:
        self._report(CutProblem.BAD_LOCK, number, why, receipt)

    def _report(self, problem: CutProblem, number: int, detail: str, *receipts: Receipt) -> None:
        if (number, problem) not in self._reported:
            self._reported[number, problem] = True
            reference = round_reference(self._table_id, number)
            self._on_report(CutReport(problem, reference, detail, receipts))
