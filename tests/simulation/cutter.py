"""A player's part in the cut, decided by the Python client's own code and held to the log."""

import itertools

from paigow_api import CutProblem, Reason, Refusal
from paigow_api.cut.witness import CutWitness
from paigow_api.log import round_reference
from paigow_api.v1 import table_pb2 as pb
from paigow_runtime.requests import request_id_hash
from tests.tools.audit.made_logs import PUBLIC_KEY

CHANCE_OF_A_SECOND_TAB = 0.1
CHANCE_OF_SILENCE = 0.03
HARMLESS = (Reason.STALE_ROUND, Reason.NOT_SEATED, Reason.TABLE_CLOSED)


class Cutter:
    def __init__(self, world, history, caller):
        self.sent, self.receipts, self.reports = set(), [], []
        self.calls = 0
        self.is_silent = False
        self._world, self._history, self._caller = world, history, caller
        self._shares_by_lock = {}
        self._request_ids = (f"cut {number}" for number in itertools.count())
        self._looking_up = set()
        self.witness = CutWitness(
            history.table_id, caller.id, self._report, lambda: world.dice.randbytes(32)
        )

    def see(self, update):
        dice, start = self._world.dice, self._world.loop.outside.start
        if update.HasField("lock"):
            self.receipts = [*self.receipts[-2:], update.lock]
        if (
            request := self.witness.see(update, {"key": PUBLIC_KEY})
            or self.witness.commitment_due()
        ):
            lock = update.lock.epoch, request.round
            if request.share and self._shares_by_lock.setdefault(lock, request) != request:
                self._find(f"answered two locks for round {request.round}")
            is_silent = self.is_silent or (dice.is_storm and dice.random() < CHANCE_OF_SILENCE)
            if not (request.share and is_silent):
                start(self._send(request))
                if request.share and dice.is_storm and dice.random() < CHANCE_OF_A_SECOND_TAB:
                    start(self._send(request, next_commitment=self.witness.commit()))
        for number in set(self.witness.missed_showdowns()) - self._looking_up:
            self._looking_up.add(number)
            start(self._look_up(number))

    async def _send(self, original, **changes):
        request = pb.CutRequest.FromString(original.SerializeToString())
        request.MergeFrom(pb.CutRequest(request_id=next(self._request_ids), **changes))
        self.sent.add((self._caller.id, request_id_hash(request.request_id)))
        self.calls += 1
        try:
            await self._world.gateways.call(request, self._caller)
        except Refusal as refusal:
            is_kept = self._is_in_a_deck(request) and request.round not in self._history.voided
            if refusal.reason not in HARMLESS:
                self._find(f"got {refusal.reason}: {refusal}")
            elif refusal.reason is Reason.STALE_ROUND and is_kept:
                self._find(f"was told that its share missed round {request.round}")
        else:
            if request.share and not self._is_in_a_deck(request):
                self._find("was acknowledged, and is not in the log")
        finally:
            self.calls -= 1

    def _is_in_a_deck(self, request):
        dealt = self._history.catch_up().deals.get(request.round)
        return dealt is not None and any(each.value == request.share for each in dealt.cut.shares)

    async def _look_up(self, number):
        reference = round_reference(self._history.table_id, number)
        gateways = self._world.gateways

        def attempt():
            address = gateways.address_for(self._history.table_id)
            return gateways.send(address, pb.GetRoundRequest(reference=reference), self._caller)

        try:
            self.witness.records.settle(number, (await gateways.retrying(attempt)).round)
        except Refusal:
            if number in self._history.catch_up().showdowns:
                self._find(f"was told that round {number} had no showdown")
            self.witness.records.give_up(number, CutProblem.VOIDED)
        self._looking_up.discard(number)

    def _report(self, report):
        self.reports.append(report)
        if report.accuses:
            self._find(f"accused an honest server: {report}")

    def _find(self, what):
        self._world.find(f"the cut of {self._caller.id} at {self._history.table_id} {what}")
