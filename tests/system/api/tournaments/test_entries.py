"""Opening a tournament, entering it and leaving it."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from paigow_api import Reason
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1 import tournament_pb2 as pb
from tests.support.club import PASSWORD, call, outcome, unique
from tests.support.playing import cashed_out, query, refused
from tests.support.tournaments import entered, first, play_out
from tests.support.waiting import eventually

START = 100_000


@pytest.fixture
async def host(client):
    return await client.sign_up(unique("Host"), PASSWORD)


async def test_an_account_opens_a_few_and_a_retry_opens_no_second(client, host):
    with refused(Reason.NOT_ALLOWED) as caught:
        await (await client.guest("Guest")).tournaments.create()
    assert caught.value.metadata == {"needs": "account"}
    asked = {"request_id": "once", "title": "  <b>Cup</b> "}
    one, again = [(await call(host, "CreateTournament", **asked)).tournament for _ in range(2)]
    assert one == again
    assert (one.title, one.host_id, one.phase) == ("<b>Cup</b>", host.id, pb.TOURNAMENT_PHASE_OPEN)
    with refused(Reason.REQUEST_ID_REUSED):
        await call(host, "CreateTournament", request_id="once", rounds=3)
    with refused(Reason.INVITATION_NOT_FOUND):
        await host.accept_invitation(one.invitation)
    outcomes = [await outcome(host.tournaments.create()) for _ in range(5)]
    assert outcomes == ["OK"] * 4 + [Reason.LIMIT_REACHED]
    await call(host, "DeleteAccount", password=PASSWORD)
    reader = await client.guest("Reader")
    assert (await reader.tournaments.get(one.tournament_id)).tournament.title == ""


async def test_a_fee_moves_once_and_comes_back_to_one_who_leaves(client, host):
    tournament_id = (await host.tournaments.create(fee=300)).tournament_id
    player = await client.guest("Entrant")
    entering = {"tournament_id": tournament_id, "request_id": "in"}
    answers = await asyncio.gather(*(call(player, "EnterTournament", **entering) for _ in range(4)))
    assert {(each.tournament.entrants, each.tournament.pool) for each in answers} == {(1, 300)}
    assert (await player.balance()).wallet == START - 300
    await player.tournaments.leave(tournament_id)
    assert (await call(player, "EnterTournament", **entering)).tournament.entrants == 0
    assert (await cashed_out(player)).wallet == START

    await player.tournaments.enter(tournament_id)
    with refused(Reason.NOT_ALLOWED):
        await player.tournaments.cancel(tournament_id)
    assert (await host.tournaments.cancel(tournament_id)).cancelled == events.CANCELLATION_BY_HOST
    assert (await cashed_out(player)).wallet == START
    with refused(Reason.TOURNAMENT_STARTED):
        await player.tournaments.enter(tournament_id)


async def test_an_entry_that_cannot_be_paid_holds_no_place(client, host, operator):
    opened = await host.tournaments.create(fee=START + 1, people_only=True)
    player, entering = await client.guest("Short"), {"tournament_id": opened.tournament_id}
    with refused(Reason.NOT_ENOUGH_CHIPS):
        await call(player, "EnterTournament", request_id="same", **entering)
    with refused(Reason.NOT_FOR_BOTS):
        await call(await client.guest("Bot", bot=True), "EnterTournament", **entering)
    assert not (await player.tournaments.get(opened.tournament_id)).standings
    await call(
        operator, "GrantChips", player_id=player.id, chips=1, reason="fee", request_id=player.id
    )
    again = await call(player, "EnterTournament", request_id="same", **entering)
    assert (again.tournament.entrants, (await player.balance()).wallet) == (1, 0)


async def test_a_crowd_fills_it_exactly_and_the_host_cannot_then_cancel(client, host):
    opened = await host.tournaments.create(max_entrants=3, rounds=1, fee=5, no_waits=True)
    crowd = [await client.guest(f"Crowd {n}") for n in range(8)]
    outcomes = await asyncio.gather(
        *(outcome(p.tournaments.enter(opened.invitation)) for p in crowd)
    )
    assert outcomes.count("OK") == 3
    assert set(outcomes) <= {"OK", Reason.TOURNAMENT_FULL, Reason.TOURNAMENT_STARTED}
    await first(host, opened.tournament_id, lambda update: update.tournament.stage)
    with refused(Reason.TOURNAMENT_STARTED):
        await host.tournaments.cancel(opened.tournament_id)
    inside = [player for player, result in zip(crowd, outcomes, strict=True) if result == "OK"]
    await play_out(inside, opened.tournament_id)
    assert sum([(await cashed_out(player)).wallet for player in crowd]) == 8 * START


async def test_a_private_one_shows_only_to_those_with_its_invitation(client, host):
    opened = await host.tournaments.create(private=True, max_entrants=2, rounds=1, no_waits=True)
    friend, stranger, blocked = [await client.guest(name) for name in ("Friend", "Other", "Pest")]
    await call(host, "SetBlock", player_id=blocked.id, blocked=True)
    for player, name in ((stranger, opened.tournament_id), (blocked, opened.invitation)):
        for attempt in (player.tournaments.get(name), player.tournaments.enter(name)):
            with refused(Reason.TOURNAMENT_NOT_FOUND):
                await attempt
    assert opened.tournament_id not in [t.tournament_id async for t in stranger.tournaments.list()]
    await friend.tournaments.enter(f" https://club.test/#/tournament/{opened.invitation}\n")
    await host.tournaments.enter(opened.tournament_id.lower())
    table_id = (await first(friend, opened.tournament_id, lambda u: u.own.table_id)).own.table_id
    with refused(Reason.TABLE_NOT_FOUND):
        await stranger.table(table_id).fetch()
    assert len(await play_out([friend, host], opened.tournament_id)) == 2
    assert (await friend.listing(table_id)).private


async def test_a_series_invitation_shows_a_latecomer_their_own_and_enters_the_next(
    stack, client, host
):
    options = {"private": True, "rounds": 1, "time_limit": 600}
    begun, (late, other) = await entered(client, host, 2, **options)
    invitation = (await host.tournaments.get(begun)).tournament.invitation
    coming = (await host.tournaments.create(**options)).tournament_id
    # A series shares its invitation in this way, but would take a minute to open its second.
    share = "UPDATE paigow_lobby.tables SET invitation = $1 WHERE table_id = $2"
    await query(stack.database_url("lobby"), share, invitation, coming)

    async def shown_to(player):
        return (await player.tournaments.get(invitation)).tournament.tournament_id

    assert (await late.tournaments.enter(invitation)).tournament_id == coming
    assert [await shown_to(player) for player in (late, other, host)] == [begun, begun, coming]
    await play_out([late, other], begun)
    assert await shown_to(other) == coming
    await host.tournaments.cancel(coming)


async def test_one_with_too_few_entrants_is_cancelled_at_its_time(host):
    async def opened_just_in_time():
        nonlocal seconds
        starts_at, seconds = datetime.now(UTC) + timedelta(seconds=seconds), 2 * seconds
        return await outcome(host.tournaments.create(starts_at=starts_at)) == "OK"

    seconds = 0.5
    await eventually(opened_just_in_time)
    ours = [t for ended in (0, 1) async for t in host.tournaments.list(mine=True, ended=ended)]
    ended = await first(host, ours[0].tournament_id, lambda update: update.tournament.ended_at_ms)
    assert ended.tournament.cancelled == events.CANCELLATION_TOO_FEW_ENTRANTS
    assert ended.tournament.ended_at_ms >= ended.tournament.rules.starts_at_ms


async def test_staff_make_one_recur_and_the_next_is_always_open(host, moderator):
    when = {"weekdays": [5], "hour": 20, "time_zone": "asia/ho chi minh"}
    asked = {"tournament": {"title": "Friday cup"}, "recurrence": when, "request_id": unique("")}
    with refused(Reason.NOT_ALLOWED):
        await call(host, "CreateSeries", **asked)
    series, again = [(await call(moderator, "CreateSeries", **asked)).series for _ in range(2)]
    assert series == again
    starts = datetime.fromtimestamp(series.next_at_ms / 1000, UTC)
    assert (starts.isoweekday(), starts.hour, starts.minute) == (5, 13, 0)
    opened = (await host.tournaments.get(series.next_tournament_id)).tournament
    assert (opened.title, opened.series_id) == ("Friday cup", series.series_id)
    assert (opened.rules.starts_at_ms, opened.rules.max_entrants) == (series.next_at_ms, 1000)
    assert series in (await call(moderator, "ListSeries")).series
    await call(moderator, "StopSeries", series_id=series.series_id)
    assert series not in (await call(moderator, "ListSeries")).series
    await moderator.tournaments.cancel(opened.tournament_id)
