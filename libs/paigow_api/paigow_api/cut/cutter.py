"""Cuts for one player at one table, whether or not the program watches it."""

import asyncio
import contextlib
import logging
import weakref
from collections import deque
from collections.abc import Iterator

from paigow_api.cut.reports import CutProblem, CutReport
from paigow_api.cut.witness import CutWitness
from paigow_api.errors import Refusal
from paigow_api.log import round_reference
from paigow_api.retries import new_request_id
from paigow_api.session import Session
from paigow_api.v1 import refusals
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.play_pb2 import Command
from paigow_api.watch import Watch

log = logging.getLogger("paigow_api.cut")

REPORTS_KEPT = 256


class Cutter:
    def __init__(self, session: Session, table_id: str) -> None:
        self.reports: deque[CutReport] = deque(maxlen=REPORTS_KEPT)
        self.witness = CutWitness(table_id, session.player_id, self._report)
        # The session keeps us, and frees its identity on the stream as soon as it is dropped.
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
            self._watch_if_nobody_does()

    def acted(self, seq: int) -> None:
        """Hears that a command of a seated player has been accepted."""
        self._acted_at_seq = max(self._acted_at_seq, seq)
        self._watch_if_nobody_does()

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
        if request := self.witness.see(update, keys.known):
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
        try:
            answer = await session.play(Command(get_round=request))
            self.witness.settle(number, answer.get_round.round)
        except refusals.RoundNotFound:
            self.witness.settle(number, None)
        except Refusal:
            pass  # It is asked for again at the next update.
        finally:
            self._looking_up.discard(number)

    @property
    def _is_needed(self) -> bool:
        return self.witness.is_needed or self.witness.seq < self._acted_at_seq

    def _watch_if_nobody_does(self) -> None:
        is_running = self._passive is not None and not self._passive.done()
        if not self._watches and not is_running and self._is_needed:
            self._passive = self._connection.start_task(self._watch(self._strong_session()))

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

    def _report(self, report: CutReport) -> None:
        is_repeat = bool(self.reports) and self.reports[-1].problem is report.problem
        self.reports.append(report)
        if report.accuses:
            log.error("%s. The evidence: %s", report, report.receipts_file())
        elif not (is_repeat and report.problem is CutProblem.CUT_OFF):
            log.warning("%s", report)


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
