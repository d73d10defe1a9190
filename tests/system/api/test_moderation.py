"""Staff, their tokens, and what they and players can do about conduct."""

import asyncio

import pytest
from click.testing import CliRunner

from paigow_api import Reason
from paigow_api.v1.access_pb2 import ROLE_MODERATOR
from paigow_runtime.guard import allowed_roles
from paigow_tools.cli import main
from tests.support.club import METHODS, PASSWORD, call, comes_to, outcome, unique
from tests.support.playing import play_round, query, refused, seated
from tests.support.waiting import eventually
from tests.tools.backup.operating import run


@pytest.fixture
def make_staff(client, admin):
    async def make_staff(role):
        account = await client.sign_up(unique(role), PASSWORD)
        await admin("staff", account.name, role)
        return account, client.with_token((await call(account, "GetStaffToken")).token)

    return make_staff


def test_these_are_all_the_changes_that_a_moderator_may_make():
    reads = ("Get", "List", "Watch", "Search", "Inspect", "Find")
    allowed = {method.name for method in METHODS if ROLE_MODERATOR in allowed_roles(method)}
    assert {name for name in allowed if not name.startswith(reads)} == {
        "MutePlayer",
        "RemovePlayer",
        "SetBan",
        "RenamePlayer",
        "CloseTable",
        "CloseReport",
        "CreateTournament",
        "CancelTournament",
        "RetitleTournament",
        "CreateSeries",
        "StopSeries",
    }


async def test_a_moderator_keeps_order_by_command_and_is_named_in_the_record(
    stack, client, make_staff
):
    account, _ = await make_staff("moderator")
    words = ["admin", "sign-in", account.name, "--address", stack.address]
    token = (await asyncio.to_thread(CliRunner().invoke, main, words, f"{PASSWORD}\r\n")).stdout

    async def command(*words, status=0):
        ended = await run("admin", *words, "--address", stack.address, "--token", token)
        assert ended.exit_code == status, ended.output
        return ended.output

    async with seated(client) as ([troll, other], [table, _]):
        await command("mute", troll.id, "--for", "10m", "--reason", "spam")
        with refused(Reason.MUTED):
            await troll.create_table("Read this instead")
        await comes_to(Reason.MUTED, lambda: table.say("again"))
        await command("rename", troll.id, "Polite")
        assert (await other.players([troll.id]))[troll.id].name == "Polite"
        await command("remove", troll.id)
        await command("close", table.id)
    assert "cannot ban without an end" in await command("ban", troll.id, status=2)
    await command("grant", troll.id, 5, "--reason", "friend", status=2)
    await command("link", account.name, status=2)
    await command("ban", troll.id, "--for", "7d")
    with refused(Reason.SESSION_ENDED) as caught:
        await client.resume(troll.refresh_token)
    assert caught.value.metadata.keys() == {"banned", "until_ms"}

    acts = (await command("acts", "--by", f"account {account.id}")).splitlines()[1:]
    assert all(f"{account.name} ({account.id})" in line for line in acts)
    kinds = [line.split(")")[1].split()[0] for line in reversed(acts)]
    assert kinds == ["token", "token", "mute", "rename", "remove", "close", "ban"]

    served = "UPDATE paigow_lobby.profiles SET banned_until = now() WHERE player_id = $1"
    await query(stack.database_url("lobby"), served, troll.id)
    await comes_to("OK", lambda: client.resume(troll.refresh_token))


async def test_a_moderator_touches_no_staff_and_no_ban_without_an_end(client, operator, make_staff):
    (_, moderator), (colleague, _) = await make_staff("moderator"), await make_staff("auditor")
    table = await colleague.create_table()
    await colleague.table(table.table_id, cuts=False).sit()
    outcast = await client.guest("Outcast")
    await call(outcast, "ReportPlayer", player_id=colleague.id)
    [report] = (await call(operator, "ListReports", player_id=colleague.id)).reports
    await call(operator, "SetBan", player_id=outcast.id, banned=True)
    for rpc, fields in [
        ("MutePlayer", {"player_id": colleague.id, "seconds": 60}),
        ("SetBan", {"player_id": colleague.id, "banned": True, "seconds": 60}),
        ("RenamePlayer", {"player_id": colleague.id, "name": unique("Renamed")}),
        ("RemovePlayer", {"player_id": colleague.id, "table_id": table.table_id}),
        ("CloseReport", {"report_id": report.report_id}),
        ("SetBan", {"player_id": outcast.id, "banned": False}),
        ("SetBan", {"player_id": outcast.id, "banned": True, "seconds": 1}),
    ]:
        assert await outcome(call(moderator, rpc, **fields)) == Reason.NOT_ALLOWED, rpc
    assert not (await call(moderator, "ListReports", player_id=colleague.id)).reports
    with refused(Reason.NOT_ALLOWED):
        await call(await client.sign_up(unique("Player"), PASSWORD), "GetStaffToken")


