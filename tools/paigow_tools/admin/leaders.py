"""Reads a season's board, or the past winners, with the players' names."""

from typing import Any

from paigow_api.v1 import seasons_pb2 as pb
from paigow_api.v1.seasons_pb2_grpc import SeasonServiceStub
from paigow_tools.output.message_fields import fields
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.players import names_of


async def read_board(staff: Staff, request: pb.GetBoardRequest, limit: int) -> dict[str, Any]:
    """Returns the board's first lines as a JSON object."""
    request.page_size = limit
    lines: list[pb.BoardLine] = []
    async for page in staff.pages(SeasonServiceStub(staff.channel).GetBoard, request):
        # The week may end between two pages.
        request.season = page.season.name
        lines += page.lines
        if len(lines) >= limit:
            break
    names = await names_of(staff, (line.player_id for line in lines[:limit]))
    return {
        **_described(page.season, lines[:limit], names),
        **fields(page, "players", "min_hands", "catching_up"),
        "more": len(lines) > limit or bool(page.next_page_token),
    }


async def read_winners(staff: Staff, request: pb.ListWinnersRequest, limit: int) -> dict[str, Any]:
    """Returns the latest seasons' podiums as a JSON object."""
    request.page_size = limit
    rpc = SeasonServiceStub(staff.channel).ListWinners
    podiums, page = await staff.at_least(rpc, request, "podiums", limit)
    names = await names_of(staff, (line.player_id for each in podiums for line in each.lines))
    return {
        "winners": [_described(each.season, each.lines[:], names) for each in podiums[:limit]],
        "more": len(podiums) > limit or bool(page.next_page_token),
    }


def _described(
    season: pb.Season, lines: list[pb.BoardLine], names: dict[str, str]
) -> dict[str, Any]:
    leaders = [
        fields(line, "place", "player_id", "winnings", "hands", "rated_hands", "gave_up")
        | {"name": names.get(line.player_id, "")}
        for line in lines
    ]
    return {"season": fields(season, "name", "start_ms", "end_ms", "time_zone"), "leaders": leaders}
