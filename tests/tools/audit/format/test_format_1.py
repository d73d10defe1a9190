"""What log format 1 wrote, every later release must open."""

import json
import shutil
from base64 import b64decode
from hashlib import sha256

import asyncpg
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from paigow_api import Client
from paigow_tools.stack import Stack
from tests.support.checkout import TESTS
from tests.support.command_line import paigow

FIXTURES = TESTS / "fixtures/format-1"
TRUSTING = "--key", FIXTURES / "operator.keys", "--receipts", FIXTURES / "receipts.json"
VECTORS = json.loads((TESTS / "vectors/log.json").read_text())


def test_the_export_verifies_with_its_receipts(audit):
    said = json.loads(audit("verify", FIXTURES / "export.jsonl", *TRUSTING, "--json").stdout)
    assert (said["sound"], said["tables"], said["rounds"], said["receipts"]) == (True, 2, 5, 4)
    assert said["remarks"]["hands_set_at_time_limit"]["count"] == 2


def test_the_receipts_verify_on_their_own(audit):
    said = json.loads(audit("verify", FIXTURES / "receipts.json", *TRUSTING[:2], "--json").stdout)
    assert (said["sound"], said["rounds"], said["witnessed_seeds"]) == (True, 3, 3)


async def test_the_database_migrates_and_its_open_round_plays_on(database_url, tmp_path):
    connection = await asyncpg.connect(database_url)
    await connection.execute((FIXTURES / "database.sql").read_text())
    await connection.close()
    data = tmp_path / "data"
    shutil.copytree(FIXTURES / "test-only-keys", data / "keys")
    kept = json.loads((FIXTURES / "receipts.json").read_text())
    table_id = kept["witnessed"][0]["reference"].partition("-")[0]
    stack = Stack(data, bus="direct", database_url=database_url)
    async with stack, Client(stack.address) as client:
        for name in ("Bamboo", "Jade"):
            player = await client.sign_in(name, "only for this test")
            async with player.table(table_id) as table:
                await table.submit(table.hand.house_way_low)
        for command in (("reconcile", "--wait", 60), ("export", "-o", tmp_path / "now.jsonl")):
            status, output = await paigow("audit", *command, "--data", data)
            assert status == 0, output
    said = json.loads(
        (await paigow("audit", "verify", tmp_path / "now.jsonl", *TRUSTING, "--json"))[1]
    )
    assert (said["sound"], said["rounds"], said["receipts"]) == (True, 6, 4)


def test_the_vectors_follow_from_the_specification_with_none_of_our_code():
    bodies = [next(iter(json.loads(line).items())) for line in VECTORS["export"][1:]]
    encoded = {kind: [b64decode(b["bytes"]) for k, b in bodies if k == kind] for kind, _ in bodies}
    hashes = [sha256(event).digest() for event in encoded["event"]]
    assert [each.hex() for each in hashes] == VECTORS["event_hashes"]
    for previous, event in zip(hashes, encoded["event"][1:], strict=False):
        assert b"\x1a\x20" + previous in event  # Field 3, of 32 bytes.
    table, manifest = bodies[0][1], bodies[-1][1]
    assert b64decode(table["head"]) == hashes[-1]
    for name, kind in (("tables_digest", "table"), ("ledger_digest", "entry")):
        digest = sha256(b"".join(sha256(each).digest() for each in encoded[kind]))
        assert b64decode(manifest[name]) == digest.digest()
        assert VECTORS[name] == digest.hexdigest()
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(VECTORS["public_key"]))
    key.verify(b64decode(manifest["signature"]), b"paigow manifest v1\0" + encoded["manifest"][0])
    for receipt in VECTORS["receipts_file"]["receipts"]:
        signed = b"paigow receipt v1\0" + receipt["epoch"].encode() + b"\0"
        key.verify(b64decode(receipt["signature"]), signed + b64decode(receipt["event"]))


def test_the_vectors_verify(verdict):
    said = verdict(VECTORS["export"], receipts=json.dumps(VECTORS["receipts_file"]))
    assert (said["sound"], said["rounds"], said["receipts"]) == (True, 2, 2)
    assert (said["witnessed_seeds"], said["witnessed_entropy"]) == (1, 1)


def test_the_specification_quotes_the_vectors():
    page = (TESTS.parent / "docs/log-format.md").read_text()
    for name in ("public_key", "tables_digest", "ledger_digest"):
        assert VECTORS[name] in page
    assert VECTORS["export"][5] in page
    assert VECTORS["event_hashes"][2] in page
