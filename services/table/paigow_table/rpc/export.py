"""Exports of the log. The manifest is signed over what this service read, and nothing else."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import AsyncExitStack, aclosing
from functools import partial
from hashlib import sha256

from google.protobuf.message import Message

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.log import event_hash, is_table_id
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import SettlementAuditServiceStub
from paigow_api.v1.events_pb2 import Event
from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring
from paigow_runtime.peers import Peers
from paigow_runtime.tokens import Caller
from paigow_table.rpc.export_moment import ledger_moment
from paigow_table.rpc.export_tree import ExportedTree
from paigow_table.store.epochs import read_lineage
from paigow_table.store.log import PostgresLog
from paigow_table.tree.keeper import TreeKeeper

# It differs from a receipt's label, so that neither signature can pass for the other.
MANIFEST_LABEL = b"paigow manifest v1\0"
TABLES_PER_PAGE = 200
EVENTS_PER_PAGE = 500


Positions = Callable[[list[str]], Awaitable[Mapping[str, pb.LedgerPosition]]]


class ExportApi:
    def __init__(
        self,
        database: Database,
        keeper: TreeKeeper,
        keys: Keyring,
        peers: Peers,
        *,
        cut: bool,
        archive: Archive = NO_ARCHIVE,
    ) -> None:
        self._database = database
        self._log = PostgresLog(database, archive)
        self._keeper = keeper
        self._keys = keys
        self._peers = peers
        self._ledger = SettlementAuditServiceStub(peers.settlement)
        self._keeps_old_readers = not cut

    async def list_ranges(
        self, request: pb.ListRangesRequest, caller: Caller
    ) -> AsyncIterator[pb.ListRangesResponse]:
        # Held events move no chips, and a reconciliation must not wait for them.
        positions = partial(self._positions_now, caller)
        async for ranges in self._whole_ranges("", positions, with_held=False):
            yield pb.ListRangesResponse(ranges=ranges)

    async def export_log(
        self, request: pb.ExportLogRequest, caller: Caller
    ) -> AsyncIterator[pb.ExportLogResponse]:
        selection = await self._checked(request.selection)
        lineage = await read_lineage(self._database)
        manifest = pb.Manifest(
            epoch=self._keeper.epoch, selection=selection, began_ms=now_ms(), lineage=lineage
        )
        with_tree = request.format >= 2 and (request.insist or not self._keeps_old_readers)
        digests = _Digests()
        async with aclosing(self._parts(manifest, caller, with_tree=with_tree)) as parts:
            async for part in parts:
                digests.take(part)
                manifest.entries += len(part.entries)
                yield part
        digests.fill_in(manifest, with_tree=with_tree)
        yield self._signed(manifest)

    async def _parts(
        self, manifest: pb.Manifest, caller: Caller, *, with_tree: bool
    ) -> AsyncGenerator[pb.ExportLogResponse]:
        """Reads the tree, then the ledger, then the log, so that each has all that the last had."""
        tree, whole = None, manifest.selection == pb.Selection()
        positions: Positions = partial(self._positions_now, caller)
        if with_tree:
            tree = await ExportedTree.latest(self._keeper, whole=whole)
            yield pb.ExportLogResponse(checkpoint=(await tree.checkpoint()).SerializeToString())
        async with AsyncExitStack() as stack:
            if tree and whole:
                moment = await stack.enter_async_context(ledger_moment(self._peers, caller))
                manifest.proofs.ledger_ms, positions = moment.at_ms, moment.positions
                async for read in moment.minted_and_balances():
                    yield await _ledger_page(read, tree)
            async for ranges in self._whole_ranges(manifest.selection.table_id, positions):
                for stretch in ranges:
                    async for part in self._table(stretch, manifest, tree, caller):
                        yield part

    async def _table(
        self,
        stretch: pb.TableRange,
        manifest: pb.Manifest,
        tree: ExportedTree | None,
        caller: Caller,
    ) -> AsyncIterator[pb.ExportLogResponse]:
        await self._narrow(stretch, manifest.selection)
        if stretch.first_seq > stretch.last_seq:
            return
        if tree:
            stretch.first_hash = event_hash(await self._event(stretch.table_id, 1))
        stretch.follows, manifest.last_table_id = manifest.last_table_id, stretch.table_id
        manifest.tables += 1
        manifest.events += stretch.last_seq - stretch.first_seq + 1
        yield pb.ExportLogResponse(table=stretch.SerializeToString())
        for first in range(stretch.first_seq, stretch.last_seq + 1, EVENTS_PER_PAGE):
            last = min(first + EVENTS_PER_PAGE - 1, stretch.last_seq)
            page = await self._page(stretch, first, last, caller)
            if tree:
                page.leaves.extend(_encoded(await tree.leaves(stretch.table_id, first, last)))
            yield page

    async def _positions_now(
        self, caller: Caller, table_ids: list[str]
    ) -> Mapping[str, pb.LedgerPosition]:
        asked = pb.GetPositionsRequest(table_ids=table_ids)
        found = await self._peers.call(self._ledger.GetPositions, asked, token=caller.token)
        return dict(found.positions)

    async def _checked(self, asked: pb.Selection) -> pb.Selection:
        """Copies the selection by field, so that no unknown field of the caller's is signed."""
        if asked.since_ms < 0 or asked.until_ms < 0 or 0 < asked.until_ms <= asked.since_ms:
            raise invalid("selection", "must end after it starts, and start in 1970 or later")
        if asked.table_id and not (
            is_table_id(asked.table_id) and await self._log.heads_of([asked.table_id])
        ):
            raise Refusal(Reason.TABLE_NOT_FOUND, "there is no such table")
        return pb.Selection(
            table_id=asked.table_id, since_ms=asked.since_ms, until_ms=asked.until_ms
        )

    async def _whole_ranges(
        self, only: str, positions: Positions, *, with_held: bool = True
    ) -> AsyncIterator[list[pb.TableRange]]:
        after = ""
        while ids := await self._log.table_ids(after, only, TABLES_PER_PAGE):
            # The ledger first: it trails the log, so live play cannot make it look ahead.
            ledger = await positions(ids)
            posted = {id: ledger[id].seq if id in ledger else 0 for id in ids}
            heads = await (self._log.heads_of(ids) if with_held else self._log.due_heads_of(posted))
            yield [
                pb.TableRange(
                    table_id=table_id,
                    first_seq=1,
                    last_seq=seq,
                    head=head,
                    log_seq=seq,
                    ledger=ledger.get(table_id),
                )
                for table_id, (seq, head) in heads.items()
            ]
            after = ids[-1]

    async def _narrow(self, stretch: pb.TableRange, selection: pb.Selection) -> None:
        if selection.since_ms:
            stretch.first_seq = await self._first_seq_from(stretch, selection.since_ms)
        if selection.until_ms:
            stretch.last_seq = await self._first_seq_from(stretch, selection.until_ms) - 1
        if stretch.first_seq <= stretch.last_seq < stretch.log_seq:
            stretch.head = event_hash(await self._event(stretch.table_id, stretch.last_seq))

    async def _first_seq_from(self, stretch: pb.TableRange, at_ms: int) -> int:
        """Finds a time's first event by bisection, since a table's clock never runs back."""

        async def is_earlier(seq: int) -> bool:
            return Event.FromString(await self._event(stretch.table_id, seq)).at_ms < at_ms

        low, high = 1, stretch.log_seq
        if await is_earlier(high):
            return high + 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if await is_earlier(middle) else (low, middle)
        return low

    async def _event(self, table_id: str, seq: int) -> bytes:
        return b"".join(await self._log.read_range(table_id, seq, seq))

    async def _page(
        self, stretch: pb.TableRange, first: int, last: int, caller: Caller
    ) -> pb.ExportLogResponse:
        events = await self._log.read_range(stretch.table_id, first, last)
        page = pb.ExportLogResponse(events=events)
        if first <= (posted := min(last, stretch.ledger.seq)):
            asked = pb.ReadLedgerRequest(
                table_id=stretch.table_id, first_seq=first, last_seq=posted
            )
            read = await self._peers.call(self._ledger.ReadLedger, asked, token=caller.token)
            page.entries.extend(_encoded(read.entries))
        return page

    def _signed(self, manifest: pb.Manifest) -> pb.ExportLogResponse:
        manifest.key_id = self._keys.current_id
        for key_id, public_key in self._keys.public().keys.items():
            manifest.keys.add(key_id=key_id, public_key=public_key)
        encoded = manifest.SerializeToString()
        signature = self._keys.signer().sign(MANIFEST_LABEL + encoded)
        return pb.ExportLogResponse(manifest=encoded, signature=signature)