async def test_a_token_is_revoked_alone_and_a_lost_role_ends_all_that_came_of_it(
    client, admin, make_staff
):
    account, own = await make_staff("operator")

    async def issue(issuer):
        issued = await call(issuer, "IssueToken", role="ROLE_OPERATOR", name="Desk", seconds=600)
        return issued.token_id, client.with_token(issued.token)

    async def ends_everywhere(staff):
        await comes_to(Reason.SESSION_ENDED, lambda: call(staff, "ListLobbyActs"))
        await comes_to(Reason.SESSION_ENDED, lambda: call(staff, "ListTableActs"))
        await comes_to(Reason.SESSION_ENDED, lambda: call(staff, "ListSettlementActs"))

    child_id, child = await issue(own)
    grandchild_id, grandchild = await issue(child)
    assert (await admin("revoke", child_id))["issued_token_ids"] == [grandchild_id]
    await ends_everywhere(child)
    for staff in (own, grandchild):
        await call(staff, "ListTableActs")
    ended = {each["token_id"]: each["ended"] for each in (await admin("tokens"))["tokens"]}
    assert (ended[child_id], ended[grandchild_id]) == (True, False)
    with refused(Reason.INVALID_REQUEST):
        await call(own, "IssueToken", role="ROLE_OPERATOR", name=f"account {account.id}", seconds=9)

    await admin("staff", account.id, "moderator")
    for staff in (own, grandchild):
        await ends_everywhere(staff)
    lesser = client.with_token((await call(account, "GetStaffToken")).token)
    await call(lesser, "ListReports")
    await account.sign_out()
    await comes_to(Reason.SESSION_ENDED, lambda: call(lesser, "ListReports"))


async def test_a_renamed_account_signs_in_by_either_name_and_takes_nobody_elses(client, moderator):
    old, new = unique("Rude"), unique("Polite")
    player, other = [await client.sign_up(name, PASSWORD) for name in (old, unique("Other"))]
    with refused(Reason.NAME_TAKEN):
        await call(moderator, "RenamePlayer", player_id=player.id, name=other.name.upper())
    await call(moderator, "RenamePlayer", player_id=player.id, name=new)
    for name in (old, new):
        signed_in = await client.sign_in(name, PASSWORD)
        assert (signed_in.id, signed_in.name) == (player.id, new)
        with refused(Reason.NAME_TAKEN):
            await client.sign_up(name, PASSWORD)
    await player.change_password(PASSWORD, "another password")


async def test_a_guest_gets_round_no_mute_or_rename_by_making_an_account(client, moderator):
    guest, rude = await client.guest("Rude"), unique("Rude")
    await call(moderator, "MutePlayer", player_id=guest.id, seconds=600)
    with refused(Reason.MUTED):
        await guest.upgrade(rude, PASSWORD)
    await call(moderator, "RenamePlayer", player_id=guest.id, name="Polite")
    await guest.upgrade(rude, PASSWORD)
    signed_in = await client.sign_in(rude, PASSWORD)
    assert (signed_in.id, signed_in.name) == (guest.id, "Polite")
    assert (await signed_in.account()).sign_in_name == rude


async def test_a_muted_player_reopens_a_table_without_its_title(client, moderator):
    troll = await client.guest("Troll")
    closed = await troll.create_table("A slur")
    await call(moderator, "MutePlayer", player_id=troll.id, seconds=600)
    await call(moderator, "CloseTable", table_id=closed.table_id)
    reopened = await troll.accept_invitation(closed.invitation)
    assert (reopened.title, reopened.table_id == closed.table_id) == ("", False)


