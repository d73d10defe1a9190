"""One person with the page open at a table. A test holds its frames to those of a real page."""

import asyncio
import contextlib
from dataclasses import dataclass
from time import perf_counter

from paigow_api import Reason, Refusal, refusals
from paigow_api.entropy import EntropyPouch
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import SET_BY_TIME_LIMIT
from paigow_tools.bench.pages import updates
from paigow_tools.bench.pages.calls import Calls, Start, base64
from paigow_tools.bench.pages.cutting import Cutter
from paigow_tools.bench.pages.pace import Pace
from paigow_tools.bench.pages.reads import Reads
from paigow_tools.bench.pages.socket import Json, PageSocket, Site
from paigow_tools.bench.tally import MoveCounter, Score

DEAL_MARGIN_SECONDS = 0.05


@dataclass(frozen=True)
class PlayedTable:
    """What the six pages of a table share."""

    id: str
    pace: Pace
    moves: MoveCounter
    score: Score


class Page:
    # These three are set when the player sits.
    _table: PlayedTable
    _cutter: Cutter
    reads: Reads

    def __init__(self, site: Site, start: Start) -> None:
        self._start = start
        self.socket = PageSocket(site)
        self.calls = Calls(self.socket, start)
        self.watch_began_at = 0.0
        """When the present watch brought its first update, by `perf_counter`."""
        self._player_id = ""
        self._seat = 0
        self._seq = 0
        self._view = pb.TableView()
        self._clock_ahead = 0.0
        self._watching = asyncio.Event()
        self._is_first_update = True
        self._pouch = EntropyPouch()
        self._last_hand = self._last_showdown = 0
        start(self.socket.stay_connected())

    async def sign_in(self) -> None:
        session = (await self.calls.call("LobbyService/SignInAsGuest", name="Bench"))["session"]
        self._player_id, self.calls.token = session["player"]["playerId"], session["accessToken"]

    async def sit(self, table: PlayedTable, seat: int) -> None:
        self._table, self._seat = table, seat
        self._cutter = Cutter(self.calls, table.id)
        self.reads = Reads(self.calls, table.id, self._others)
        await self.calls.command(
            "TableService/Sit",
            tableId=table.id,
            seat=seat,
            entropyCommitment=base64(self._pouch.commit()),
            cutCommitment=self._cutter.commit(),
        )

    async def load(self) -> None:
        """Makes the calls of a page that is opened at its table."""
        self._start(self._watch())
        await asyncio.gather(self.reads.on_opening(), self._watching.wait())
        await self.reads.on_seeing_table()

    def deal_first(self) -> None:
        self._start(self.click_deal(self._table.pace.begin(), 0))

    def _others(self) -> list[str]:
        return [s.player_id for s in self._view.seats if s.player_id not in ("", self._player_id)]

    async def _watch(self) -> None:
        def request() -> Json:
            self._is_first_update = True
            return {"tableId": self._table.id, "afterSeq": self._seq}

        await self.calls.watch("TableService/WatchTable", request, self._receive)
        raise Refusal(Reason.TABLE_CLOSED, f"table {self._table.id} closed during the run")

    def _receive(self, update: pb.WatchTableResponse | Json) -> None:
        if isinstance(update, dict):
            update = updates.from_json(update)
        now = perf_counter()
        self._clock_ahead = update.now_ms / 1000 - now
        if self._is_first_update:
            self._is_first_update, self.watch_began_at = False, now
            self._watching.set()
        round_before = self._view.round
        if update.HasField("view_changes"):
            updates.apply_changes(self._view, update.view_changes)
        elif update.HasField("view"):
            self._view = update.view
        else:
            return
        if (seq := update.seq) > self._seq:
            self._table.moves.saw(self._seq, seq)
            self._seq = seq
        if self._view.round != round_before:
            self._count_share(update)
        if update.HasField("lock"):
            self._cutter.answer(update.lock)
        self._cutter.commit_if_needed(self._view, self._view.seats[self._seat - 1].cut_commitment)
        if update.HasField("hand") and update.hand.round > self._last_hand:
            self._last_hand = update.hand.round
            self._start(self._submit(update.hand))
        for round in update.rounds:
            self._read_showdown(round, has_review=update.HasField("review"))

    def _count_share(self, update: pb.WatchTableResponse) -> None:
        tally = self._table.score.tally
        for event in update.events:
            if event.HasField("round_dealt"):
                if self._player_id in event.round_dealt.cut.missed:
                    tally.shares_missed += 1
                elif self._cutter.last_round == self._view.round:
                    tally.shares_taken += 1

    async def _submit(self, hand: pb.Hand) -> None:
        await asyncio.sleep(self._table.pace.seconds_to_submit(hand.round, self._seat))
        sent = perf_counter()
        # A hand that has timed out is counted at its showdown.
        with contextlib.suppress(refusals.StaleRound):
            answer = await self.calls.command(
                "TableService/Submit",
                tableId=self._table.id,
                round=hand.round,
                low=list(hand.house_way_low),
                entropy=base64(self._pouch.reveal(hand.entropy_commitment)),
                entropyCommitment="" if self._view.takes_cuts else base64(self._pouch.commit()),
                withReceipt=True,
            )
            self._table.moves.acknowledge(updates.seq_of(answer), sent)

    def _read_showdown(self, round: pb.Round, *, has_review: bool) -> None:
        if round.number <= self._last_showdown:
            return
        self._last_showdown = round.number
        for hand in round.hands:
            if hand.player_id == self._player_id:
                self._table.score.tally.hands_timed_out += hand.set_by == SET_BY_TIME_LIMIT
                if not has_review:
                    self._start(self.calls.call("TableService/GetRound", reference=round.reference))
        seconds = self._table.pace.seconds_to_deal(round.number, self._seat)
        self._start(self.click_deal(seconds, round.number))

    async def click_deal(self, seconds: float, round: int) -> None:
        """Deals, or says Ready and deals once the table has waited long enough for the others."""
        await asyncio.sleep(seconds)
        while self._view.round == round and not self._view.locked_round:
            if not self._must_wait_for_others() and await self._deal(round + 1):
                return
            if not self._view.seats[self._seat - 1].ready:
                await self.calls.command("TableService/Ready", tableId=self._table.id, round=round)
            await asyncio.sleep(self._seconds_until_deal() + DEAL_MARGIN_SECONDS)

    def _seconds_until_deal(self) -> float:
        return max(0, self._view.deal_after_ms / 1000 - self._clock_ahead - perf_counter())

    def _must_wait_for_others(self) -> bool:
        return self._seconds_until_deal() > 0 and any(
            seat.player_id and not seat.ready and seat.number != self._seat
            for seat in self._view.seats
        )

    async def _deal(self, round: int) -> bool:
        """Returns whether the round was dealt, by anyone."""
        try:
            answer = await self.calls.command(
                "TableService/Deal", tableId=self._table.id, round=round
            )
        except refusals.TooSoon:
            return False
        except (refusals.RoundInProgress, refusals.StaleRound):
            return True
        self._table.moves.acknowledge(updates.seq_of(answer), None)
        return True
