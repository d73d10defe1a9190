"""Wires the table service."""

from collections.abc import Set
from typing import NoReturn

from paigow_api.v1 import admin_pb2, audit_pb2, internal_pb2, play_pb2, table_pb2
from paigow_runtime.admin import roll_call
from paigow_runtime.database import open_service_database
from paigow_runtime.feed.broker import broker_of
from paigow_runtime.keys import load_keyring
from paigow_runtime.outages import retry_while_unavailable
from paigow_runtime.service import Service, run_service
from paigow_table import metrics
from paigow_table.cluster.leases import Leases
from paigow_table.cluster.router import Router
from paigow_table.domain.dealer import Dealer
from paigow_table.engine.cashier import Cashier
from paigow_table.engine.commit_traces import CommitTraces
from paigow_table.engine.gateway_presence import Gateways
from paigow_table.engine.live_table import House
from paigow_table.engine.maintenance import LOOK_SECONDS, Maintenance
from paigow_table.engine.receipts import Notary
from paigow_table.engine.relay import Relay
from paigow_table.engine.snapshots import Snapshots
from paigow_table.engine.tables import Tables
from paigow_table.rpc.admin import AdminApi
from paigow_table.rpc.export import ExportApi
from paigow_table.rpc.internal import TableInternalApi
from paigow_table.rpc.play import PlayApi
from paigow_table.rpc.public import TableApi
from paigow_table.rpc.rebuild import RebuildApi
from paigow_table.settings import TableSettings
from paigow_table.store.dealer_keys import require_dealer_keys
from paigow_table.store.epochs import watch_epoch
from paigow_table.store.log import EventLog
from paigow_table.store.schema import MIGRATIONS


async def wire(service: Service, settings: TableSettings) -> None:
    dealer_keys = load_keyring(settings.keys_dir, "dealer")
    receipt_keys = load_keyring(settings.keys_dir, "receipt")
    database = await open_service_database(settings, "table", MIGRATIONS)
    await retry_while_unavailable(
        "check the keys", lambda: require_dealer_keys(database, dealer_keys)
    )
    events = await retry_while_unavailable("read the log", lambda: EventLog.open(database))
    broker, relay = broker_of(settings), None
    traces = CommitTraces(service.tracer, relayed=bool(broker)) if service.tracer else None
    if broker:
        relay = Relay(database, events.epoch, service.guard.service_keys, broker, traces)
        service.background("relay", relay.run())
    house = House(
        events=events,
        snapshots=Snapshots(database, events, settings.snapshot_every),
        dealer=Dealer(dealer_keys.keys, dealer_keys.current_id),
        notary=Notary(receipt_keys, events.epoch),
        gateways=Gateways(database),
        fetch_chips=Cashier(service.peers).fetch_chips,
        on_append=relay.note if relay else lambda table_id: None,
        traces=traces,
    )
    tables = Tables(house)
    maintenance = Maintenance(database)
    await retry_while_unavailable("read the maintenance switch", maintenance.look)
    service.background("maintenance", maintenance.watch())

    def hold(shards: Set[int]) -> None:
        metrics.SHARDS.set(len(shards))
        tables.hold(shards)
        if relay:
            relay.hold(shards)

    leases = Leases(database, settings.instance, settings.replica_address, hold, tables.declined)
    await retry_while_unavailable("take leases", leases.renew)
    service.background("writer", events.write())
    service.background("leases", leases.keep())
    service.background("epoch", watch_epoch(database, events.epoch))
    service.background("waker", tables.keep_awake())
    service.background("gateways", house.gateways.watch(tables.restart_clocks))
    service.follow_ended_sessions()
    service.on_stop(leases.hand_over)

    router = Router(leases, service.peers)
    api = TableApi(house, tables, router, maintenance)
    replica = roll_call.this_replica("table", settings, "dealer", "receipt")
    admin = AdminApi(database, tables, router, maintenance, replica, kafka=bool(broker))
    roll_call.keep_answering(service, database, admin.this_replica, LOOK_SECONDS)
    service.serve(admin_pb2.DESCRIPTOR.services_by_name["TableAdminService"], admin)
    service.serve(table_pb2.DESCRIPTOR.services_by_name["TableService"], api)
    service.serve(
        play_pb2.DESCRIPTOR.services_by_name["PlayService"],
        PlayApi(api, service.guard, service.tracer),
    )
    service.serve(
        internal_pb2.DESCRIPTOR.services_by_name["TableInternalService"],
        TableInternalApi(events, tables, router),
        house.gateways,
        admin,
    )
    service.serve(
        audit_pb2.DESCRIPTOR.services_by_name["TableAuditService"],
        ExportApi(database, events.epoch, receipt_keys, service.peers),
        RebuildApi(database, events, house.snapshots),
    )


def main() -> NoReturn:
    run_service("table", TableSettings, wire)
