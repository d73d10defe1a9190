"""Keys change without harm, and nothing secret is written where it could be read."""

import asyncio
import base64
import re
import shutil

import pytest
from aiokafka import AIOKafkaConsumer
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from examples.consumer.signatures import is_signed
from paigow_api import Reason
from paigow_api.log import receipt_payload
from paigow_api.v1.audit_pb2 import ListLastEventsRequest, ReadEventsRequest, RecordSignature
from paigow_api.v1.audit_pb2_grpc import TableAuditServiceStub
from paigow_api.v1.events_pb2 import Event, EventRun
from paigow_api.v1.lobby_pb2 import SetBanRequest
from paigow_runtime import keys
from paigow_table.domain.dealer import Dealer
from paigow_tools.stack import StackError
from tests.support.command_line import paigow
from tests.support.playing import (
    cashed_out,
    deal,
    logged_events,
    play_round,
    refused,
    seated,
    staff_token,
)

SERVICES = ("lobby", "table", "settlement", "gateway")


@pytest.fixture(scope="module")
async def stack(start_stack):
    async with start_stack(bus="kafka", env={"PAIGOW_LOG_LEVEL": "debug"}) as stack:
        yield stack


async def restart(stack, *names):
    await asyncio.gather(*map(stack.stop, names))
    await asyncio.gather(*map(stack.start, names))


async def test_no_secret_is_in_a_log_line_a_kafka_record_or_what_an_auditor_reads(stack, client):
    account = await client.sign_up("Discreet", "a secret password")
    async with seated(client) as (players, tables):
        await deal(tables)
        hands = [list(table.hand.cards) for table in tables]
        with refused(Reason.NOT_YOUR_CARDS):
            await tables[0].submit(hands[1][:2])
        await tables[0].submit(tables[0].hand.house_way_low)
        events = await logged_events(stack, tables[0].id)
        # An auditor reads the log while the round is still open.
        auditor = client.with_token(staff_token(stack, "auditor"))
        audit = TableAuditServiceStub(client.channel)
        read = await auditor.call(audit.ReadEvents, ReadEventsRequest(table_id=tables[0].id))
        listed = await auditor.call(audit.ListLastEvents, ListLastEventsRequest())
    assert any(Event.FromString(each).HasField("hand_submitted") for each in read.run.events)

    published = read.SerializeToString() + listed.SerializeToString()
    options = {"bootstrap_servers": stack.kafka_bootstrap, "auto_offset_reset": "earliest"}
    async with AIOKafkaConsumer(stack.kafka_topic, **options) as consumer:
        async for record in consumer:
            published += record.value + b"".join(value for _, value in record.headers)
            run = EventRun.FromString(record.value)
            if run.table_id == tables[0].id and run.first_seq + len(run.events) > len(events):
                break
    logs = b"".join(stack.log_path(name).read_bytes() for name in SERVICES)

    rings = {name: keys.load_keyring(stack.keys_dir, name) for name in keys.SECRET_RINGS}
    dealer = Dealer(rings["dealer"].keys, rings["dealer"].current_id)
    (dealt,) = (event.round_dealt for event in events if event.HasField("round_dealt"))
    promises = [events[0].table_opened.next_seed, dealt.next_seed]
    raw = [dealer.seed(tables[0].id, promise) for promise in promises]
    raw += [ring.current for ring in rings.values()]
    secrets = [form for s in raw for form in (s, s.hex().encode(), base64.b64encode(s))]
    secrets += [b"a secret password", b"Discreet"]
    for player in (account, *players):
        secrets += [(await player.access_token()).encode(), player.refresh_token.encode()]
    assert promises[1].hash in published
    assert [secret for secret in secrets if secret in published + logs] == []
    for first, second, *_ in hands:
        # Two cards in a row: as protobuf stores them, or as text would show them.
        pair = re.escape(first).encode() + rb"(.\x02|\W{1,4})" + re.escape(second).encode()
        assert not re.search(pair, published + logs, re.DOTALL)


async def test_a_ban_ends_play_everywhere_and_lifting_it_lets_a_guest_back(stack, client):
    operator = client.with_token(staff_token(stack, "operator"))
    account = await client.sign_up("Rude", "long enough")
    async with seated(client, 1) as ((guest,), (table,)):
        for player in (guest, account):
            assert (await paigow("admin", "ban", player.id, "--data", stack.data))[0] == 0
        for call in (table.until(lambda: False), client.resume(guest.refresh_token)):
            with refused(Reason.SESSION_ENDED):
                await call
    with refused(Reason.NOT_ALLOWED):
        await client.sign_in("Rude", "long enough")
    await operator.call(client.lobby.SetBan, SetBanRequest(player_id=guest.id, banned=False))
    assert (await client.resume(guest.refresh_token)).id == guest.id


async def key_that_signed(stack, event, public_keys):
    """Checks the topic as an outsider does, up to the record that holds `event`."""
    options = {"bootstrap_servers": stack.kafka_bootstrap, "auto_offset_reset": "earliest"}
    async with AIOKafkaConsumer(stack.kafka_topic, **options) as consumer:
        while True:
            record = await consumer.getone()
            header = dict(record.headers)["paigow-signature"]
            assert is_signed(record.value, header, public_keys)
            if event in record.value:
                return RecordSignature.FromString(header).key_id


async def test_every_key_rotates_mid_round_and_old_receipts_and_tokens_still_hold(stack, client):
    async with seated(client) as (players, tables):
        receipts = [(await players[0].round(await play_round(tables))).receipt]
        public = {key.key_id: key.public_key for key in await client.receipt_keys()}
        assert await key_that_signed(stack, receipts[0].event, public) == receipts[0].key_id
        await deal(tables)
        for name in keys.SECRET_RINGS:
            keys.add_key(stack.keys_dir, name)
            keys.activate_newest_key(stack.keys_dir, name)
        await restart(stack, *SERVICES)
        await asyncio.gather(*(table.submit(table.hand.house_way_low) for table in tables))
        for _ in range(2):
            receipts.append((await players[0].round(await play_round(tables))).receipt)
        for table in tables:
            await table.stand()
    assert [(await cashed_out(player)).rounds for player in players] == [4, 4]
    public = {key.key_id: key.public_key for key in await client.receipt_keys()}
    assert {receipt.key_id for receipt in receipts} == public.keys()
    for receipt in receipts:
        key = Ed25519PublicKey.from_public_bytes(public[receipt.key_id])
        key.verify(receipt.signature, receipt_payload(receipt.epoch, receipt.event))
    assert await key_that_signed(stack, receipts[-1].event, public) == receipts[-1].key_id
    events = await logged_events(stack, tables[0].id)
    assert len({e.round_dealt.next_seed.key_id for e in events if e.HasField("round_dealt")}) == 2


async def test_the_table_service_refuses_to_start_with_another_dealer_key(stack, tmp_path):
    keys.ensure_keys(tmp_path)
    await stack.stop("table")
    shutil.copy(tmp_path / "dealer.json", stack.keys_dir)
    with pytest.raises(StackError, match=r"dealer\.json lacks the key"):
        await stack.start("table")
