"""What the boards count, and in what order."""

import random
from datetime import date
from statistics import mean

import pytest

from paigow_api import Reason
from paigow_api.seasons import winners_request
from paigow_api.showdowns import shown_settings
from paigow_api.v1 import seasons_pb2 as pb
from paigow_rules import review
from paigow_settlement.seasons import standings, state
from paigow_settlement.seasons.calendar import Calendar
from paigow_settlement.seasons.tally import Sums, Tally
from paigow_settlement.store.unranked import News
from tests.services.settlement.seasons.club import OPERATOR, ms, play
from tests.support.playing import refused


async def test_rounds_with_a_bot_and_at_private_tables_count_only_when_asked_for(club):
    play(await club.table("ann", "bob", private=True), 2)
    table = await club.table("ann", "cat")
    play(table, 1)
    await club.buy_in(table.state.id, table.state.seq + 1, "bot", 10_000)
    table.sit("bot", chips=10_000, bot=True)
    await club.count()
    play(table, 4)
    await club.count()

    assert await club.hands("all", "winnings", "public") == {"ann": 1, "cat": 1}
    assert await club.hands("2026-W07", "winnings", "private") == {"ann": 2, "bob": 2}
    assert await club.hands("2026-02", "winnings", "with-bots") == {"ann": 4, "cat": 4}
    lines = (await club.board(rounds="all")).lines
    assert {line.player_id: (line.hands, line.winnings) for line in lines} == {
        player: (hands, (await club.balance(player)).winnings)
        for player, hands in {"ann": 7, "bob": 2, "cat": 5}.items()
    }
    assert not (await club.progress("bot")).progress.points


async def test_accuracy_takes_enough_hands_that_the_player_set_without_hints(club):
    play(await club.table("ann", "worst", hints=True), 2)
    table = await club.table("ann", "worst")
    table.deal("ann")
    assert any(event.HasField("showdown") for event in table.wait(601))
    showdowns = play(table, 19)
    await club.count()
    board = await club.board("2026-W07", "accuracy", caller="worst")
    assert (board.players, board.min_hands, board.hands_lacking) == (0, 20, 1)
    assert (board.own.place, board.own.hands, board.own.rated_hands) == (0, 22, 19)

    showdowns += play(table)
    await club.count()
    board = await club.board("2026-W07", "accuracy", caller="worst")
    gave_up = mean(review(shown_settings(showdown)[1]).gave_up for showdown in showdowns)
    assert [(line.player_id, line.place, line.gave_up) for line in board.lines] == [
        ("ann", 1, 0),
        ("worst", 2, pytest.approx(gave_up, abs=1e-6)),
    ]
    assert (board.own, board.hands_lacking) == (board.lines[1], 0)
    assert (await club.board("2026-02", "accuracy", caller="ann")).hands_lacking == 30


async def test_seasons_end_by_the_clubs_zone_and_keep_their_winners_when_it_changes(club):
    await club.scorer.heed(News(b"", 0, "America/New_York"))
    table = await club.table("ann", "bob")
    # The clocks go forward on March 8.
    for at in ("02-28T23:59:59-05", "03-01T00:00-05", "03-08T23:59:59-04", "03-09T00:00-04"):
        play(table, at=f"2026-{at}:00")
    await club.count()
    await state.set_zone(club.database, "Asia/Tokyo", ms("2026-03-10T00:00Z"))
    play(table, at="2026-03-16T00:00+09:00")
    await club.count()

    assert not await club.differences()
    expected = {"2026-W12": 1, "2026-W11": 1, "2026-W10": 1, "2026-W09": 2}
    for period, hands in (("week", expected), ("month", {"2026-03": 4, "2026-02": 1})):
        request, podiums = winners_request(period, "winnings", "public"), []
        request.page_size = 3
        for _ in range(0, len(hands), 3):
            page = await club.api.list_winners(request, OPERATOR)
            podiums, request.page_token = [*podiums, *page.podiums], page.next_page_token
        assert not request.page_token
        assert [(p.season.name, p.lines[0].hands) for p in podiums] == list(hands.items())
        assert [p.season.time_zone for p in (podiums[0], podiums[-1])] == [
            "Asia/Tokyo",
            "America/New_York",
        ]
        assert podiums[-1].lines == (await club.board(podiums[-1].season.name)).lines


async def test_places_and_pages_agree_with_a_sort_as_players_win_lose_and_are_unranked(club):
    chance, winnings = random.Random(1), {}
    amounts = [0, 1, 63, 64, 65, 4096, 10**6, 10**15]
    for unranked in ([], ["p1", "p2", "p70"], ["p2"]):
        await club.database.execute("DELETE FROM unranked")
        await club.database.execute("INSERT INTO unranked SELECT unnest($1::text[])", unranked)
        await club.scorer.heed(News(b"", 0, None))
        tally = Tally(Calendar())
        for player in (f"p{n}" for n in chance.sample(range(80), 60)):
            won = chance.choice(amounts) * chance.choice((-1, 1))
            tally.sums[player, date(2026, 2, 10), pb.ROUNDS_PUBLIC] = Sums(1, won)
            winnings[player] = winnings.get(player, 0) + won
        async with club.database.transaction() as connection:
            await standings.add(connection, False, tally)

        ranked = {player: won for player, won in winnings.items() if player not in unranked}
        places = {p: 1 + sum(other > ranked[p] for other in ranked.values()) for p in ranked}
        lines, token = [], ""
        for caller in sorted(winnings):
            page = await club.board(caller=caller, page_size=7, page_token=token)
            assert (page.own.place, page.players) == (places.get(caller, 0), len(ranked))
            assert page.HasField("own") == (caller in ranked)
            lines += [(line.place, line.player_id) for line in page.lines]
            if not (token := page.next_page_token):
                break
        assert lines == sorted((place, player) for player, place in places.items())
    assert not await club.database.fetch("SELECT FROM season_counts WHERE players <= 0")


async def test_a_request_that_names_no_board_is_refused_with_its_field(club):
    for field, value in {"season": "May", "measure": 9, "page_token": "1.\0"}.items():
        with refused(Reason.INVALID_REQUEST) as refusal:
            await club.api.get_board(pb.GetBoardRequest(**{field: value}), OPERATOR)
        assert refusal.value.metadata["field"] == field
    for wrong in ({"period": pb.PERIOD_ALL_TIME}, {"page_token": "2026-02"}):
        with refused(Reason.INVALID_REQUEST):
            await club.api.list_winners(pb.ListWinnersRequest(**wrong), OPERATOR)
