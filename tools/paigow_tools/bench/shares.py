"""A bench player's part in each shuffle, with the checks that the Python client makes."""

from collections.abc import Mapping

from paigow_api import CutReport, Reason, Refusal
from paigow_api.cut.witness import CutWitness
from paigow_api.entropy import EntropyPouch
from paigow_api.v1 import table_pb2 as pb


class Shares:
    def __init__(self, table_id: str, player_id: str, keys: Mapping[str, bytes]) -> None:
        self._keys = keys
        self._witness = CutWitness(table_id, player_id, self._note)
        self._pouch = EntropyPouch()
        self._accusation: CutReport | None = None

    def add_to_sit(self, request: pb.SitRequest) -> None:
        request.entropy_commitment = self._pouch.commit()
        request.cut_commitment = self._witness.commit()

    def add_to_submit(self, request: pb.SubmitRequest, hand: pb.Hand, view: pb.TableView) -> None:
        if self._accusation is not None:
            raise Refusal(Reason.INTERNAL, str(self._accusation))
        request.entropy = self._pouch.reveal(hand.entropy_commitment)
        if not view.takes_cuts:
            request.entropy_commitment = self._pouch.commit()

    def see(self, update: pb.WatchTableResponse) -> pb.CutRequest | None:
        return self._witness.see(update, self._keys) or self._witness.commitment_due()

    def _note(self, report: CutReport) -> None:
        if report.accuses:
            self._accusation = report
