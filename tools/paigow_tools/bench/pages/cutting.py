"""A page's part in the cut. It checks no lock, since that costs the server nothing."""

import contextlib
import os

from paigow_api import refusals
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import Event, Receipt
from paigow_rules import cut_commitment
from paigow_tools.bench.pages.calls import Calls, base64

SHARE_BYTES = 32


class Cutter:
    def __init__(self, calls: Calls, table_id: str) -> None:
        self._calls, self._table_id = calls, table_id
        self._shares: dict[bytes, bytes] = {}
        """Those that are not yet spent, by their commitments."""
        self._committed_for = b""
        self.last_round = 0
        """The last round for which it sent a share."""

    def commit(self) -> str:
        share = os.urandom(SHARE_BYTES)
        self._shares[commitment := cut_commitment(share)] = share
        return base64(commitment)

    def answer(self, receipt: Receipt) -> None:
        lock = Event.FromString(receipt.event).round_locked
        for cutter in lock.cutters:
            if share := self._shares.pop(cutter.commitment, None):
                self.last_round = lock.round
                self._calls.start(self._send(round=lock.round, share=base64(share)))

    def commit_if_needed(self, view: pb.TableView, in_force: bytes) -> None:
        if in_force in self._shares or view.locked_round or not view.takes_cuts:
            return
        if (situation := view.next_seed_hash + in_force) != self._committed_for:
            self._committed_for = situation
            self._calls.start(self._send())

    async def _send(self, **share: object) -> None:
        # The deal itself tells whether the share came in time.
        with contextlib.suppress(refusals.StaleRound):
            await self._calls.command(
                "TableService/Cut", tableId=self._table_id, **share, nextCommitment=self.commit()
            )
