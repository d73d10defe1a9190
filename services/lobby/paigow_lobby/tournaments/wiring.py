"""Wires tournaments into the lobby."""

from paigow_api.v1 import tournament_pb2
from paigow_lobby.domain.options import Options
from paigow_lobby.tournaments.boards import Boards
from paigow_lobby.tournaments.director import Director
from paigow_lobby.tournaments.fees import Fees
from paigow_lobby.tournaments.recorder import Recorder
from paigow_lobby.tournaments.recurring import Recurring
from paigow_lobby.tournaments.rpc.access import Access
from paigow_lobby.tournaments.rpc.entering import EnteringApi
from paigow_lobby.tournaments.rpc.hosting import HostingApi
from paigow_lobby.tournaments.rpc.reading import ReadingApi
from paigow_lobby.tournaments.rpc.series import SeriesApi
from paigow_lobby.tournaments.store.plans import Plans
from paigow_lobby.tournaments.switch import Switch
from paigow_runtime.database import Database
from paigow_runtime.feed.follower import Follower
from paigow_runtime.outages import repeatedly
from paigow_runtime.service import Service

SERIES_SECONDS = 10.0


def serve_tournaments(
    service: Service, database: Database, follower: Follower, options: Options, is_wanted: bool
) -> None:
    peers, plans = service.peers, Plans(database)
    recorder, switch = Recorder(database, peers, follower), Switch(is_wanted, database, peers)
    fees, access = Fees(peers, recorder), Access(database, plans)
    director = Director(database, peers, plans, recorder, fees)
    recurring = Recurring(database, plans, director, switch)
    service.background("tournaments", director.run())
    service.background("series", repeatedly("open a series", SERIES_SECONDS, recurring.open_due))
    service.serve(
        tournament_pb2.DESCRIPTOR.services_by_name["TournamentService"],
        ReadingApi(database, access, Boards(database)),
        EnteringApi(access, recorder, fees, peers),
        HostingApi(database, plans, access, recorder, director, switch, options, service.guard),
        SeriesApi(database, recurring, switch, options),
    )
