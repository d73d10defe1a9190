"""The RPCs by which staff make a tournament recur."""

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.log import is_table_id
from paigow_api.v1 import tournament_pb2 as pb
from paigow_lobby.domain.names import table_title
from paigow_lobby.domain.options import Options
from paigow_lobby.store import club
from paigow_lobby.tournaments.domain import terms
from paigow_lobby.tournaments.recurring import Recurring, next_time_ms
from paigow_lobby.tournaments.store import series
from paigow_lobby.tournaments.switch import Switch
from paigow_runtime.admin.acts import NewAct
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.time_zones import time_zone
from paigow_runtime.tokens import Caller


class SeriesApi:
    def __init__(
        self, database: Database, recurring: Recurring, switch: Switch, options: Options
    ) -> None:
        self._database = database
        self._recurring = recurring
        self._switch = switch
        self._options = options

    async def create_series(
        self, request: pb.CreateSeriesRequest, caller: Caller
    ) -> pb.CreateSeriesResponse:
        each = request.tournament
        if each.request_id or each.starts_at_ms:
            raise invalid("tournament", "must have no request_id and no starts_at_ms")
        each.title = table_title(each.title)
        asked = pb.Series(tournament=each, recurrence=await self._checked(request.recurrence))
        each.starts_at_ms = next_time_ms(asked.recurrence, now_ms())
        rules = terms.rules_of(each, self._options)
        await self._switch.require_on()
        stored = await series.add(self._database, asked, rules, caller, request.request_id)
        return pb.CreateSeriesResponse(series=await self._recurring.open_next(stored))

    async def _checked(self, when: pb.Recurrence) -> pb.Recurrence:
        weekdays = sorted(set(when.weekdays))
        if not weekdays or weekdays[0] < 1 or weekdays[-1] > 7:
            raise invalid("weekdays", "must be one or more of 1 for Monday to 7 for Sunday")
        if when.hour > 23 or when.minute > 59:
            raise invalid("hour" if when.hour > 23 else "minute", "must be within 00:00 to 23:59")
        try:
            zone = time_zone(when.time_zone or (await club.read(self._database)).time_zone)
        except ValueError as problem:
            raise invalid("time_zone", str(problem)) from None
        return pb.Recurrence(
            weekdays=weekdays, hour=when.hour, minute=when.minute, time_zone=zone.key
        )

    async def list_series(self, request: pb.ListSeriesRequest, _: Caller) -> pb.ListSeriesResponse:
        running = await series.running(self._database, next_by_ms=MAX_BIGINT)
        return pb.ListSeriesResponse(series=[stored.series for stored in running])

    async def stop_series(
        self, request: pb.StopSeriesRequest, caller: Caller
    ) -> pb.StopSeriesResponse:
        act = NewAct("stop-series", request.series_id, "", request.reason, request.request_id)
        if is_table_id(act.subject) and (stopped := await series.stop(self._database, caller, act)):
            return pb.StopSeriesResponse(series=stopped)
        raise Refusal(Reason.TOURNAMENT_NOT_FOUND, "there is no such series")
