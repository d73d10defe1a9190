"""The audit's commands against one real stack, on which some rounds were played."""

import asyncio
import csv
import io
import json
from base64 import b64decode
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from types import SimpleNamespace

import asyncpg
import pytest

from paigow_api import Client, Reason
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import TableAuditServiceStub
from paigow_tools.audit.checks.verify import verify
from paigow_tools.audit.live.download import download
from paigow_tools.audit.live.reconcile import reconcile
from paigow_tools.audit.report.statement_csv import as_text
from paigow_tools.staff.calls import Staff
from tests.support.command_line import paigow
from tests.support.playing import (
    NO_SIGN_IN_LIMITS,
    cashed_out,
    deal,
    logged_events,
    play_round,
    query,
    refused,
    seated,
    staff_token,
)
from tests.support.waiting import eventually
from tests.tools.audit.made_logs import receipts_text

FORMULA = '=SUM(1,"Nguyễn")'


@pytest.fixture(scope="module")
async def world(start_stack, tmp_path_factory):
    """A private table that its players have left, and one at which three still sit."""
    game_file = tmp_path_factory.mktemp("game") / "game.toml"
    game_file.write_text("[seconds]\nempty = 5\n")
    env = {**NO_SIGN_IN_LIMITS, "PAIGOW_SNAPSHOT_EVERY": "5", "PAIGOW_GAME_FILE": str(game_file)}
    async with start_stack(env=env) as stack, Client(stack.address) as client:
        guests = [await client.guest(name) for name in (FORMULA, "Player 1")]
        listing = await guests[0].create_table(private=True, no_waits=True)
        await guests[1].accept_invitation(listing.invitation)
        async with guests[0].table(listing.table_id) as one, guests[1].table(one.id) as other:
            await one.sit(1)
            await other.sit(2)
            references = [await play_round([one, other]) for _ in range(3)]
            await one.stand()
            await other.stand()
        async with seated(client, 3) as (players, tables):
            for _ in range(3):
                await play_round(tables)
            auditor = Staff(stack.address, staff_token(stack, "auditor", 3600))
            async with auditor:
                assert not (await reconcile(auditor, 60)).lagging
                yield SimpleNamespace(
                    stack=stack,
                    auditor=auditor,
                    leaver=guests[0],
                    left=listing.table_id,
                    references=references,
                    players=players,
                    tables=tables,
                )


async def local(world, *arguments):
    status, output = await paigow(*arguments, "--data", world.stack.data, "--json")
    return status, json.loads(output)


async def verified(path, *options):
    status, output = await paigow("audit", "verify", path, "--json", *options)
    assert status == 0, output
    return json.loads(output)


async def verdict_on(world, path, *, extends=None, **options):
    """Takes a whole export, and verifies it in this process."""
    await download(world.auditor, pb.Selection(), path, **options)
    return verify(path, extends=extends, jobs=1)


@asynccontextmanager
async def behind_the_triggers(world, damage, repair=""):
    """Changes the database as only its administrator could."""
    connection = await asyncpg.connect(world.stack.admin_database_url)
    try:
        await connection.execute(
            "SET session_replication_role = replica; "
            f"SET search_path = paigow_settlement, paigow_lobby, paigow_table; {damage}"
        )
        yield
    finally:
        await connection.execute(f"SELECT; {repair}")
        await connection.close()


async def test_an_export_with_a_round_open_verifies_and_hides_its_cards(world, tmp_path):
    first, *others = world.tables
    number = await deal(world.tables)
    submitted = await first.submit(first.hand.house_way_low, with_receipt=True)
    keys, path, kept = tmp_path / "operator.keys", tmp_path / "all.jsonl.gz", tmp_path / "kept.json"
    keys.write_text((await paigow("audit", "keys", "--address", world.stack.address))[1])
    status, exported = await local(world, "audit", "export", "-o", path)
    for table in others:
        await table.submit(table.hand.house_way_low)

    earlier = await world.players[0].round(f"{first.id}-1")
    kept.write_text(receipts_text([submitted.receipt, earlier.receipt]))
    said = await verified(path, "--key", keys, "--receipts", kept)
    assert (status, said["key_is_trusted"], said["tables"], said["receipts"]) == (0, True, 2, 2)
    assert said["events"] == exported["events"]
    assert (exported["format"], said["tree"]["complete"]) == (2, True)
    assert (said["wallets"]["players"], said["wallets"]["total"]) == (5, 0)
    _, story = await paigow("audit", "replay", path, "--round", f"{first.id}-{number}", "--json")
    assert (json.loads(story)["hands"], json.loads(story)["seed"]) == ([], "")
    assert path.read_bytes()[:2] == b"\x1f\x8b"


