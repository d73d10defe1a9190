"""Goes once through all tables, and moves what is old enough."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field

from paigow_api.v1.archive_pb2 import Seal, SegmentHeader
from paigow_lobby import ops as lobby
from paigow_runtime.admin import roll_call
from paigow_runtime.archive.reader import Archive
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Connection
from paigow_runtime.feed import cursors
from paigow_runtime.objects import ObjectStore, StoreError
from paigow_settlement import ops as settlement
from paigow_table import ops as table_service
from paigow_table.ops import Due, Tree
from paigow_tools.archive.batch import Batch, Overtaken, Places
from paigow_tools.archive.readiness import agreed_url, continue_archive, require_own_store
from paigow_tools.archive.role import as_archiver, prepare_role
from paigow_tools.errors import CannotRun

TABLES_PER_PAGE = 500
TABLES_AT_ONCE = 8


@dataclass
class Moved:
    url: str
    before_ms: int
    segments: int = 0
    bytes: int = 0
    rounds: int = 0
    events: int = 0
    entries: int = 0
    overtaken: bool = False
    """It left the rest to another archiver."""
    faults: dict[str, str] = field(default_factory=dict)
    """Why each of these tables was left in Postgres."""
    staying: dict[str, int] = field(default_factory=dict)
    """If nothing moved, this counts the tables that have old rounds, by what keeps them."""


async def archive_older(
    connection: Connection,
    url: str | None,
    seconds: float,
    progress: Callable[[int], object] = lambda _: None,
) -> Moved:
    """Takes a connection of the database's owner. `progress` is told how many events have moved."""
    await prepare_role(connection)
    log = as_archiver(connection, table_service.SCHEMA)
    ledger = as_archiver(connection, settlement.SCHEMA)
    replicas = [*await roll_call.present(log), *await roll_call.present(ledger)]
    url = agreed_url(url, replicas)
    places = Places(connection, log, ledger, ObjectStore(url), Archive(url))
    moved = Moved(url, now_ms() - round(seconds * 1000))
    relayed = any(each.relays for each in replicas)
    try:
        await _go_through(places, moved, progress, relayed=relayed)
    except Overtaken:
        moved.overtaken = True
    except (StoreError, table_service.LeavesLost) as error:
        raise CannotRun(f"{error}. Nothing is lost, and it is safe to run this again") from None
    if not (moved.overtaken or moved.faults):
        await table_service.record_chore(log, "archive", url)
        if not moved.events:
            moved.staying = await _why_rounds_stay(places, moved.before_ms, relayed=relayed)
    return moved


async def _go_through(
    places: Places, moved: Moved, progress: Callable[[int], object], *, relayed: bool
) -> None:
    log = places.log
    # This is read first, so that whatever changes the shelves after it also fails our commit.
    newest = await table_service.newest_segment(log)
    await continue_archive(places.store, newest)
    if await table_service.count_stopped_tables(log):
        raise CannotRun("Postgres has lost commits: run `paigow restore --new-epoch` first")
    trees = await table_service.signed_trees(log)
    if not trees or trees[-1].epoch != await table_service.current_epoch(log):
        return  # Only what a checkpoint covers may go, and this epoch has none yet.
    header = SegmentHeader(
        checkpoints={tree.id: tree.note for tree in trees},
        lineage=await table_service.read_lineage(log),
    )
    if not (newest or header.HasField("lineage")):
        await require_own_store(places.store, trees[-1].epoch)
    mover = _Mover(places, newest.seal if newest else Seal(), trees, header, moved, progress)
    async for ids, passed in _pages(places):
        await mover.move(
            await table_service.due_tables(
                log, ids, list(passed.values()), trees[-1], moved.before_ms, relayed=relayed
            )
        )
    await mover.finish()


async def _why_rounds_stay(places: Places, before_ms: int, *, relayed: bool) -> dict[str, int]:
    causes: Counter[str] = Counter()
    async for ids, passed in _pages(places):
        causes += await table_service.why_rounds_stay(
            places.log, ids, passed, before_ms, relayed=relayed
        )
    return dict(causes)


async def _pages(places: Places) -> AsyncIterator[tuple[list[str], dict[str, dict[str, int]]]]:
    """Yields all tables' ids, with each consumer's cursors for them."""
    consumers = {"settlement": places.ledger, "lobby": as_archiver(places.connection, lobby.SCHEMA)}
    ids = [""]
    while ids := await table_service.table_ids(places.log, ids[-1], TABLES_PER_PAGE):
        yield ids, {name: await cursors.passed(each, ids) for name, each in consumers.items()}


class _Mover:
    """Fills one batch after another."""

    def __init__(
        self,
        places: Places,
        previous: Seal,
        trees: Sequence[Tree],
        header: SegmentHeader,
        moved: Moved,
        progress: Callable[[int], object],
    ) -> None:
        self._places = places
        self._trees = trees
        self._header = header
        self._moved = moved
        self._progress = progress
        self._batch = Batch(places, previous, trees[-1].epoch, header)
        self._has_copied_leaves = False

    async def move(self, due: list[Due]) -> None:
        if due and not self._has_copied_leaves:
            await self._copy_leaves()
        while due:
            turn, due = due[:TABLES_AT_ONCE], due[TABLES_AT_ONCE:]
            due = await self._take(turn) + due
            if self._batch.is_full:
                await self.finish()

    async def _take(self, due: list[Due]) -> list[Due]:
        """Returns the tables that have more to give."""
        batch = self._batch
        stretches = await batch.events.shelve(due, self._trees[-1], self._moved.before_ms)
        if faults := {each.table_id: each.fault for each in stretches if each.fault}:
            await batch.require_turn()
            self._moved.faults |= faults
        if taken := [(s.table_id, s.after, s.through) for s in stretches if s.through > s.after]:
            await batch.ledger.shelve(taken)
        more = await batch.leaves.shelve_places(self._trees, [each.table_id for each in due])
        more |= {stretch.table_id for stretch in stretches if stretch.is_cut_short}
        return [each for each in due if each.table_id in more]

    async def _copy_leaves(self) -> None:
        """The leaves come first, so that every segment's events are under a whole tree."""
        for tree in self._trees:
            try:
                while await self._batch.leaves.copy_more(tree):
                    if self._batch.is_full:
                        await self.finish()
            except table_service.LeavesLost:
                await self._batch.require_turn()
                raise
        self._has_copied_leaves = True

    async def finish(self) -> None:
        """Writes the open batch, if it has anything."""
        batch, moved = self._batch, self._moved
        if batch.segment.is_empty:
            return
        await batch.finish()
        moved.segments += 1
        moved.bytes += batch.seal.size
        moved.rounds += batch.events.rounds
        moved.events += batch.events.events
        moved.entries += len(batch.ledger.entry_ids)
        self._progress(moved.events)
        self._batch = Batch(self._places, batch.seal, batch.seal.epoch, self._header)
