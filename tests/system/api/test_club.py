"""Who may play, the club's face, and finding members."""

import csv
import io

from paigow_api import Reason
from paigow_api.v1 import lobby_pb2
from paigow_tools.member_import.member_list import read_members
from tests.support.club import PASSWORD, call, comes_to, outcome, unique
from tests.support.playing import query, refused, seated
from tests.tools.backup.operating import run

PNG = b"\x89PNG\r\n\x1a\n" + bytes(40)


async def test_closing_the_club_stops_guests_in_mid_play_and_an_account_keeps_their_chips(
    client, change_club
):
    async with seated(client, 1) as ([guest], [table]):
        chips = (await guest.balance()).total
        await change_club(admission="ADMISSION_ACCOUNTS")
        for is_bot in (False, True):
            with refused(Reason.NOT_ADMITTED):
                await client.guest("Troll", bot=is_bot)
        with refused(Reason.NOT_ADMITTED):
            await table.until(lambda: False)
    table = guest.table(table.id, cuts=False)
    with refused(Reason.NOT_ADMITTED):
        await table.say("still here")
    again = await client.resume(guest.refresh_token)
    assert (await again.account()).standing == lobby_pb2.STANDING_NEEDS_ACCOUNT
    await again.upgrade(unique("Stayer"), PASSWORD)
    await comes_to("OK", again.balance)
    assert (await again.balance()).total == chips


async def test_an_applicant_plays_once_approved_and_no_longer_once_turned_away(
    client, admin, change_club
):
    await change_club(admission="ADMISSION_APPROVAL")
    player = await client.sign_up(unique("Applicant"), PASSWORD)
    for attempt in (player.balance, player.create_table, player.quick_seat, player.my_tables):
        assert await outcome(attempt()) == Reason.NOT_ADMITTED
    assert (await player.join_club(note="I play on Fridays")).standing == lobby_pb2.STANDING_APPLIED
    [listed] = (await admin("members", player.name, "--only", "applicants"))["members"]
    assert listed["application"] == "I play on Fridays"

    await admin("admit", player.name)
    await player.create_table()
    await admin("admit", player.id, "--refuse")
    await comes_to(Reason.NOT_ADMITTED, player.balance)
    assert (await player.account()).standing == lobby_pb2.STANDING_NEEDS_MEMBERSHIP


async def test_an_invitation_admits_as_many_as_it_says_until_it_is_revoked(
    client, admin, change_club
):
    earlier = await client.sign_up(unique("Earlier"), PASSWORD)
    await change_club(admission="ADMISSION_INVITATION")
    for attempt in (client.sign_up(unique("Stranger"), PASSWORD), earlier.join_club(note="Me")):
        assert await outcome(attempt) == Reason.NOT_ADMITTED
    url = (await admin("invite", "--uses", 2))["url"]
    # Neither a refused name nor a retry spends a use.
    with refused(Reason.NAME_TAKEN):
        await client.sign_up(earlier.name, PASSWORD, invitation=url)
    for _ in range(2):
        assert (await earlier.join_club(invitation=url.lower())).member
    await (await client.sign_up(unique("Invited"), PASSWORD, invitation=url)).create_table()

    leaked = await admin("invite", "--uses", 100, "--for", "2 days")
    await admin("revoke", leaked["link_id"])
    for spent in (url, leaked["code"]):
        with refused(Reason.LINK_INVALID):
            await client.sign_up(name := unique("Late"), PASSWORD, invitation=spent)
        assert not (await call(client, "CheckName", name=name)).has_account


async def test_a_club_can_keep_guests_from_accounts_names(client, change_club):
    name = (await client.sign_up(unique("Hòa"), PASSWORD)).name
    await client.guest(name)
    await change_club(reserves_names=True)
    for lookalike in (name.upper(), name.replace("Hòa", "Hoà")):
        with refused(Reason.NAME_TAKEN):
            await client.guest(lookalike)
    await client.guest(unique("Hòa"))


