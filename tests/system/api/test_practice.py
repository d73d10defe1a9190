"""Practice, through the gateway and the Python client."""

import asyncio
from collections import Counter
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from paigow_api import Reason, Refusal
from paigow_api.channels import bearer
from paigow_api.conversions import pay_table_message, pay_table_of
from paigow_api.status import from_rpc_error
from paigow_api.v1.game_pb2 import PayTable
from paigow_api.v1.practice_pb2 import DealPracticeHandRequest, PracticeHand
from paigow_api.v1.practice_pb2_grpc import PracticeServiceStub
from paigow_rules import STANDARD, best_settings, card
from tests.support.playing import refused

ACES = ["Ah", "Ad", "9h", "4s", "2d", "As", "Qc"]


@pytest.fixture
async def practice(client):
    return (await client.guest("Learner")).practice


async def test_a_setting_is_compared_with_the_best_for_its_pay_table(practice):
    answer = await practice.review(PracticeHand(cards=ACES), "As Qc")
    assert (answer.mistake, answer.review.best_low) == ("three_of_a_kind_split", ["Qc", "9h"])
    assert answer.review.gave_up == answer.house_way_gave_up == pytest.approx(0.865, abs=0.001)
    assert answer.high_value.description == "pair of aces with 9-4-2"
    assert answer.low_value.description == "ace high, A-Q"

    plain = PracticeHand(cards=ACES, pay_table=pay_table_message(STANDARD))
    answer = await practice.review(plain, "As Qc")
    assert (answer.mistake, answer.review.gave_up) == ("", 0)


async def test_hands_are_dealt_for_a_kind_and_a_pay_table_and_cost_nothing(client):
    player = await client.guest("Learner")
    hand = await player.practice.deal(" Three_Pair", pay_table="rich")
    seven = [card(name) for name in hand.cards]
    assert sorted(Counter(each.rank for each in seven).values()) == [1, 2, 2, 2]
    assert hand.pay_table.rows[0].lose == 115
    best = best_settings(seven, pay_table_of(hand.pay_table))[0]
    answer = await player.practice.review(hand, best.setting.low)
    assert (answer.mistake, answer.review.best_expected) == ("", best.expected)

    assert (await player.practice.deal()).pay_table.name == "special"
    assert (await player.balance()).rounds == 0


async def test_the_hand_of_the_day_is_the_same_for_all_and_turns_at_the_clubs_midnight(
    client, practice, change_club
):
    other = (await client.guest("Other")).practice
    hands = set()
    # These zones are 25 hours apart, so never have the same date.
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
        await change_club(time_zone=zone)
        first, second, third = [await who.hand_of_the_day() for who in (practice, other, practice)]
        assert second in (first, third)  # Midnight may fall between two of them.
        turn = datetime.fromtimestamp(second.next_at_ms / 1000, ZoneInfo(zone))
        assert f"{turn - timedelta(days=1):%F %T}" == f"{second.day} 00:00:00"
        assert abs(turn - timedelta(hours=12) - datetime.now(turn.tzinfo)) < timedelta(hours=13)
        hands.add((second.day, *second.hand.cards))
    assert len({day for day, *_ in hands}) == len({tuple(cards) for _, *cards in hands})


@pytest.mark.parametrize(
    ("hand", "low", "problem"),
    [
        ({"cards": ACES[:6]}, "As 2d", "cards must be 7 cards, not 6"),
        ({"cards": ["Ah", *ACES[:6]]}, "As 2d", "duplicate card Ah"),
        ({"cards": ["1x", *ACES[:6]]}, "As 2d", "unknown card '1x'"),
        ({"cards": ACES}, "As", "low must be 2 cards, not 1"),
        ({"cards": ACES}, "As As", "duplicate card As"),
        ({"cards": ACES}, "As Kd", "low must be two of the hand's cards"),
        ({"cards": ACES, "pay_table": PayTable(name="x", rows=[{}])}, "9h 4s", "is not sound"),
        ({"cards": ACES, "pay_table": PayTable(name="x" * 600)}, "9h 4s", "is over 512 bytes"),
    ],
)
async def test_a_wrong_hand_is_refused_with_its_cause(practice, hand, low, problem):
    with refused(Reason.INVALID_REQUEST) as caught:
        await practice.review(PracticeHand(**hand), low)
    assert problem in caught.value.message


async def test_a_foul_and_an_unknown_kind_or_pay_table_are_refused(practice):
    with refused(Reason.FOUL):
        await practice.review(PracticeHand(cards=ACES), "Ah Ad")
    with pytest.raises(Refusal, match=r"kind must be one of: .*two_pair_kept"):
        await practice.deal("bluffing")
    with pytest.raises(Refusal, match="pay_table must be one of: special, standard, rich"):
        await practice.deal(pay_table="poor")


async def test_dealing_has_a_rate_limit_of_its_own(client):
    headers = bearer(await (await client.guest("Hasty")).access_token())
    deal = PracticeServiceStub(client.channel).DealPracticeHand
    request = DealPracticeHandRequest(kind="three_pair")
    calls = [deal(request, metadata=headers) for _ in range(80)]
    answers = await asyncio.gather(*calls, return_exceptions=True)
    refusals = [from_rpc_error(each).message for each in answers if isinstance(each, Exception)]
    assert len(refusals) <= 50
    assert "too many practice hands; wait a moment" in refusals
