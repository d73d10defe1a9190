"""Wires settlement."""

from typing import NoReturn

from paigow_api.v1 import (
    admin_pb2,
    audit_pb2,
    follow_pb2,
    internal_pb2,
    seasons_pb2,
    settlement_pb2,
)
from paigow_runtime.admin import roll_call
from paigow_runtime.archive.reader import Archive
from paigow_runtime.database import open_service_database
from paigow_runtime.feed.wiring import follow_log
from paigow_runtime.outages import repeatedly, retry_while_unavailable
from paigow_runtime.service import Service, run_service
from paigow_settlement.feed.kafka import LedgerConsumer
from paigow_settlement.lobby_calls import LobbyCalls
from paigow_settlement.metrics import measure_ledger
from paigow_settlement.rpc.admin import AdminApi
from paigow_settlement.rpc.audit import AuditApi
from paigow_settlement.rpc.follow import FollowApi
from paigow_settlement.rpc.minted import MintedApi
from paigow_settlement.rpc.rebuild import RebuildApi
from paigow_settlement.rpc.reports import ReportsApi
from paigow_settlement.rpc.seasons import SeasonsApi
from paigow_settlement.rpc.wallets import WalletsApi
from paigow_settlement.seasons.scorer import Scorer
from paigow_settlement.settings import SettlementSettings
from paigow_settlement.store.projection import LedgerProjection
from paigow_settlement.store.schema import MIGRATIONS
from paigow_settlement.store.starting_offers import StartingOffers
from paigow_settlement.store.unranked import copy_unranked
from paigow_settlement.store.wallets import Wallets

UNRANKED_SECONDS = 2.0


async def wire(service: Service, settings: SettlementSettings) -> None:
    database = await open_service_database(settings, "settlement", MIGRATIONS)
    follower = follow_log(
        service, settings, database, LedgerProjection(), LedgerConsumer, "post to the ledger"
    )
    service.on_scrape(lambda: measure_ledger(database))
    lobby = LobbyCalls(service.peers)
    offers = StartingOffers(database, lobby.joined_at_us)
    await retry_while_unavailable("offer chips", lambda: offers.offer(settings.starting_chips))
    wallets = Wallets(database, offers)
    wallets_api = WalletsApi(wallets, follower, settings)
    archive = Archive(settings.archive_url)
    reports = ReportsApi(database, archive, follower, wallets_api)
    service.follow_ended_sessions()
    scorer, seasons = Scorer(database, follower.source), SeasonsApi(database, follower.source)

    async def copy() -> None:
        scorer.hear(await copy_unranked(database, lobby.list_unranked))

    service.background("unranked", repeatedly("learn of bans", UNRANKED_SECONDS, copy))
    service.background("seasons", scorer.run())
    service.serve(seasons_pb2.DESCRIPTOR.services_by_name["SeasonService"], seasons)
    public = settlement_pb2.DESCRIPTOR.services_by_name["SettlementService"]
    service.serve(public, wallets_api, reports)
    internal = internal_pb2.DESCRIPTOR.services_by_name["SettlementInternalService"]
    service.serve(internal, wallets_api, MintedApi(database))
    audit = audit_pb2.DESCRIPTOR.services_by_name["SettlementAuditService"]
    service.serve(audit, AuditApi(database, archive), RebuildApi(database), seasons)
    stretches = follow_pb2.DESCRIPTOR.services_by_name["FollowLedgerService"]
    service.serve(stretches, FollowApi(database, archive))
    admin = AdminApi(database, wallets, wallets_api, service.peers)
    service.serve(admin_pb2.DESCRIPTOR.services_by_name["SettlementAdminService"], admin)
    replica = roll_call.this_replica("settlement", settings)
    roll_call.keep_answering(service, database, lambda: replica)
    roll_call.serve(service, database)


def main() -> NoReturn:
    run_service("settlement", SettlementSettings, wire)
