"""A table, as one player sees it and acts at it."""

import asyncio
import contextlib
from collections.abc import Iterable

from paigow_api.cut.cutter import cutter_at
from paigow_api.cut.reports import CutReport
from paigow_api.entropy import EntropyPouch
from paigow_api.errors import Refusal
from paigow_api.retries import new_request_id
from paigow_api.session import Session
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.play_pb2 import Answer, Command
from paigow_api.watch import Watch

_PLAYING = ("submit", "ready", "deal", "sit_out")
_WITHOUT_A_SEAT = ("stand", "join_waiting_list", "leave_waiting_list")


class Table(Watch):
    """Sends a player's commands. While the table is watched, each returns once `view` shows it."""

    def __init__(
        self,
        session: Session,
        table_id: str,
        pouch: EntropyPouch,
        *,
        with_splits: bool = False,
        cuts: bool = True,
    ) -> None:
        super().__init__(session, table_id, with_splits=with_splits)
        self._pouch = pouch
        self._cutter = cutter_at(session, table_id) if cuts else None
        self._on_update = self._cutter.take if self._cutter else None

    @property
    def cut_reports(self) -> list[CutReport]:
        """What was amiss with the last rounds' cuts, oldest first. Each is also logged."""
        return list(self._cutter.reports.kept) if self._cutter else []

    async def __aexit__(self, *exception: object) -> None:
        await super().__aexit__(*exception)
        # A task that is cancelled may be one of a loop that is shutting down.
        if self._cutter and asyncio.CancelledError not in exception[:1]:
            self._cutter.watch_if_nobody_does()

    async def _follow(self) -> None:
        with self._cutter.watched() if self._cutter else contextlib.nullcontext():
            await super()._follow()

    @property
    def seat(self) -> pb.SeatView | None:
        me = self._session.profile.player_id
        return next((seat for seat in self.view.seats if me and seat.player_id == me), None)

    @property
    def must_submit(self) -> bool:
        return bool(self.hand.cards) and not self.hand.submitted_low

    @property
    def may_deal(self) -> bool:
        """Whether Deal is this player's to send. It may still be too soon, or lose a race."""
        seat = self.seat
        if self.view.rules.HasField("tournament"):
            return False
        if seat is None or seat.arriving or self.view.locked_round or not self.view.enough_players:
            return False
        return not seat.bot or all(s.bot or s.arriving for s in self.view.seats if s.player_id)

    async def fetch(self) -> pb.GetTableResponse:
        """Asks for the table as it is now, whether or not it is watched."""
        request = pb.GetTableRequest(table_id=self.id, with_splits=self._with_splits)
        return (await self._session.play(Command(get_table=request))).get_table

    async def sit(self, seat: int = 0, *, buy_in: int = 0) -> pb.SitResponse:
        request = pb.SitRequest(seat=seat, buy_in=buy_in)
        if self._cutter:
            # The table takes the second if it can, and else the first.
            request.entropy_commitment = self._pouch.commit()
            request.cut_commitment = self._cutter.witness.commit()
        answer = await self._send(Command(sit=request))
        if self._cutter:
            self._cutter.witness.player_sat()
        return answer.sit

    async def stand(self) -> pb.StandResponse:
        return (await self._send(Command(stand=pb.StandRequest()))).stand

    async def sit_out(self, sitting_out: bool = True) -> pb.SitOutResponse:
        request = pb.SitOutRequest(sitting_out=sitting_out)
        return (await self._send(Command(sit_out=request))).sit_out

    async def top_up(self, amount: int) -> pb.TopUpResponse:
        return (await self._send(Command(top_up=pb.TopUpRequest(amount=amount)))).top_up

    async def join_waiting_list(self) -> pb.JoinWaitingListResponse:
        command = Command(join_waiting_list=pb.JoinWaitingListRequest())
        return (await self._send(command)).join_waiting_list

    async def leave_waiting_list(self) -> pb.LeaveWaitingListResponse:
        command = Command(leave_waiting_list=pb.LeaveWaitingListRequest())
        return (await self._send(command)).leave_waiting_list

    async def set_bet(self, bet: int) -> pb.SetBetResponse:
        return (await self._send(Command(set_bet=pb.SetBetRequest(bet=bet)))).set_bet

    async def ready(self) -> pb.ReadyResponse:
        request = pb.ReadyRequest(round=(await self._current()).view.round)
        return (await self._send(Command(ready=request))).ready

    async def deal(self, round: int = 0) -> pb.DealResponse:
        return (await self._send(Command(deal=pb.DealRequest(round=round)))).deal

    async def submit(
        self, low: Iterable[object], *, round: int = 0, with_receipt: bool = False
    ) -> pb.SubmitResponse:
        """Sets the hand, given its two-card part: card names, or `paigow_rules` cards."""
        now = await self._current()
        request = pb.SubmitRequest(
            round=round or now.view.round,
            low=low.split() if isinstance(low, str) else [str(card) for card in low],
            entropy=self._pouch.reveal(now.hand.entropy_commitment),
            with_receipt=with_receipt,
        )
        if self._cutter:
            if now.hand.cards:
                self._cutter.witness.dealt_in(now.hand.round, now.view)
            if not now.view.takes_cuts or self._cutter.witness.is_resting:
                request.entropy_commitment = self._pouch.commit()
        return (await self._send(Command(submit=request))).submit

    async def say(self, text: str) -> None:
        """Says a line in the chat. It is sent once, since a retry could say it twice."""
        command = Command(say=pb.SayRequest(table_id=self.id, text=text))
        await self._session.play_at_most_once(command)

    async def _current(self) -> "Watch | pb.GetTableResponse":
        return self if self._following is not None else await self.fetch()

    async def _send(self, command: Command) -> Answer:
        kind = command.WhichOneof("kind") or ""
        request = getattr(command, kind)
        request.table_id, request.request_id = self.id, new_request_id()
        cutter = self._cutter if kind not in _WITHOUT_A_SEAT else None
        if cutter and kind in _PLAYING:
            cutter.witness.player_acted()
            # At a tournament's table, the last Ready deals.
            if kind == "deal" or (kind == "ready" and self.view.rules.HasField("tournament")):
                await cutter.commit_if_due()
        answer = await self._session.play(command)
        seq = getattr(answer, kind).seq
        if cutter:
            cutter.acted(seq)
        if self._following is not None and self.view.seq < seq:
            # The command has succeeded, whatever becomes of the watch.
            with contextlib.suppress(TimeoutError, Refusal):
                async with asyncio.timeout(self._session.connection.deadline):
                    await self.until(lambda: self._following is None or self.view.seq >= seq)
        return answer
