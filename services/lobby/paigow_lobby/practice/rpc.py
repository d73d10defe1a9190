"""The RPCs of practice."""

import contextlib
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from random import Random

from paigow_api.conversions import (
    hand_value_message,
    pay_table_message,
    pay_table_of,
    review_message,
)
from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.v1 import practice_pb2 as pb
from paigow_api.v1.seasons_pb2 import GetProgressRequest
from paigow_api.v1.seasons_pb2_grpc import SeasonServiceStub
from paigow_lobby.domain.options import Options
from paigow_lobby.practice import hands, weights
from paigow_lobby.store import club
from paigow_rules import HAND_SIZE, Card, PayTable, Setting, best_settings, card, house_way
from paigow_rules.deck import require_distinct_cards
from paigow_rules.mistakes import Mistake, mistake_of
from paigow_runtime.database import Database
from paigow_runtime.limits import RateLimit
from paigow_runtime.outages import OUTAGES
from paigow_runtime.peers import Peers
from paigow_runtime.time_zones import time_zone
from paigow_runtime.tokens import Caller

DEALS_PER_SECOND = 2
DEALS_AT_ONCE = 30
CLUB_TOTALS_SECONDS = 60.0
MAX_PAY_TABLE_BYTES = 512


class PracticeApi:
    def __init__(self, database: Database, peers: Peers, options: Options) -> None:
        self._database = database
        self._peers = peers
        self._options = options
        self._deals = RateLimit("practice hands", DEALS_PER_SECOND, DEALS_AT_ONCE)
        self._random = Random()
        self._club_lost: dict[str, float] = {}
        self._ask_again_at = 0.0

    async def deal_practice_hand(
        self, request: pb.DealPracticeHandRequest, caller: Caller
    ) -> pb.DealPracticeHandResponse:
        pay_table = self._options.pay_table(request.pay_table)
        named = _kind_named(request.kind)
        self._deals.take(caller.id)
        if named:
            kind = hands.kind_or_opposite(named, self._random)
        else:
            kind = weights.draw_kind(pay_table, await self._lost_by_club(caller), self._random)
        seven = hands.hand_inviting(kind, pay_table, self._random)
        return pb.DealPracticeHandResponse(hand=_hand_message(seven, pay_table))

    async def _lost_by_club(self, caller: Caller) -> dict[str, float]:
        if time.monotonic() >= self._ask_again_at:
            self._ask_again_at = time.monotonic() + CLUB_TOTALS_SECONDS
            rpc = SeasonServiceStub(self._peers.settlement).GetProgress
            # Older totals serve nearly as well, so practice goes on while settlement is away.
            with contextlib.suppress(*OUTAGES):
                answer = await self._peers.call(rpc, GetProgressRequest(), token=caller.token)
                self._club_lost = {total.kind: total.gave_up for total in answer.club_mistakes}
        return self._club_lost

    async def get_hand_of_the_day(
        self, request: pb.GetHandOfTheDayRequest, caller: Caller
    ) -> pb.GetHandOfTheDayResponse:
        zone = time_zone((await club.read(self._database)).time_zone)
        day, pay_table = datetime.now(zone).date(), self._options.pay_table("")
        next_day = datetime.combine(day + timedelta(days=1), datetime.min.time(), zone)
        return pb.GetHandOfTheDayResponse(
            hand=_hand_message(hands.hand_of_the_day(day, pay_table), pay_table),
            day=day.isoformat(),
            next_at_ms=round(next_day.timestamp() * 1000),
        )

    async def review_setting(
        self, request: pb.ReviewSettingRequest, caller: Caller
    ) -> pb.ReviewSettingResponse:
        setting = _setting_of(request)
        seven = setting.high + setting.low
        ranked = best_settings(seven, self._pay_table_of(request.hand))
        review = hands.reviewed(setting, ranked)
        return pb.ReviewSettingResponse(
            review=review_message(review),
            mistake=mistake_of(review) or "",
            high_value=hand_value_message(setting.high_value),
            low_value=hand_value_message(setting.low_value),
            house_way_gave_up=hands.reviewed(house_way(seven), ranked).gave_up,
        )

    def _pay_table_of(self, hand: pb.PracticeHand) -> PayTable:
        # An old mistake may be from a pay table that the club no longer offers, so any is taken.
        if not hand.HasField("pay_table"):
            return self._options.pay_table("")
        if hand.pay_table.ByteSize() > MAX_PAY_TABLE_BYTES:
            raise invalid("pay_table", f"is over {MAX_PAY_TABLE_BYTES} bytes")
        try:
            return pay_table_of(hand.pay_table)
        except ValueError as error:
            raise invalid("pay_table", f"is not sound: {error}") from None


def _kind_named(name: str) -> Mistake | None:
    try:
        return Mistake(name.strip().lower()) if name else None
    except ValueError:
        raise invalid("kind", f"must be one of: {', '.join(Mistake)}") from None


def _hand_message(seven: hands.Seven, pay_table: PayTable) -> pb.PracticeHand:
    return pb.PracticeHand(cards=map(str, seven), pay_table=pay_table_message(pay_table))


def _setting_of(request: pb.ReviewSettingRequest) -> Setting:
    seven = _cards_of("cards", request.hand.cards, HAND_SIZE)
    low = _cards_of("low", request.low, 2)
    if not {*low} <= {*seven}:
        raise invalid("low", "must be two of the hand's cards")
    try:
        return Setting([each for each in seven if each not in low], low)
    except ValueError as foul:
        raise Refusal(Reason.FOUL, str(foul)) from None


def _cards_of(field: str, names: Sequence[str], count: int) -> list[Card]:
    if len(names) != count:
        raise invalid(field, f"must be {count} cards, not {len(names)}")
    try:
        require_distinct_cards(found := [card(name) for name in names])
    except ValueError as error:
        raise invalid(field, f"cannot be read: {str(error)[:200]}") from None
    return found