async def _ledger_page(read: pb.ReadMomentResponse, tree: ExportedTree) -> pb.ExportLogResponse:
    page = pb.ExportLogResponse(minted=_encoded(read.minted), balances=_encoded(read.balances))
    if minted := read.minted:
        page.leaves.extend(_encoded(await tree.leaves("", minted[0].entry_id, minted[-1].entry_id)))
    return page


def _encoded(messages: Iterable[Message]) -> list[bytes]:
    return [message.SerializeToString() for message in messages]


class _Digests:
    """Sums up each kind of line that the manifest covers."""

    def __init__(self) -> None:
        kinds = "table", "entries", "checkpoint", "leaves", "minted", "balances"
        self._of = {kind: sha256() for kind in kinds}

    def take(self, part: pb.ExportLogResponse) -> None:
        for field, value in part.ListFields():
            if digest := self._of.get(field.name):
                for encoded in value if field.is_repeated else [value]:
                    digest.update(sha256(encoded).digest())

    def fill_in(self, manifest: pb.Manifest, *, with_tree: bool) -> None:
        of = {kind: digest.digest() for kind, digest in self._of.items()}
        manifest.tables_digest, manifest.ledger_digest = of["table"], of["entries"]
        if with_tree:
            proofs = manifest.proofs
            proofs.checkpoint_digest, proofs.leaves_digest = of["checkpoint"], of["leaves"]
            proofs.minted_digest, proofs.balances_digest = of["minted"], of["balances"]
