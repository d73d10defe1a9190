"""Tournaments, as one player finds, opens, enters and follows them."""

import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from paigow_api.entropy import ENTROPY_BYTES
from paigow_api.errors import invalid
from paigow_api.log import is_table_id
from paigow_api.retries import new_request_id
from paigow_api.v1 import game_pb2
from paigow_api.v1 import tournament_pb2 as pb
from paigow_api.v1.tournament_pb2_grpc import TournamentServiceStub

if TYPE_CHECKING:
    from paigow_api.player import Player

SCORINGS = {"bets": game_pb2.SCORING_BETS, "accuracy": game_pb2.SCORING_ACCURACY}


class Tournaments:
    """Where a method takes a `tournament`, that is its id, its invitation or a link to it."""

    def __init__(self, player: "Player") -> None:
        self._player = player
        self._stub = TournamentServiceStub(player.connection.channel)

    async def create(
        self,
        title: str = "",
        *,
        starts_at: datetime | None = None,
        max_entrants: int = 0,
        min_entrants: int = 0,
        rounds: int = 0,
        rounds_per_stage: int = 0,
        scoring: Literal["bets", "accuracy"] = "bets",
        pay_table: str = "",
        fee: int = 0,
        prize_percents: Sequence[int] = (),
        seats: int = 0,
        time_limit: float = 0,
        no_waits: bool = False,
        private: bool = False,
        people_only: bool = False,
    ) -> pb.Tournament:
        """Opens a tournament, which starts when it is full unless it has a time.

        It does not enter the player. `time_limit` is in seconds.
        """
        if scoring not in SCORINGS:
            raise invalid("scoring", 'must be "bets" or "accuracy"')
        request = pb.CreateTournamentRequest(
            request_id=new_request_id(),
            title=title,
            starts_at_ms=round(starts_at.timestamp() * 1000) if starts_at else 0,
            max_entrants=max_entrants,
            min_entrants=min_entrants,
            rounds=rounds,
            rounds_per_stage=rounds_per_stage,
            scoring=SCORINGS[scoring],
            pay_table=pay_table,
            fee=fee,
            prize_percents=prize_percents,
            seats=seats,
            time_limit_ms=round(time_limit * 1000),
            no_waits=no_waits,
            private=private,
            people_only=people_only,
        )
        return (await self._player.call(self._stub.CreateTournament, request)).tournament

    def list(self, *, mine: bool = False, ended: bool = False) -> AsyncIterator[pb.Tournament]:
        """Yields the public tournaments, or the player's own, newest first."""
        request = pb.ListTournamentsRequest(mine=mine, ended=ended)
        return self._player.paged(self._stub.ListTournaments, request, "tournaments")

    async def get(self, tournament: str) -> pb.GetTournamentResponse:
        """Returns a tournament, its first 20 entrants, and the player's own standing."""
        return await self._player.call(self._stub.GetTournament, naming(tournament))

    def standings(self, tournament: str) -> AsyncIterator[pb.Entrant]:
        """Yields every entrant, best first. While it runs, they may move between pages."""
        return self._player.paged(self._stub.GetTournament, naming(tournament), "standings")

    async def enter(self, tournament: str) -> pb.Tournament:
        """Enters, pays the fee, and adds a random value to the draw."""
        request = entry_request(tournament)
        return (await self._player.call(self._stub.EnterTournament, request)).tournament

    async def leave(self, tournament: str) -> pb.Tournament:
        request = pb.LeaveTournamentRequest(
            tournament_id=await self._id_of(tournament), request_id=new_request_id()
        )
        return (await self._player.call(self._stub.LeaveTournament, request)).tournament

    async def cancel(self, tournament: str, reason: str = "") -> pb.Tournament:
        request = pb.CancelTournamentRequest(
            tournament_id=await self._id_of(tournament), reason=reason, request_id=new_request_id()
        )
        return (await self._player.call(self._stub.CancelTournament, request)).tournament

    async def _id_of(self, tournament: str) -> str:
        known = naming(tournament).tournament_id
        return known or (await self.get(tournament)).tournament.tournament_id

    async def watch(
        self, tournament: str, *, with_standings: bool = False
    ) -> AsyncGenerator[pb.WatchTournamentResponse]:
        """Yields the tournament now and after each change, until it ends. It reconnects by itself.

        Without standings, only a new phase or stage, or the player's own new table, is a change.
        """
        named = naming(tournament)
        request = pb.WatchTournamentRequest(
            tournament_id=named.tournament_id,
            invitation=named.invitation,
            with_standings=with_standings,
        )
        async with aclosing(self._player.watched(self._stub.WatchTournament, request)) as updates:
            async for update in updates:
                if update.HasField("tournament"):
                    # A series' invitation would lead a later watch to its next tournament.
                    if update.HasField("own"):
                        request.tournament_id = update.tournament.tournament_id
                        request.invitation = ""
                    yield update
                    if update.tournament.ended_at_ms:
                        return

    async def tables(self, tournament: str) -> AsyncGenerator[str]:
        """Yields the id of each table that the player is seated at, until the tournament ends."""
        last = ""
        async with aclosing(self.watch(tournament)) as updates:
            async for update in updates:
                if update.own.table_id not in ("", last):
                    yield (last := update.own.table_id)


def naming(tournament: str) -> pb.GetTournamentRequest:
    """Reads a tournament's id, its invitation, or a link that ends in either."""
    code = tournament.strip().rstrip("/").rpartition("/")[2]
    if is_table_id(code.upper()):
        return pb.GetTournamentRequest(tournament_id=code.upper())
    return pb.GetTournamentRequest(invitation=code)


def entry_request(tournament: str) -> pb.EnterTournamentRequest:
    named = naming(tournament)
    return pb.EnterTournamentRequest(
        tournament_id=named.tournament_id,
        invitation=named.invitation,
        request_id=new_request_id(),
        entropy=secrets.token_bytes(ENTROPY_BYTES),
    )
