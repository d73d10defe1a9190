"""Makes the calls of TournamentService, and returns their answers as JSON objects."""

from paigow_api.retries import new_request_id
from paigow_api.tournaments import entry_request, naming
from paigow_api.v1 import tournament_pb2 as pb
from paigow_api.v1.tournament_pb2_grpc import TournamentServiceStub
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.players import names_of
from paigow_tools.tournaments import described
from paigow_tools.tournaments.described import Json


async def _get(caller: Staff, tournament: str) -> pb.Tournament:
    rpc = TournamentServiceStub(caller.channel).GetTournament
    return (await caller.call(rpc, naming(tournament))).tournament


async def create(
    caller: Staff, asked: pb.CreateTournamentRequest, every: pb.Recurrence | None
) -> Json:
    stub = TournamentServiceStub(caller.channel)
    if every is None:
        asked.request_id = new_request_id()
        return described.tournament((await caller.call(stub.CreateTournament, asked)).tournament)
    request = pb.CreateSeriesRequest(
        tournament=asked, recurrence=every, request_id=new_request_id()
    )
    series = (await caller.call(stub.CreateSeries, request)).series
    first = await _get(caller, series.next_tournament_id)
    return described.tournament(first) | {"series": described.series(series)}


async def enter(player: Staff, tournament: str) -> Json:
    request = entry_request(tournament)
    rpc = TournamentServiceStub(player.channel).EnterTournament
    return described.tournament((await player.call(rpc, request)).tournament)


async def leave(player: Staff, tournament: str) -> Json:
    tournament_id = (await _get(player, tournament)).tournament_id
    request = pb.LeaveTournamentRequest(tournament_id=tournament_id, request_id=new_request_id())
    rpc = TournamentServiceStub(player.channel).LeaveTournament
    return described.tournament((await player.call(rpc, request)).tournament)


async def cancel(caller: Staff, tournament: str, reason: str) -> Json:
    request = pb.CancelTournamentRequest(
        tournament_id=(await _get(caller, tournament)).tournament_id,
        reason=reason,
        request_id=new_request_id(),
    )
    rpc = TournamentServiceStub(caller.channel).CancelTournament
    return described.tournament((await caller.call(rpc, request)).tournament)


async def retitle(staff: Staff, tournament: str, title: str, reason: str) -> Json:
    request = pb.RetitleTournamentRequest(
        tournament_id=(await _get(staff, tournament)).tournament_id,
        title=title,
        reason=reason,
        request_id=new_request_id(),
    )
    await staff.call(TournamentServiceStub(staff.channel).RetitleTournament, request)
    return described.tournament(await _get(staff, request.tournament_id))


async def listed(caller: Staff, mine: bool, ended: bool, limit: int) -> Json:
    request = pb.ListTournamentsRequest(mine=mine, ended=ended, page_size=limit)
    rpc = TournamentServiceStub(caller.channel).ListTournaments
    found, page = await caller.at_least(rpc, request, "tournaments", limit)
    return {
        "tournaments": [described.tournament(each) for each in found[:limit]],
        "more": len(found) > limit or bool(page.next_page_token),
    }


async def standings(caller: Staff, tournament: str, limit: int) -> Json:
    request = naming(tournament)
    request.page_size = limit
    rpc = TournamentServiceStub(caller.channel).GetTournament
    found, page = await caller.at_least(rpc, request, "standings", limit)
    names = await names_of(caller, (each.player_id for each in found[:limit]))
    return described.tournament(page.tournament) | {
        "standings": described.standings(found[:limit], names),
        "more": len(found) > limit or bool(page.next_page_token),
    }


async def list_series(staff: Staff) -> Json:
    rpc = TournamentServiceStub(staff.channel).ListSeries
    running = (await staff.call(rpc, pb.ListSeriesRequest())).series
    return {"series": [described.series(each) for each in running]}


async def stop_series(staff: Staff, series_id: str, reason: str) -> Json:
    request = pb.StopSeriesRequest(series_id=series_id, reason=reason, request_id=new_request_id())
    rpc = TournamentServiceStub(staff.channel).StopSeries
    return described.series((await staff.call(rpc, request)).series)
