"""A consumer that was written against the release still reads the topic."""

import json

from paigow_api.v1.events_pb2 import EventRun
from paigow_runtime.feed.records import sealed_record
from paigow_runtime.keys import new_keyring
from paigow_table.feed.signatures import RecordSigner

OPEN = """
import json, sys
from paigow_runtime.feed.records import Record, opened_record
from paigow_runtime.keys import Keyring

key, value = map(bytes.fromhex, sys.argv[1:3])
headers = [(name, bytes.fromhex(text)) for name, text in json.loads(sys.argv[3])]
print(opened_record(Record(None, value, headers), Keyring("id", {"id": key})).first_seq)
"""


async def test_the_release_opens_a_record_that_is_also_signed(release):
    keys = new_keyring()
    run = EventRun(epoch="first", table_id="00000000", first_seq=7, events=[b"an event"])
    (record,) = RecordSigner(new_keyring()).signed([sealed_record(run, keys)])
    headers = json.dumps([(name, value.hex()) for name, value in record.headers])
    assert (
        await release.python("-c", OPEN, keys.current.hex(), record.value.hex(), headers) == "7\n"
    )
