"""The tables that this replica has in memory: the open ones of the shards that it holds."""

import asyncio
import logging
from collections.abc import Set

from paigow_api.errors import Reason, Refusal
from paigow_api.log import is_table_id
from paigow_api.v1.admin_pb2 import Replica
from paigow_runtime.outages import OUTAGES, repeatedly
from paigow_runtime.shards import shard_of
from paigow_table.domain.evolve import UnknownEvent
from paigow_table.engine.chain import Head
from paigow_table.engine.context import TableContext
from paigow_table.engine.live_table import LiveTable
from paigow_table.engine.loading import load_table
from paigow_table.engine.loss_watch import LossWatch
from paigow_table.engine.refusals import needs_newer_release, table_is_moving, table_not_found

log = logging.getLogger(__name__)

LOAD_SECONDS = 0.25
COMPARE_SECONDS = 5.0
# A table with no snapshot may wait long for the archive, and the next must not wait with it.
TURN_SECONDS = 0.1


class Tables:
    def __init__(self, context: TableContext, losses: LossWatch) -> None:
        self.declined: set[int] = set()
        """Shards in which a newer release has logged an event that this one cannot read."""
        self._context = context
        self._losses = losses
        self._shards: Set[int] = frozenset()
        self._live: dict[str, LiveTable] = {}
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._shards_to_load: set[int] = set()
        self._to_load: set[str] = set()
        self._unasked: dict[str, asyncio.Task[None]] = {}
        self._broken: set[str] = set()

    def hold(self, shards: Set[int]) -> None:
        """Makes exactly these shards ours, and retires the tables of any others."""
        gained, lost = shards - self._shards, self._shards - shards
        self._shards = shards
        self._shards_to_load |= gained
        if lost:
            for table in [t for t in self._live.values() if shard_of(t.state.id) in lost]:
                table.retire()

    async def get(self, table_id: str, *, opening: bool = False) -> LiveTable:
        """Only for `opening` does it give a log that has no event yet, or is a tournament's own."""
        if (table := self._live.get(table_id)) is None:
            if not is_table_id(table_id):
                raise table_not_found()
            if table_id not in self._loading:
                self._loading[table_id] = loading = asyncio.create_task(self._load(table_id))
                loading.add_done_callback(_retrieve_error)
            # Shielded, so that one caller's leaving does not fail the others.
            table = await asyncio.shield(self._loading[table_id])
            if table.retired and not table.state.closed:
                raise table_is_moving()
        if not table.state.seq and not opening:
            # This refusal is final, and the table may have opened since we looked.
            await self._context.appender.confirm(table_id, Head())
            raise table_not_found()
        if table.state.is_tournament_log and not opening:
            raise table_not_found()
        return table

    async def _load(self, table_id: str) -> LiveTable:
        try:
            loaded = await load_table(self._context.log, self._context.snapshots, table_id)
            await self._losses.require_whole(table_id)
        except UnknownEvent as error:
            if shard_of(table_id) not in self.declined:
                self.declined.add(shard_of(table_id))
                log.warning("leaving a shard to newer replicas", extra={"cause": str(error)})
            raise needs_newer_release() from None
        finally:
            del self._loading[table_id]
        self._losses.note(table_id, loaded.head)
        table = LiveTable(self._context, loaded, self._retired)
        if loaded.table.closed or shard_of(table_id) not in self._shards:
            table.retire()
        elif loaded.table.seq:
            self._live[table_id] = table
            table.restart_clocks()
        return table

    def adopt(self, table: LiveTable) -> None:
        """Keeps a table that is about to be opened."""
        if self._live.setdefault(table.state.id, table) is not table:
            raise Refusal(Reason.UNAVAILABLE, "the table is being opened; try again in a moment")

    def _retired(self, table: LiveTable) -> None:
        if self._live.get(table.state.id) is table:
            del self._live[table.state.id]
            if not table.state.closed:
                self._to_load.add(table.state.id)

    def describe(self) -> Replica:
        return Replica(
            shards=len(self._shards),
            tables=len(self._live),
            rounds_running=sum(bool(table.state.open_round) for table in self._live.values()),
            loading=bool(self._shards_to_load or self._to_load or self._loading),
        )

    def count_watchers(self) -> int:
        return sum(table.watchers.count for table in self._live.values())

    def restart_clocks(self) -> None:
        for table in self._live.values():
            table.restart_clocks()

    def show_again(self) -> None:
        """Sends each watcher the view, for a change in it that no event made."""
        for table in self._live.values():
            table.watchers.publish(table.state, [])

    def restart_cuts(self) -> None:
        for table in self._live.values():
            if table.state.lock is not None:
                table.restart_clocks()

    async def keep_loaded(self) -> None:
        """Loads our open tables unasked, since their deadlines must pass without a call."""
        await repeatedly("load tables", LOAD_SECONDS, self._load_missing)

    async def _load_missing(self) -> None:
        if shards := set(self._shards_to_load):
            self._to_load.update(await self._context.log.open_tables(shards))
            self._shards_to_load -= shards
        for table_id in sorted(self._to_load - self._unasked.keys()):
            self._to_load.discard(table_id)
            self._unasked[table_id] = turn = asyncio.create_task(self._load_unasked(table_id))
            turn.add_done_callback(_retrieve_error)
            await asyncio.wait([turn], timeout=TURN_SECONDS)
            if turn.done():
                turn.result()

    async def _load_unasked(self, table_id: str) -> None:
        try:
            is_ours = shard_of(table_id) in self._shards
            if is_ours and (await self.get(table_id, opening=True)).state.seq:
                # Its last commit may have succeeded unseen.
                self._context.on_append(table_id)
        except OUTAGES:
            self._to_load.add(table_id)
            raise
        except Refusal:
            pass  # It is stopped, needs the archive, has left us, or is about to.
        except Exception:
            self._broken.add(table_id)
            log.exception("cannot load a table", extra={"table": table_id})
        finally:
            del self._unasked[table_id]

    async def keep_up_with_log(self) -> None:
        """Finds the commits that landed after we loaded a table, which an idle one would never see.

        An earlier owner may have sent one before it stalled, or we may have, over a broken link.
        """
        await repeatedly("compare tables with the log", COMPARE_SECONDS, self._compare_with_log)

    async def _compare_with_log(self) -> None:
        stored = await self._context.log.open_tables(self._shards)
        missing = stored.keys() - self._live.keys() - self._broken
        self._to_load.update(each for each in missing if shard_of(each) not in self.declined)
        for table_id, table in self._live.items():
            if stored.get(table_id) != table.state.seq:
                table.check_head()


def _retrieve_error(task: asyncio.Task[object]) -> None:
    """If nobody waits for the task any more, asyncio would log a mere outage as an error."""
    if not task.cancelled():
        task.exception()