async def test_the_clubs_face_is_set_from_files_as_people_save_them(
    stack, client, admin, change_club, tmp_path
):
    (tmp_path / "rules.txt").write_text("Không  gian lận.\r\n\r\n\r\n<b>Be kind</b>\r\n", "utf-16")
    (tmp_path / "logo.png").write_bytes(PNG)
    files = "--rules", tmp_path / "rules.txt", "--logo", tmp_path / "logo.png"
    await admin("club", "--name", "Hoa Sen", "--color", "B3F", "--language", "vi-VN", *files)
    await admin("club", "--time-zone", "asia/ho chi minh")
    await admin("announce", "Giải đấu lúc 20:00", "--for", "2h")
    club = await client.club()
    assert (club.name, club.colour, club.language) == ("Hoa Sen", "#bb33ff", "vi")
    assert club.time_zone == "Asia/Ho_Chi_Minh"
    assert club.house_rules == "Không gian lận.\n\n<b>Be kind</b>"
    assert club.announcement.text == "Giải đấu lúc 20:00"
    logo = await call(client, "GetLogo")
    assert (logo.image, logo.content_type) == (PNG, "image/png")

    (tmp_path / "logo.png").write_text("<svg onload='alert(1)'/>")
    ended = await run("admin", "club", "--name", "Other", *files, "--data", stack.data)
    assert (ended.exit_code, "not a PNG" in ended.output) == (2, True)
    await admin("announce", "--clear")
    club.ClearField("announcement")
    assert await client.club() == club


async def test_members_are_found_without_accents_paged_and_exported_as_text(
    stack, client, admin, operator, moderator, tmp_path
):
    tag = unique("")
    names = [name + tag for name in ("Đặng Đức", "Dương 100%", "=cmd(),-1")]
    duc, *_ = [await client.sign_up(name, PASSWORD) for name in names]
    await client.guest(names[0])
    await duc.balance()
    given = "INSERT INTO paigow_lobby.profiles (player_id, email, member_id) VALUES ($1, $2, $3)"
    await query(stack.database_url("lobby"), given, duc.id, f"{tag[1:]}@club.test", f"0{tag[1:]}")

    async def found(staff, text, **more):
        return [
            m.player.name for m in (await call(staff, "ListMembers", query=text, **more)).members
        ]

    for text in ("Dang Duc" + tag, tag + " ĐỨC đặng", duc.id.lower(), f"0{tag[1:]}"):
        assert await found(moderator, text) == names[:1]
    assert await found(moderator, "%" + tag) == names[1:2]
    assert await found(moderator, "dang" + tag, filter="MEMBER_FILTER_EVERYONE") == 2 * names[:1]
    assert await found(operator, f"{tag[1:]}@Club.test") == names[:1]
    assert await found(moderator, f"{tag[1:]}@club.test") == []
    assert (await call(moderator, "GetMember", player_id=duc.id)).member.email == ""
    first = await call(operator, "ListMembers", query=tag, page_size=2)
    rest = await found(operator, tag, page_token=first.next_page_token)
    assert [member.player.name for member in first.members] + rest == names[::-1]

    await admin("members", tag, "--csv", tmp_path / "members.csv", "--delimiter", "semicolon")
    text = (tmp_path / "members.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text), delimiter=";"))
    assert [row["Name"] for row in rows] == ["'=cmd(),'-1" + tag, names[1], names[0]]
    again = await run("admin", "import", tmp_path / "members.csv", "--data", stack.data)
    assert (again.exit_code, again.output.count("this club's own player")) == (2, 3)
    for typed in (f"0{tag[1:]}", f"{tag[1:]}@CLUB.test"):
        assert (await admin("unrank", typed))["player_id"] == duc.id
    assert (rows[2]["Member ID"], rows[2]["Chips"]) == (f"'0{tag[1:]}", "100000")
    again = read_members(tmp_path / "members.csv").members
    assert [member.name for member in again] == names[::-1]
