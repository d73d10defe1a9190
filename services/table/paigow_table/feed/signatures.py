"""Signs Kafka records with the receipt key, so that anyone with the public keys can check them.

Only a record's value is signed. It names its epoch, table and place in the log, so a copy under
another key, partition or topic says nothing but what the first said.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from paigow_api.v1.audit_pb2 import RecordSignature
from paigow_runtime.feed.records import Record
from paigow_runtime.keys import Keyring

SIGNATURE_HEADER = "paigow-signature"
# It differs from every other label that this key signs, so that no signature can pass for another.
RECORDS_LABEL = b"paigow records v1\0"
# Sharing a signature saves time, but each record carries the digests of all that share it.
RECORDS_PER_SIGNATURE = 4


class RecordSigner:
    def __init__(self, keys: Keyring) -> None:
        self._key_id = keys.current_id
        self._signer = keys.signer()

    def signed(self, records: Sequence[Record]) -> Iterator[Record]:
        """Yields the records in order, each with one more header."""
        for first in range(0, len(records), RECORDS_PER_SIGNATURE):
            group = records[first : first + RECORDS_PER_SIGNATURE]
            header = SIGNATURE_HEADER, self._signature_of(group)
            for key, value, headers in group:
                yield Record(key, value, [*headers, header])

    def _signature_of(self, group: Sequence[Record]) -> bytes:
        digests = [sha256(record.value or b"").digest() for record in group]
        signature = self._signer.sign(RECORDS_LABEL + b"".join(digests))
        header = RecordSignature(key_id=self._key_id, digests=digests, signature=signature)
        return header.SerializeToString()