@pytest.mark.parametrize(
    ("rpc", "fields"), [("ResetPassword", {"password": PASSWORD}), ("SetBan", {"banned": True})]
)
async def test_whoever_is_put_out_of_an_operators_account_keeps_no_token_of_it(
    client, operator, make_staff, rpc, fields
):
    account, own = await make_staff("operator")
    spare = await call(own, "IssueToken", role="ROLE_OPERATOR", name="Spare", seconds=600)
    await call(operator, rpc, player_id=account.id, **fields)
    with refused(Reason.SESSION_ENDED):
        await call(client.with_token(spare.token), "ListReports")


async def test_a_second_report_is_kept_if_it_says_something_else(client, moderator):
    troll, victim = await client.guest("Troll"), await client.guest("Victim")
    for note in ("Slow", "Threatened me", "Slow"):
        await call(victim, "ReportPlayer", player_id=troll.id, note=note)
    reports = (await call(moderator, "ListReports", player_id=troll.id)).reports
    assert [report.note for report in reports] == ["Threatened me", "Slow"]
    restricted = {"query": troll.id, "filter": "MEMBER_FILTER_RESTRICTED"}
    assert not (await call(moderator, "ListMembers", **restricted)).members
    await call(moderator, "MutePlayer", player_id=troll.id, seconds=600)
    assert len((await call(moderator, "ListMembers", **restricted)).members) == 1


async def test_a_report_keeps_the_real_chat_for_a_time_and_outside_the_log(
    stack, client, admin, operator, moderator
):
    async with seated(client, private=True) as ([troll, victim], [theirs, table]):
        for speaker, text in ((table, "hello"), (theirs, "a slur"), (table, "stop")):
            await speaker.say(text)
        heard = (line async for update in table for line in update.chat)
        slur = await anext(line async for line in heard if line.player_id == troll.id)
        about = {"player_id": troll.id, "table_id": table.id, "line_at_ms": slur.at_ms}
        with refused(Reason.TABLE_NOT_FOUND):
            await call(await client.guest("Outsider"), "ReportPlayer", **about)
        with refused(Reason.TABLE_NOT_FOUND):
            await moderator.table(table.id, cuts=False).fetch()
        for _ in range(2):
            kept = await call(victim, "ReportPlayer", note="See for yourself", **about)
    [report] = (await admin("reports", "--player", troll.id))["reports"]
    assert [line["text"] for line in report["chat"]] == ["hello", "a slur", "stop"]
    assert kept.kept_until_ms - report["at_ms"] == 30 * 86_400_000
    shown = await run("admin", "reports", "--player", troll.id, "--data", stack.data)
    assert f"> {troll.name} ({troll.id}): a slur" in shown.output
    logged = "SELECT FROM paigow_table.events WHERE position('a slur'::bytea IN data) > 0"
    assert not await query(stack.database_url("table"), logged)

    await call(moderator, "CloseReport", report_id=report["report_id"], reason="warned")
    await call(victim, "DeleteAccount")
    assert not (await admin("reports", "--player", troll.id))["reports"]
    [report] = (await admin("reports", "--player", troll.id, "--closed"))["reports"]
    assert ([line["text"] for line in report["chat"]], report["note"]) == (["a slur"], "")
    aged = "UPDATE paigow_lobby.reports SET kept_until = now() WHERE player_id = $1"
    await query(stack.database_url("lobby"), aged, troll.id)
    assert not (await call(operator, "ListReports", player_id=troll.id, closed_too=True)).reports


async def test_a_blocked_player_cannot_come_to_ones_private_table(client):
    host, pest = await client.guest("Host"), await client.guest("Pest")
    invitation = (await host.create_table(private=True)).invitation
    await call(host, "SetBlock", player_id=pest.id, blocked=True)
    elsewhere = await client.resume(host.refresh_token)
    assert (await call(elsewhere, "ListBlocks")).player_ids == [pest.id]
    with refused(Reason.INVITATION_NOT_FOUND):
        await pest.accept_invitation(invitation)
    await call(host, "SetBlock", player_id=pest.id, blocked=False)
    await pest.accept_invitation(invitation)


async def test_an_unranked_player_leaves_the_leaderboard_and_still_plays(client, admin):
    async with seated(client) as ([player, _], tables):
        await play_round(tables)

        async def place_is(wanted):
            return (await call(player, "GetLeaderboard")).HasField("own") == wanted

        await eventually(lambda: place_is(True))
        await admin("unrank", player.id)
        await eventually(lambda: place_is(False), poll_seconds=0.25)
        await play_round(tables)