async def test_exports_and_reconciling_stay_sound_while_play_goes_on(world, tmp_path):
    stop = asyncio.Event()

    async def play():
        while not stop.is_set():
            await play_round(world.tables)

    playing = asyncio.create_task(play())
    try:
        await local(world, "audit", "export", "-o", tmp_path / "live.jsonl")
        earlier, verdicts = tmp_path / "live.jsonl", []
        for number in range(3):
            verdicts.append(await verdict_on(world, tmp_path / f"{number}", extends=earlier))
            earlier = tmp_path / f"{number}"
        results = [await reconcile(world.auditor, 60) for _ in range(3)]
        rebuilt = await asyncio.gather(
            *(local(world, "admin", "rebuild", part) for part in ("lobby", "settlement", "seasons"))
        )
    finally:
        stop.set()
        await playing
    said = await verified(tmp_path / "live.jsonl")
    assert said["sound"]
    assert [(v.tally.findings, v.comparison.outcome) for v in verdicts] == [([], "extends")] * 3
    assert said["cut"]["rounds_no_person_cut"]["count"] < said["rounds"]
    assert [(each.tally.findings, each.lagging) for each in results] == [([], [])] * 3
    assert [(status, said["rebuilt"]) for status, said in rebuilt] == [(0, 2), (0, 5), (0, 2)]


async def test_a_window_of_one_table_holds_exactly_its_events(world, tmp_path):
    events = await logged_events(world.stack, world.left)
    since_ms, until_ms = [event.at_ms for event in events if event.HasField("round_dealt")][1:]
    since, until = (
        datetime.fromtimestamp(ms / 1000, UTC).isoformat() for ms in (since_ms, until_ms)
    )
    path = tmp_path / "window.jsonl"
    window = "--table", world.left.lower(), "--since", since, "--until", until
    await local(world, "audit", "export", *window, "-o", path)
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    expected = [event.seq for event in events if since_ms <= event.at_ms < until_ms]
    assert [line["event"]["seq"] for line in lines if "event" in line] == expected != []
    said = await verified(path)
    assert world.left in said["unchecked"]["mid_stream"]
    assert [len(line["leaf"]["leaf"]) for line in lines if "leaf" in line] == [88]
    assert (said["tree"]["whole"], said["tree"]["rounds_not_covered"]) == (False, 0)


async def test_an_export_shows_a_grant_and_no_name(world, tmp_path):
    grant = "admin", "grant", world.players[0].id, 1_000_000_000, "--reason", "For Lotus"
    assert (await local(world, *grant))[0] == 0
    verdict = await verdict_on(world, path := tmp_path / "all.jsonl")
    grants = verdict.wallets.minted["grants"]
    assert (verdict.is_sound, grants.count, grants.chips) == (True, 1, 1_000_000_000)
    assert grants.largest.player_id == world.players[0].id
    bodies = [body for line in path.read_text().splitlines() for body in json.loads(line).values()]
    encoded = b"".join(b64decode(body.get("bytes", "")) for body in bodies)
    assert not any(name.encode() in encoded for name in (FORMULA, "Player 1", "Lotus"))


async def test_format_1_is_given_on_request_and_to_a_caller_that_names_none(world, tmp_path):
    verdict = await verdict_on(world, tmp_path / "old.jsonl", format=1)
    assert (verdict.is_sound, verdict.version, verdict.tree) == (True, 1, None)
    rpc = TableAuditServiceStub(world.auditor.channel).ExportLog
    parts = [part async for part in world.auditor.stream(rpc, pb.ExportLogRequest())]
    fields = {field.name for part in parts for field, _ in part.ListFields()}
    assert fields == {"table", "events", "entries", "manifest", "signature"}


