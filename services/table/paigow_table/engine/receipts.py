"""Signs events for the operator."""

from paigow_api.log import receipt_payload
from paigow_api.v1.events_pb2 import Receipt
from paigow_api.v1.table_pb2 import ListReceiptKeysResponse
from paigow_runtime.keys import Keyring


class ReceiptSigner:
    def __init__(self, keys: Keyring, epoch: str) -> None:
        self._keys = keys
        self._signer = keys.signer()
        self.epoch = epoch

    def receipt(self, encoded: bytes) -> Receipt:
        """Signs an event, which must already be committed."""
        signature = self._signer.sign(receipt_payload(self.epoch, encoded))
        return Receipt(
            event=encoded, epoch=self.epoch, key_id=self._keys.current_id, signature=signature
        )

    def public_keys(self) -> list[ListReceiptKeysResponse.Key]:
        return [
            ListReceiptKeysResponse.Key(
                key_id=key_id, public_key=key, current=key_id == self._keys.current_id
            )
            for key_id, key in self._keys.public().keys.items()
        ]
