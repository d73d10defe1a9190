"""Decides what one player sends for the cut at one table. It does no I/O."""

import copy
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from cachetools import LRUCache

from paigow_api.cut.checks import lists_only_its_players, signed_event
from paigow_api.cut.reports import CutProblem, CutReport
from paigow_api.cut.round_records import KeptLock, RoundRecords
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import Receipt, RoundDealt, RoundLocked
from paigow_rules import cut_commitment

SHARE_BYTES = 32
# Several are kept, since a refused command's commitment never replaces the one in force.
SHARES_KEPT = 64
MISSES_BEFORE_A_REST = 2
LONGEST_REST_ROUNDS = 64
_SPENT = b""


def new_share() -> bytes:
    return secrets.token_bytes(SHARE_BYTES)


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
        self.records = RoundRecords(table_id, player_id, on_report)
        self._table_id = table_id
        self._player = player_id
        self._new_share = new_share
        self._shares: LRUCache[bytes, bytes] = LRUCache(SHARES_KEPT)
        self._view = pb.TableView()
        self._first_seen_round: int | None = None
        self._last_dealt = self._misses_running = self._rests_until_round = 0
        self._has_sat = self._may_replace = False
        self._may_commit = True

    @property
    def is_needed(self) -> bool:
        """Whether the player has a seat, or a locked round whose showdown is not checked yet."""
        return bool(self.records.unsettled) or self._is_among(self._view.seats[:])

    @property
    def has_stayed(self) -> bool:
        """Whether it took the seat or has seen a deal, unlike a client made for one command."""
        return self._has_sat or self._first_seen_round not in (None, self._view.round)

    @property
    def is_resting(self) -> bool:
        """Whether it has stopped committing for some rounds, because its shares keep missing.

        A program that blocks its event loop would otherwise slow its table for ever.
        """
        return self._view.round < self._rests_until_round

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
        """Takes an update from any watch of the table, and returns the answer to its lock."""
        if not update.HasField("view"):
            return None
        view, records = update.view, self.records
        if update.epoch and update.epoch != records.epoch:
            records.begin_epoch(update.epoch, view.round + 1)
            self.seq = self._rests_until_round = 0
        # Of two watches, one may lag.
        is_fresh, is_first = view.seq >= self.seq, not self.seq
        if is_fresh:
            self._follow(update)
        if update.HasField("hand"):
            hand = update.hand
            self.dealt_in(hand.round, view)
            if kept := records.lock_of(hand.round):
                records.hold_to_cards(hand.round, kept, hand.cards[:])
        for round in update.rounds[:]:
            if round.number in records.unsettled:
                records.settle(round.number, round)
            elif not is_first and self._is_new(round.number) and self._is_among(round.hands[:]):
                self.dealt_in(round.number, view)
        return self._see_lock(update, keys, is_fresh) if update.HasField("lock") else None

    def dealt_in(self, number: int, view: pb.TableView) -> None:
        """Hears that the player is in a round, however that came to be known."""
        if self._first_seen_round is None:
            self._first_seen_round = view.round
        was_dealt_before_we_came = number == self._first_seen_round and not self._has_sat
        if not (was_dealt_before_we_came or self.records.lock_of(number)):
            self.records.shown_no_lock(number, view)

    def commitment_due(self) -> pb.CutRequest | None:
        """Returns a Cut that only commits, if the last view had no commitment that it can keep."""
        view = self._view
        if view.locked_round or not view.takes_cuts or not self._may_commit or self.is_resting:
            return None
        seat = next((seat for seat in view.seats[:] if seat.player_id == self._player), None)
        if seat is None or seat.leaving:
            return None
        # Reading counts as a use, so no run of refused commands pushes out the share in force.
        if share := self._shares.get(seat.cut_commitment):
            self._may_replace = False
            return None
        # Two devices of one player would otherwise take turns for ever.
        if seat.cut_commitment and share is None and not self._may_replace:
            return None
        self._may_commit = self._may_replace = False
        return pb.CutRequest(table_id=self._table_id, next_commitment=self.commit())

    def missed_showdowns(self) -> list[int]:
        """Lists the locked rounds that ended unseen. Ask GetRound for each, and tell `records`."""
        view = self._view
        last_ended = view.round - (view.phase == pb.PHASE_SETTING)
        return [number for number in self.records.unsettled if number <= last_ended]

    def _is_among(self, players: list[Any]) -> bool:
        return any(each.player_id == self._player for each in players)

    def _follow(self, update: pb.WatchTableResponse) -> None:
        view = update.view
        if self._first_seen_round is None:
            self._first_seen_round = view.round
        if not self.seq:
            self._last_dealt, self._may_commit = view.round, True
        before, self.seq, self._view = self._view, view.seq, view
        if view.round != before.round:
            self._may_commit, self._last_dealt = True, max(self._last_dealt, view.round)
            for event in update.events[:]:
                if event.HasField("round_dealt"):
                    self._see_deal(event.round_dealt)
        for number, kept in list(self.records.unsettled.items()):
            if view.seq >= kept.seq and view.round < number != view.locked_round:
                self.records.give_up(number, CutProblem.NEVER_DEALT)

    def _see_deal(self, dealt: RoundDealt) -> None:
        kept, is_taken = self.records.lock_of(dealt.round), self._is_among(dealt.cut.shares[:])
        if kept and not (kept.answer and is_taken):
            self.records.left_out(dealt.round, kept)
        if is_taken:
            self._misses_running = 0
        elif self._player in dealt.cut.missed[:]:
            self._misses_running += 1
            if self._misses_running >= MISSES_BEFORE_A_REST:
                rest = min(4**self._misses_running, LONGEST_REST_ROUNDS)
                self._rests_until_round = dealt.round + rest

    def _is_new(self, number: int) -> bool:
        return self._first_seen_round is not None and number > self._first_seen_round

    def _see_lock(
        self, update: pb.WatchTableResponse, keys: Mapping[str, bytes], is_fresh: bool
    ) -> pb.CutRequest | None:
        # An update may be part of a large message, which a reference to it would keep alive.
        receipt, view, records = copy.deepcopy(update.lock), update.view, self.records
        event = signed_event(receipt, keys)
        if event is None or not event.HasField("round_locked") or event.table_id != self._table_id:
            self._refuse(view.round + 1, "it is not a signed lock of this table", receipt)
            return None
        lock, number = event.round_locked, event.round_locked.round
        if receipt.epoch != records.epoch:
            self._refuse(number, "it is signed for another history of the log", receipt)
        elif kept := records.lock_of(number):
            if kept.receipt.event != receipt.event:
                records.report(CutProblem.SECOND_LOCK, number, "", kept.receipt, receipt)
            elif is_fresh and update.epoch:
                return kept.answer  # A watch that begins again may have lost the answer too.
        elif not is_fresh:
            return None
        elif number != self._last_dealt + 1 or view.phase != pb.PHASE_BETWEEN_ROUNDS:
            self._refuse(number, "that is not the next round to deal", receipt)
        elif not lists_only_its_players(lock):
            self._refuse(number, "its cutters are not its players, each once and in order", receipt)
        elif self._is_among(lock.players[:]):
            records.keep(number, kept := KeptLock(receipt, event.seq))
            return self._answer(kept, lock)
        return None

    def _answer(self, kept: KeptLock, lock: RoundLocked) -> pb.CutRequest | None:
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
        self.records.report(CutProblem.BAD_LOCK, number, why, receipt)
