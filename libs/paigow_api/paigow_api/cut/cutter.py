"""Cuts for one player at one table, whether or not the program watches it."""

import asyncio
import contextlib
import weakref
from collections import deque
from collections.abc import Iterator

from paigow_api.cut.reports import CutProblem, ReportLog
from paigow_api.cut.witness import CutWitness
from paigow_api.errors import Refusal
from paigow_api.log import round_reference
from paigow_api.retries import new_request_id
from paigow_api.session import Session
from paigow_api.v1 import refusals
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.play_pb2 import Command
from paigow_api.watch import Watch


class Cutter:
    def __init__(self, session: Session, table_id: str) -> None:
        self.reports = ReportLog()
        self.witness = CutWitness(table_id, session.player_id, self.reports.add)
        # A cycle of references would keep a dropped session's identity on the stream, and a closed
        # channel past its event loop, which gRPC then complains of.
        self._session = weakref.ref(session)
        self._connection = session.connection
        self._table_id = table_id
        self._watches = 0
        self._acted_at_seq = 0
        self._passive: asyncio.Task[None] | None = None
        self._held_back: deque[pb.WatchTableResponse] = deque()
        self._looking_up: set[int] = set()

    @contextlib.contextmanager
    def watched(self) -> Iterator[None]:
        """Spares the passive watch while the program's own brings the updates."""
        self._watches += 1
        if self._passive is not None:
            self._passive.cancel()
            self._passive = None
        try:
            yield
        finally:
            self._watches -= 1

    def acted(self, seq: int) -> None:
        """Hears that a command of a seated player has been accepted."""
        self._acted_at_seq = max(self._acted_at_seq, seq)
        self.watch_if_nobody_does()

    async def commit_if_due(self) -> None:
        if request := self.witness.commitment_due():
            await self._send(self._strong_session(), request)

    def take(self, update: pb.WatchTableResponse) -> None:
        keys = self._connection.public_keys
        if self._held_back:
            self._held_back.append(update)
        elif update.HasField("lock") and update.lock.key_id not in keys.known:
            self._held_back.append(update)
            self._connection.start_task(self._take_held_back(self._strong_session()))
        else:
            self._see(update)

    async def _take_held_back(self, _keep_alive: Session) -> None:
        keys = self._connection.public_keys
        while self._held_back:
            update = self._held_back[0]
            try:
                if update.HasField("lock"):
                    await keys.fetch(update.lock.key_id)
            except Refusal:
                # A lock that cannot be checked is neither answered nor held against the server.
                update = pb.WatchTableResponse.FromString(update.SerializeToString())
                update.ClearField("lock")
            self._see(update)
            self._held_back.popleft()

    def _see(self, update: pb.WatchTableResponse) -> None:
        start, keys = self._connection.start_task, self._connection.public_keys
        if update.epoch and not keys.known:
            start(self._fetch_keys_early())
        request = self.witness.see(update, keys.known)
        # A client that is about to close would leave a commitment for the next deal to wait out.
        if request is None and (self._watches or self.witness.has_stayed):
            request = self.witness.commitment_due()
        if request is not None:
            start(self._send(self._strong_session(), request))
        for number in self.witness.missed_showdowns():
            if number not in self._looking_up:
                self._looking_up.add(number)
                start(self._look_up(self._strong_session(), number))

    async def _fetch_keys_early(self) -> None:
        with contextlib.suppress(Refusal):
            await self._connection.public_keys.fetch()

    async def _send(self, session: Session, request: pb.CutRequest) -> None:
        request.request_id = new_request_id()
        # The table's next updates show what became of it.
        with contextlib.suppress(Refusal):
            await session.play(Command(cut=request))

    async def _look_up(self, session: Session, number: int) -> None:
        request = pb.GetRoundRequest(reference=round_reference(self._table_id, number))
        records = self.witness.records
        try:
            records.settle(number, (await session.play(Command(get_round=request))).get_round.round)
        except refusals.RoundNotFound:
            records.give_up(number, CutProblem.VOIDED)
        except Refusal as refusal:
            why = f"asking for its showdown gave {refusal.reason}"
            records.give_up(number, CutProblem.UNCHECKED, why)
        finally:
            self._looking_up.discard(number)

    @property
    def _is_needed(self) -> bool:
        return self.witness.is_needed or self.witness.seq < self._acted_at_seq

    def watch_if_nobody_does(self) -> None:
        if not self._watches and self._passive is None and self._is_needed:
            self._passive = self._connection.start_task(self._watch(self._strong_session()))
            self._passive.add_done_callback(self._forget_passive)

    def _forget_passive(self, task: asyncio.Task[None]) -> None:
        if self._passive is task:
            self._passive = None

    async def _watch(self, session: Session) -> None:
        # The player's next command starts another, if this one fails.
        with contextlib.suppress(Refusal):
            async with _PassiveWatch(session, self._table_id, self) as watch:
                async for _ in watch:
                    if not self._is_needed:
                        self._passive = None
                        return

    def _strong_session(self) -> Session:
        session = self._session()
        assert session is not None, "whoever calls a cutter holds its session"
        return session


def cutter_at(session: Session, table_id: str) -> Cutter:
    if (cutter := session.cutters.get(table_id)) is None:
        cutter = session.cutters[table_id] = Cutter(session, table_id)
    return cutter


class _PassiveWatch(Watch):
    def __init__(self, session: Session, table_id: str, cutter: Cutter) -> None:
        super().__init__(session, table_id)
        self.view.seq = cutter.witness.seq
        self._is_passive = True
        self._on_update = cutter.take
