"""Hands to set with no seat and no chips, as `player.practice`."""

from collections.abc import Iterable

from paigow_api.session import Session
from paigow_api.v1 import practice_pb2 as pb
from paigow_api.v1.practice_pb2_grpc import PracticeServiceStub
from paigow_api.v1.seasons_pb2 import GetProgressRequest
from paigow_rules import Card


class Practice:
    def __init__(self, session: Session) -> None:
        self._call = session.call
        self._seasons = session.connection.seasons
        self._service = PracticeServiceStub(session.connection.channel)

    async def deal(self, kind: str = "", *, pay_table: str = "") -> pb.PracticeHand:
        """Deals a hand that invites a kind of `Mistake`, or else one that people often make."""
        request = pb.DealPracticeHandRequest(kind=kind, pay_table=pay_table)
        return (await self._call(self._service.DealPracticeHand, request)).hand

    async def hand_of_the_day(self) -> pb.GetHandOfTheDayResponse:
        return await self._call(self._service.GetHandOfTheDay, pb.GetHandOfTheDayRequest())

    async def own_mistakes(self) -> list[pb.PracticeHand]:
        """Returns the latest hands that the player set wrongly, costliest first."""
        progress = (await self._call(self._seasons.GetProgress, GetProgressRequest())).progress
        hands = [hand for total in progress.mistakes for hand in total.hands]
        hands.sort(key=lambda hand: -hand.gave_up)
        return [pb.PracticeHand(cards=hand.cards, pay_table=hand.pay_table) for hand in hands]

    async def review(
        self, hand: pb.PracticeHand, low: Iterable[Card | str]
    ) -> pb.ReviewSettingResponse:
        """Compares the setting that has this two-card hand with the best one."""
        names = low.split() if isinstance(low, str) else map(str, low)
        request = pb.ReviewSettingRequest(hand=hand, low=names)
        return await self._call(self._service.ReviewSetting, request)
