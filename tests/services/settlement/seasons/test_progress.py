"""A player's sums over time, and their mistakes."""

from collections import defaultdict

import pytest

from paigow_api.showdowns import shown_settings
from paigow_api.v1.events_pb2 import Event
from paigow_rules import review
from paigow_rules.mistakes import mistake_of
from paigow_settlement.seasons.calendar import Calendar
from paigow_settlement.seasons.tally import Cursor, Tally
from paigow_tools.audit.integrity.batch import Batch
from paigow_tools.audit.integrity.evening import Evening
from paigow_tools.audit.integrity.rounds import RoundReader
from paigow_tools.audit.integrity.scores import Scores
from tests.services.settlement.seasons.club import play
from tests.support.pure_table import PureTable


async def test_mistakes_are_listed_by_cost_each_with_its_latest_five_hands(club):
    table = await club.table("ann", "worst")
    showdowns = play(table, 20)
    await club.count()
    showdowns += play(table, 20)
    await club.count()
    made = defaultdict(list)
    for showdown in reversed(showdowns):
        reviewed = review(shown_settings(showdown)[1])
        made[mistake_of(reviewed)].append((showdown, reviewed))

    answer = await club.progress("worst")
    costs = {kind: sum(reviewed.gave_up for _, reviewed in made[kind]) for kind in made}
    assert [each.kind for each in answer.progress.mistakes] == sorted(costs, key=costs.get)[::-1]
    assert max(map(len, made.values())) > 5
    for total, of_club in zip(answer.progress.mistakes, answer.club_mistakes, strict=True):
        assert total.count == len(made[total.kind])
        assert total.gave_up == pytest.approx(costs[total.kind], abs=1e-4)
        for hand, (showdown, reviewed) in zip(total.hands, made[total.kind][:5], strict=True):
            assert hand.round_reference == f"{table.state.id}-{showdown.round}"
            assert hand.cards == showdown.hands[1].cards
            assert hand.pay_table == showdown.terms.pay_table
            assert set(hand.low) == {card.name for card in reviewed.own.setting.low}
        total.ClearField("hands")
        assert of_club == total
    assert not (await club.progress("ann")).progress.mistakes


async def test_luck_and_what_was_given_up_are_as_audit_integrity_has_them(club):
    table = await club.table("ann", "worst", "bot")
    play(table, 15)
    await club.count()
    reader = RoundReader()
    rounds = [reader.take(Event.FromString(logged.encoded)) for logged in table.log]
    scores = Scores(Batch([round for round in rounds if round]))
    for player in ("ann", "worst"):
        evening, total = Evening(player), (await club.progress(player)).progress.total
        evening.take(scores)
        assert (total.hands, total.winnings, total.luck) == (15, evening.chips, evening.luck)
        assert total.gave_up_chips == pytest.approx(evening.gave_up_chips, abs=0.01)
        assert total.luck != total.winnings


async def test_older_days_merge_into_months_and_years_in_whatever_order_they_are_counted(club):
    days = ["2022-05-01", "2022-07-01", "2023-12-30", "2023-12-31", "2024-01-01", "2024-03-31"]
    in_order, late = [await club.table("ann", b, at="2022-01-01T00:00Z") for b in ("bob", "cat")]
    for day in days:
        play(in_order, at=f"{day}T12:00Z")
        await club.count()
    for day in days:
        play(late, at=f"{day}T12:00Z")
    await club.count()

    progress = (await club.progress("ann")).progress
    assert [(point.day, point.days, point.hands) for point in progress.points] == [
        ("2022-01-01", 365, 4),
        ("2023-12-01", 31, 4),
        ("2024-01-01", 1, 2),
        ("2024-03-31", 1, 2),
    ]
    assert progress.total.winnings == (await club.balance("ann")).winnings
    assert not await club.differences()


def tally_of(change):
    table = PureTable().seat("ann", "worst")
    play(table)
    event, tally = Event.FromString(table.log[-1].encoded), Tally(Calendar())
    change(event)
    tally.add_round(Cursor(event.table_id), event)
    return event.showdown.hands[1], list(tally.sums.values())[1]


def test_a_tournaments_round_counts_for_accuracy_and_not_for_chips():
    _, sums = tally_of(lambda event: setattr(event, "tournament_id", "T0000000"))
    assert (sums.hands, sums.winnings, sums.luck, sums.gave_up_chips) == (0, 0, 0, 0)
    assert (sums.rated_hands, sums.mistakes, sums.gave_up > 0) == (1, 1, True)


@pytest.mark.parametrize("field", ["cards", "low_positions"])
def test_a_released_round_whose_hands_cannot_be_read_counts_for_chips_alone(field):
    hand, sums = tally_of(lambda event: event.showdown.hands[0].ClearField(field))
    assert (sums.hands, sums.winnings, sums.rated_hands) == (1, hand.chips, 0)


def test_a_tournaments_table_learns_of_its_bots_from_their_seating():
    players = [{"player_id": "ann"}, {"player_id": "bob", "bot": True}]
    assert Cursor("TAB1E000").after(Event(players_seated={"players": players})).bots == ("bob",)
