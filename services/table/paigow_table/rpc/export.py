"""Exports of the log. The manifest is signed over what this service read, and nothing else."""

from collections.abc import AsyncIterator
from hashlib import sha256

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.log import event_hash, is_table_id
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import SettlementAuditServiceStub
from paigow_api.v1.events_pb2 import Event
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring
from paigow_runtime.peers import Peers
from paigow_runtime.tokens import Caller
from paigow_table.store.epochs import read_lineage
from paigow_table.store.log import PostgresLog

# It differs from a receipt's label, so that neither signature can pass for the other.
MANIFEST_LABEL = b"paigow manifest v1\0"
TABLES_PER_PAGE = 200
EVENTS_PER_PAGE = 500


class ExportApi:
    def __init__(self, database: Database, epoch: str, keys: Keyring, peers: Peers) -> None:
        self._database = database
        self._log = PostgresLog(database)
        self._epoch = epoch
        self._keys = keys
        self._peers = peers
        self._ledger = SettlementAuditServiceStub(peers.settlement)

    async def list_ranges(
        self, request: pb.ListRangesRequest, caller: Caller
    ) -> AsyncIterator[pb.ListRangesResponse]:
        # Held events move no chips, and a reconciliation must not wait for them.
        async for ranges in self._whole_ranges("", caller, with_held=False):
            yield pb.ListRangesResponse(ranges=ranges)

    async def export_log(
        self, request: pb.ExportLogRequest, caller: Caller
    ) -> AsyncIterator[pb.ExportLogResponse]:
        selection = await self._checked(request.selection)
        lineage = await read_lineage(self._database)
        manifest = pb.Manifest(
            epoch=self._epoch, selection=selection, began_ms=now_ms(), lineage=lineage
        )
        tables, ledger = sha256(), sha256()
        async for ranges in self._whole_ranges(selection.table_id, caller):
            for stretch in ranges:
                await self._narrow(stretch, selection)
                if stretch.first_seq > stretch.last_seq:
                    continue
                stretch.follows, manifest.last_table_id = manifest.last_table_id, stretch.table_id
                encoded = stretch.SerializeToString()
                tables.update(sha256(encoded).digest())
                manifest.tables += 1
                manifest.events += stretch.last_seq - stretch.first_seq + 1
                yield pb.ExportLogResponse(table=encoded)
                for first in range(stretch.first_seq, stretch.last_seq + 1, EVENTS_PER_PAGE):
                    page = await self._page(stretch, first, caller)
                    ledger.update(b"".join(sha256(entry).digest() for entry in page.entries))
                    manifest.entries += len(page.entries)
                    yield page
        manifest.tables_digest, manifest.ledger_digest = tables.digest(), ledger.digest()
        yield self._signed(manifest)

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
        self, only: str, caller: Caller, *, with_held: bool = True
    ) -> AsyncIterator[list[pb.TableRange]]:
        after = ""
        while ids := await self._log.table_ids(after, only, TABLES_PER_PAGE):
            # The ledger first: it trails the log, so live play cannot make it look ahead.
            ledger = await self._peers.call(
                self._ledger.GetPositions, pb.GetPositionsRequest(table_ids=ids), token=caller.token
            )
            posted = {id: ledger.positions[id].seq if id in ledger.positions else 0 for id in ids}
            heads = await (self._log.heads_of(ids) if with_held else self._log.due_heads_of(posted))
            yield [
                pb.TableRange(
                    table_id=table_id,
                    first_seq=1,
                    last_seq=seq,
                    head=head,
                    log_seq=seq,
                    ledger=ledger.positions.get(table_id),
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
        self, stretch: pb.TableRange, first: int, caller: Caller
    ) -> pb.ExportLogResponse:
        last = min(first + EVENTS_PER_PAGE - 1, stretch.last_seq)
        events = await self._log.read_range(stretch.table_id, first, last)
        page = pb.ExportLogResponse(events=events)
        if first <= (posted := min(last, stretch.ledger.seq)):
            asked = pb.ReadLedgerRequest(
                table_id=stretch.table_id, first_seq=first, last_seq=posted
            )
            read = await self._peers.call(self._ledger.ReadLedger, asked, token=caller.token)
            page.entries.extend(entry.SerializeToString() for entry in read.entries)
        return page

    def _signed(self, manifest: pb.Manifest) -> pb.ExportLogResponse:
        manifest.key_id = self._keys.current_id
        for key_id, public_key in self._keys.public().keys.items():
            manifest.keys.add(key_id=key_id, public_key=public_key)
        encoded = manifest.SerializeToString()
        signature = self._keys.signer().sign(MANIFEST_LABEL + encoded)
        return pb.ExportLogResponse(manifest=encoded, signature=signature)
