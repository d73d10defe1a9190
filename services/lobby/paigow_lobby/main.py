"""Wires the lobby."""

from functools import partial
from typing import NoReturn

from paigow_api.v1 import (
    account_pb2,
    admin_pb2,
    audit_pb2,
    club_pb2,
    conduct_pb2,
    internal_pb2,
    lobby_pb2,
    members_pb2,
    practice_pb2,
)
from paigow_lobby.domain.options import Options
from paigow_lobby.feed.kafka import DirectoryConsumer
from paigow_lobby.game_file import load_game
from paigow_lobby.practice.rpc import PracticeApi
from paigow_lobby.rpc.accounts import AccountsApi
from paigow_lobby.rpc.admin import AdminApi
from paigow_lobby.rpc.audit import AuditApi
from paigow_lobby.rpc.club import ClubApi
from paigow_lobby.rpc.conduct import ConductApi
from paigow_lobby.rpc.directory import DirectoryApi
from paigow_lobby.rpc.internal import InternalApi
from paigow_lobby.rpc.own.account import OwnAccountApi
from paigow_lobby.rpc.own.data import OwnDataApi
from paigow_lobby.rpc.own.links import LinksApi
from paigow_lobby.rpc.own.sign_on import SignOnApi
from paigow_lobby.rpc.quick_seat import QuickSeatApi
from paigow_lobby.rpc.rebuild import RebuildApi
from paigow_lobby.rpc.sign_in_checks import SignInChecks
from paigow_lobby.rpc.staff.imports import ImportsApi
from paigow_lobby.rpc.staff.members import MembersApi
from paigow_lobby.rpc.staff.moderation import ModerationApi
from paigow_lobby.rpc.staff.roles import RolesApi
from paigow_lobby.rpc.staff.suspects import SuspectsApi
from paigow_lobby.rpc.tables import TablesApi
from paigow_lobby.settings import LobbySettings
from paigow_lobby.stake_warnings import StakeWarnings
from paigow_lobby.store import account_looks, links, reports, sanctions, staff_tokens
from paigow_lobby.store.directory import Directory
from paigow_lobby.store.password_tries import PasswordTries
from paigow_lobby.store.players import Players
from paigow_lobby.store.quick_seats import QuickSeats
from paigow_lobby.store.schema import MIGRATIONS
from paigow_lobby.store.sessions import Sessions
from paigow_lobby.store.tables import Tables
from paigow_lobby.tournaments.store.projection import WithTournaments
from paigow_lobby.tournaments.wiring import serve_tournaments
from paigow_runtime.admin import key_journal, roll_call
from paigow_runtime.database import open_service_database
from paigow_runtime.feed.wiring import follow_log
from paigow_runtime.keys import load_keyring
from paigow_runtime.outages import repeatedly, retry_while_unavailable
from paigow_runtime.service import ENDED_SESSIONS_SECONDS, Service, run_service

TIDY_SECONDS = 300.0
STAKES_SECONDS = 60.0
BANS_SECONDS = 3.0


async def wire(service: Service, settings: LobbySettings) -> None:
    game = load_game(settings.game_file)
    options = Options(game)
    token_keys = load_keyring(settings.keys_dir, "token")
    database = await open_service_database(settings, "lobby", MIGRATIONS)
    projection = WithTournaments()
    follower = follow_log(
        service,
        settings,
        database,
        projection,
        DirectoryConsumer,
        "update the directory",
    )

    sessions = Sessions(database, token_keys, settings.token_seconds)
    players = Players(database, sessions)
    directory = Directory(database)
    tables = Tables(database, settings.tables_per_player)
    quick_seats = QuickSeats(database)
    tries = PasswordTries(database, token_keys.current, settings.wrong_passwords_per_hour)
    checks = SignInChecks(database, players, tries, service.guard, settings)

    accounts = AccountsApi(players, sessions, checks)
    club = ClubApi(database, checks, settings)
    moderation = ModerationApi(database, checks)
    roles = RolesApi(database, checks, token_keys)
    directory_api = DirectoryApi(directory, options)
    tables_api = TablesApi(
        tables, service.peers, follower, directory_api, options, database, service.guard
    )
    quick_seat = QuickSeatApi(quick_seats, directory, tables, tables_api, service.peers, options)

    async def tidy() -> None:
        await sessions.forget_expired()
        await tries.forget_old()
        await quick_seats.forget_old_requests()
        await directory.forget_old_lost_places()
        await links.forget_expired(database)
        await reports.forget_expired(database)
        await staff_tokens.forget_expired(database)

    async def keep_tidy() -> None:
        await retry_while_unavailable("compare names", lambda: account_looks.learn_all(database))
        await repeatedly("tidy up", TIDY_SECONDS, tidy)

    ended = repeatedly("read sessions", ENDED_SESSIONS_SECONDS, checks.update_guard)
    service.background("sessions", ended)
    lift_bans = partial(sanctions.lift_expired_bans, database)
    service.background("bans", repeatedly("lift bans", BANS_SECONDS, lift_bans))
    service.background("tidying", keep_tidy())
    stakes = StakeWarnings(game, service.peers)
    service.background("stakes", repeatedly("ask settlement", STAKES_SECONDS, stakes.check))
    public = lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"]
    service.serve(public, accounts, directory_api, tables_api, quick_seat, moderation)
    internal = internal_pb2.DESCRIPTOR.services_by_name["LobbyInternalService"]
    service.serve(internal, club, InternalApi(database, players), directory_api)
    audit = audit_pb2.DESCRIPTOR.services_by_name["LobbyAuditService"]
    service.serve(audit, AuditApi(players), RebuildApi(database, follower.source, projection))
    admin = AdminApi(database, players, directory, token_keys, checks, follower)
    service.serve(admin_pb2.DESCRIPTOR.services_by_name["LobbyAdminService"], admin)
    service.serve(club_pb2.DESCRIPTOR.services_by_name["ClubService"], club)
    service.serve(
        account_pb2.DESCRIPTOR.services_by_name["AccountService"],
        OwnAccountApi(database, sessions, checks),
        LinksApi(database, players, checks, settings),
        OwnDataApi(database, players, sessions, checks, follower, service.peers, token_keys),
        roles,
    )
    sign_on = SignOnApi(database, players, checks, token_keys, settings)
    service.serve(account_pb2.DESCRIPTOR.services_by_name["SignOnService"], sign_on)
    members = MembersApi(database, checks, settings.public_url)
    imports = ImportsApi(database, service.peers, settings.public_url)
    service.serve(members_pb2.DESCRIPTOR.services_by_name["MemberService"], members, roles, imports)
    conduct = ConductApi(database, service.peers, settings.report_days)
    service.serve(conduct_pb2.DESCRIPTOR.services_by_name["ConductService"], conduct)
    order = conduct_pb2.DESCRIPTOR.services_by_name["ModerationService"]
    service.serve(order, moderation, SuspectsApi(database))
    serve_tournaments(service, database, follower, options, settings.tournaments)
    practice = PracticeApi(database, service.peers, options)
    service.serve(practice_pb2.DESCRIPTOR.services_by_name["PracticeService"], practice)
    replica = roll_call.this_replica("lobby", settings)
    roll_call.keep_answering(service, database, lambda: replica)
    roll_call.serve(service, database)
    await retry_while_unavailable(
        "record uses of the keys", lambda: key_journal.record_journal(database, settings.keys_dir)
    )


def main() -> NoReturn:
    run_service("lobby", LobbySettings, wire)