async def test_a_failed_export_leaves_the_old_file_as_it_was(world, tmp_path):
    path = tmp_path / "precious.jsonl"
    path.write_text("an earlier export")
    options = "--data", world.stack.data, "--table", "00000000", "-o", path
    status, output = await paigow("audit", "export", *options)
    assert (status, "there is no such table" in output) == (2, True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["an earlier export"]


async def test_the_manifest_signs_no_claim_of_the_callers(world):
    selection = pb.Selection.FromString(b"\xfa\x06\x0ball is well")  # An unknown field.
    rpc = TableAuditServiceStub(world.auditor.channel).ExportLog
    parts = [p async for p in world.auditor.stream(rpc, pb.ExportLogRequest(selection=selection))]
    assert b"all is" in selection.SerializeToString()
    assert b"all is" not in parts[-1].manifest != b""


@pytest.mark.parametrize("role", ["player", "operator"])
async def test_only_an_auditor_may_export(world, role):
    async with Staff(world.stack.address, staff_token(world.stack, role)) as staff:
        rpc = TableAuditServiceStub(staff.channel).ExportLog
        with refused(Reason.NOT_ALLOWED):
            await anext(staff.stream(rpc, pb.ExportLogRequest()))


async def test_elsewhere_it_takes_an_address_and_a_token(world, tmp_path):
    remote = "audit", "reconcile", "--wait", 60, "--address", world.stack.address
    status, output = await paigow(*remote)
    assert (status, "paigow admin token auditor" in output) == (2, True)
    _, token = await paigow("admin", "token", "auditor", "--keys", world.stack.keys_dir)
    (tmp_path / "token").write_text(token.replace("\n", "\r\n"), "utf-16")
    status, output = await paigow(*remote, "--token-file", tmp_path / "token")
    assert (status, output.splitlines()[0]) == (0, "The ledger matches the log.")
    rebuild = "admin", "rebuild", "lobby", "--address", world.stack.address
    status, output = await paigow(*rebuild, "--token", token.strip())
    assert (status, "paigow admin token operator" in output) == (2, True)


async def test_reconcile_calls_lag_lag_until_settlement_catches_up(world, tmp_path):
    hold_up = "BEGIN; SELECT FROM paigow_settlement.cursors FOR UPDATE"
    async with behind_the_triggers(world, hold_up, "ROLLBACK"):
        await play_round(world.tables)
        status, said = await local(world, "audit", "reconcile", "--wait", 0)
        lagging = await verdict_on(world, tmp_path / "lagging.jsonl")
    assert (lagging.tally.findings, lagging.wallets.total) == ([], 0)
    assert lagging.tally.counts["rounds_not_yet_posted"]
    assert (status, said["sound"], said["caught_up"]) == (3, True, False)
    assert world.tables[0].id in [each["table"] for each in said["lagging"]]
    status, said = await local(world, "audit", "reconcile", "--wait", 60)
    assert (status, said["rounds_posted"], said["stacks_equal"]) == (0, said["rounds"], 3)


async def test_reconcile_calls_a_lost_round_lost(world):
    where = f"table_id = '{world.left}' AND round = 2"
    damage = f"CREATE TEMP TABLE lost AS TABLE entries; DELETE FROM entries WHERE {where}"
    repair = f"INSERT INTO entries SELECT * FROM lost WHERE {where}"
    async with behind_the_triggers(world, damage, repair):
        status, said = await local(world, "audit", "reconcile")
    (finding,) = said["findings"]
    assert (status, finding["table"]) == (1, world.left)
    assert "round entry is lost" in finding["detail"]


@pytest.mark.parametrize(
    ("damage", "repair", "details"),
    [
        (
            "UPDATE balances SET chips = chips + 5 WHERE account = 'stack'",
            "UPDATE balances SET chips = chips - 5 WHERE account = 'stack'",
            ["in the ledger", "and its postings", "all accounts sum to +15"],
        ),
        (
            "INSERT INTO entries VALUES (-1, 0, 9, 1, 6, '00000000')",
            "DELETE FROM entries WHERE entry_id = -1",
            ["a table with no log"],
        ),
        (
            "INSERT INTO entries VALUES (-1, 0, 999999, 1, 6, '{left}')",
            "DELETE FROM entries WHERE entry_id = -1",
            ["the log ends at"],
        ),
        (
            "INSERT INTO entries VALUES (999999, 0, NULL, NULL, 2, '')",
            "DELETE FROM entries WHERE entry_id = 999999",
            ["entry 999999 has no event"],
        ),
        (
            "UPDATE paigow_settlement.cursors SET hold = 'it pays too much'",
            "UPDATE paigow_settlement.cursors SET hold = NULL",
            ["quarantined: it pays too much"],
        ),
    ],
)
async def test_reconcile_finds_damage_to_the_ledger(world, damage, repair, details):
    assert not (await reconcile(world.auditor, 60)).lagging
    async with behind_the_triggers(world, damage.format(left=world.left), repair):
        found = (await reconcile(world.auditor, 0)).tally.findings
    for detail in details:
        assert any(detail in finding.detail for finding in found), found


@pytest.mark.parametrize(
    ("part", "damage", "subjects"),
    [
        ("lobby", "DELETE FROM admissions; UPDATE directory SET bet = 77", ["admissions", "direc"]),
        (
            "settlement",
            "DELETE FROM balances; UPDATE paigow_settlement.players SET rounds = 0",
            ["the mint", "wallet of", "stack of", "winnings of"],
        ),
        ("snapshots", "UPDATE snapshots SET data = 'x'", ["table"]),
    ],
)
async def test_a_rebuild_shows_and_mends_damage(world, part, damage, subjects):
    async with behind_the_triggers(world, damage):
        status, said = await local(world, "admin", "rebuild", part)
    assert (status, said["equal"]) == (1, False)
    for subject in subjects:
        assert any(subject in each["subject"] for each in said["differences"]), said
    status, said = await local(world, "admin", "rebuild", part)
    assert (status, said["equal"], said["differences"]) == (0, True, [])
    assert (await reconcile(world.auditor, 60)).is_sound


async def test_snapshots_that_play_left_equal_rebuilt_ones_and_lost_ones_return(world):
    await play_round(world.tables)
    async with behind_the_triggers(world, f"DELETE FROM snapshots WHERE table_id = '{world.left}'"):
        status, said = await local(world, "admin", "rebuild", "snapshots")
    assert (status, said["rebuilt"], said["created"]) == (0, 2, 1)


async def test_a_dispute_goes_from_a_name_and_a_day_to_a_round_at_a_closed_table(world):
    closed = "SELECT FROM paigow_table.heads WHERE NOT open"
    await eventually(lambda: query(world.stack.admin_database_url, closed))
    search = "audit", "rounds", "--player", FORMULA.upper(), "--round", 2
    _, said = await local(world, *search, "--since", "yesterday")
    assert [each["reference"] for each in said["rounds"]] == [world.references[1]]
    shown = await world.leaver.round(world.references[1])
    assert said["rounds"][0]["chips"] == shown.hands[0].chips
    assert (await local(world, *search, "--on", "last friday"))[1]["rounds"] == []


async def test_an_export_verifies_while_tables_are_quarantined(world, tmp_path):
    hold = "UPDATE paigow_settlement.cursors SET hold = {}"
    async with behind_the_triggers(world, hold.format("'it pays too much'"), hold.format("NULL")):
        verdict = await verdict_on(world, tmp_path / "held.jsonl")
    assert (verdict.tally.findings, verdict.tally.counts["quarantined"]) == ([], 2)


async def test_namesakes_are_all_searched_but_a_statement_is_of_one(world):
    _, said = await local(world, "audit", "rounds", "--player", "player 1", "--round", 1)
    assert len({each["player_id"] for each in said["rounds"]}) == 2
    statement = "audit", "statement", "--data", world.stack.data, "--player"
    status, output = await paigow(*statement, "player 1")
    assert (status, world.players[0].id in output) == (2, True)
    status, output = await paigow(*statement, "Playe")
    assert (status, "did you mean 'Player 1' or 'Player 2'" in output) == (2, True)


async def test_a_statement_opens_in_a_spreadsheet_and_ends_at_the_balance(world):
    balance = await cashed_out(world.leaver)
    options = "--data", world.stack.data, "--player", world.leaver.id.lower(), "--csv"
    _, text = await paigow("audit", "statement", *options)
    assert text.startswith("\ufeffTime (UTC),")
    assert text.count("\r\n") == text.count("\n")
    rows = list(csv.DictReader(io.StringIO(text[1:])))
    kinds = ["starting chips", "buy in", "to stack", "round", "round", "round", "cash out"]
    assert [row["Kind"] for row in rows] == kinds
    assert {row["Player"] for row in rows} == {f"'{FORMULA}"}
    assert [row["Round"] for row in rows[3:6]] == [f"#{each}" for each in world.references]
    assert int(rows[-1]["Wallet"]) == int(rows[-1]["Total"]) == balance.wallet


async def test_the_service_itself_cannot_sign_a_table_away(world, tmp_path):
    closed = f"SELECT FROM paigow_table.heads WHERE NOT open AND table_id = '{world.left}'"
    await eventually(lambda: query(world.stack.admin_database_url, closed))
    honest = tmp_path / "honest.jsonl"
    assert (await verdict_on(world, honest)).is_sound
    where = f"table_id = '{world.left}'"
    damage = f"CREATE TEMP TABLE hidden AS TABLE heads; DELETE FROM heads WHERE {where}"
    async with behind_the_triggers(
        world, damage, f"INSERT INTO heads SELECT * FROM hidden WHERE {where}"
    ):
        verdict = await verdict_on(world, tmp_path / "forged.jsonl", extends=honest)
    found = {each.rule: each for each in verdict.tally.findings}
    assert "leaves that the export does not account for" in found["tree"].detail
    assert found["extends"].table == world.left
    assert "lost since the earlier export: rounds 1 to 3 and the closing" in found["extends"].detail


def test_a_name_that_a_spreadsheet_would_run_or_convert_stays_text():
    for name in ("=1+1", "+84 90", "-2", "@cmd", "007", "1-2", "true", "＝1"):
        assert as_text(name) == f"'{name}"
    assert as_text("Đặng Thu") == "Đặng Thu"
