"""Wires the table service: first a replica from its surroundings, and then the real ones."""

from collections.abc import Awaitable, Callable, Coroutine, Set
from functools import partial
from typing import Any, NamedTuple, NoReturn

from paigow_api.v1 import (
    admin_pb2,
    audit_pb2,
    follow_pb2,
    internal_pb2,
    play_pb2,
    table_pb2,
    tree_pb2,
)
from paigow_api.v1.internal_pb2_grpc import SettlementInternalServiceStub
from paigow_runtime.admin import roll_call
from paigow_runtime.archive.reader import Archive
from paigow_runtime.clock import Clock
from paigow_runtime.database import Database, open_service_database
from paigow_runtime.feed.broker import broker_of
from paigow_runtime.keys import Keyring, load_keyring
from paigow_runtime.limits import Capacity
from paigow_runtime.outages import retry_while_unavailable
from paigow_runtime.service import Service, run_service
from paigow_runtime.telemetry.metrics import QUARANTINED
from paigow_table import metrics
from paigow_table.cluster.cut_switch import CutSwitch, ServicesBehind
from paigow_table.cluster.epoch_watch import watch_epoch
from paigow_table.cluster.forwarding import GrpcForwarder
from paigow_table.cluster.leases import Leases
from paigow_table.cluster.links import GrpcLink
from paigow_table.cluster.log_readers import READERS, ask_readers
from paigow_table.cluster.maintenance import POLL_SECONDS, Maintenance
from paigow_table.cluster.peer_watch import EndLease, Link, PeerWatch
from paigow_table.cluster.router import Forwarder, Router
from paigow_table.domain.dealer import Dealer
from paigow_table.engine.appender import Appender
from paigow_table.engine.cashier import BuyInCall, Cashier
from paigow_table.engine.commit_traces import CommitTraces
from paigow_table.engine.context import TableContext
from paigow_table.engine.gateway_presence import GatewayPresence
from paigow_table.engine.loss_watch import LossWatch
from paigow_table.engine.nonces import random_nonce
from paigow_table.engine.pacer import Pacer
from paigow_table.engine.receipts import ReceiptSigner
from paigow_table.engine.storage import Store
from paigow_table.engine.tables import Tables
from paigow_table.feed.activity import Activity
from paigow_table.feed.kafka import KafkaPublisher
from paigow_table.feed.kafka_tail import KafkaTail
from paigow_table.feed.relay import Publisher, Relay
from paigow_table.feed.signatures import RecordSigner
from paigow_table.rpc.admin import AdminApi
from paigow_table.rpc.consumers import ConsumerApi
from paigow_table.rpc.export import ExportApi
from paigow_table.rpc.follow import FollowApi
from paigow_table.rpc.inspect_round import InspectRoundApi
from paigow_table.rpc.internal import CheckInApi, HostingApi, LogApi
from paigow_table.rpc.play import PlayApi
from paigow_table.rpc.public import TableApi
from paigow_table.rpc.rebuild import RebuildApi
from paigow_table.rpc.tree import TreeApi
from paigow_table.settings import CHANGES_PER_MINUTE, Chore, TableSettings
from paigow_table.store import log_readers
from paigow_table.store.archived_events import warn_if_archived
from paigow_table.store.chores import describe_chores, expect_chores
from paigow_table.store.dealer_keys import require_dealer_keys
from paigow_table.store.leases import PostgresLeases
from paigow_table.store.log import PostgresLog
from paigow_table.store.schema import MIGRATIONS
from paigow_table.store.stopped_tables import count_stopped_tables, last_change_ms
from paigow_table.store.takeover import gathering_store
from paigow_table.tree.keeper import TreeKeeper
from paigow_table.tree.wiring import keep_tree


class Surroundings(NamedTuple):
    """All that a replica touches outside its own memory. A simulation gives it others."""

    store: Store
    clock: Clock
    new_nonce: Callable[[], bytes]
    buy_in: BuyInCall
    forwarder: Forwarder
    open_link: Callable[[str], Link]
    end_lease: EndLease
    publisher: Publisher | None
    background: Callable[[str, Coroutine[Any, Any, None]], None]
    calls_at_once: Capacity
    services_behind: ServicesBehind
    traces: CommitTraces | None = None
    check_kafka: Callable[[], Awaitable[None]] | None = None
    """Looks in Kafka for events that the log has lost."""
    require_voice: Callable[[str], None] = lambda player_id: None
    """Refuses a player who is muted."""


class ReplicaOptions(NamedTuple):
    name: str
    address: str
    dealer_keys: Keyring
    receipt_keys: Keyring
    snapshot_every: int
    cut: bool = True
    changes_per_minute: float = CHANGES_PER_MINUTE


class Replica(NamedTuple):
    epoch: str
    tables: Tables
    leases: Leases
    router: Router
    maintenance: Maintenance
    cut_switch: CutSwitch
    relay: Relay | None
    activity: Activity
    public: TableApi
    hosting: HostingApi
    check_in: CheckInApi


async def start_replica(options: ReplicaOptions, around: Surroundings) -> Replica:
    store, clock = around.store, around.clock
    epoch = await retry_while_unavailable("read the log", store.log.epoch)
    relay = Relay(store.relay, around.publisher, epoch, clock) if around.publisher else None
    cut_switch = CutSwitch(options.cut, around.services_behind, clock)
    losses, activity = LossWatch(store.log, epoch), Activity()
    maintenance = Maintenance(store.status)

    def note_append(table_id: str) -> None:
        activity.note()
        if relay:
            relay.note_change(table_id)

    context = TableContext(
        clock=clock,
        log=store.log,
        appender=Appender(store.log, losses),
        snapshots=store.snapshots,
        snapshot_every=options.snapshot_every,
        dealer=Dealer(options.dealer_keys.keys, options.dealer_keys.current_id),
        new_nonce=around.new_nonce,
        signer=ReceiptSigner(options.receipt_keys, epoch),
        gateways=GatewayPresence(store.status),
        cashier=Cashier(around.buy_in, clock),
        pacer=Pacer(clock),
        calls_at_once=around.calls_at_once,
        takes_cuts=cut_switch.is_on,
        is_in_maintenance=lambda: maintenance.is_on,
        on_append=note_append,
        traces=around.traces,
    )
    tables = Tables(context, losses)

    def hold(shards: Set[int]) -> None:
        tables.hold(shards)
        if relay:
            relay.hold(shards)

    async def look_for_losses() -> None:
        await losses.check_all()
        if around.check_kafka:
            await around.check_kafka()

    if relay:
        around.background("relay", relay.run())
    if options.cut:
        # Players who are already seated commit once they are told, and so before the next deal.
        cut_switch.on_change = tables.show_again
        await cut_switch.is_on_by_now()
        around.background("cut switch", cut_switch.watch())
    await retry_while_unavailable("read the maintenance switch", maintenance.poll)
    around.background("maintenance", maintenance.watch())
    leases = Leases(
        store.leases, clock, options.name, options.address, hold, tables.declined, look_for_losses
    )
    await retry_while_unavailable("take leases", leases.renew)
    around.background("writer", context.appender.run())
    around.background("leases", leases.keep())
    around.background("epoch", watch_epoch(store.log, epoch))
    around.background("loader", tables.keep_loaded())
    around.background("heads", tables.keep_up_with_log())
    around.background(
        "gateways", context.gateways.watch(tables.restart_cuts, tables.restart_clocks)
    )
    peer_watch = PeerWatch(leases, around.open_link, around.end_lease)
    around.background("peer watch", peer_watch.run())
    router = Router(leases, around.forwarder, peer_watch)
    return Replica(
        epoch,
        tables,
        leases,
        router,
        maintenance,
        cut_switch,
        relay,
        activity,
        TableApi(
            context,
            tables,
            router,
            maintenance,
            cut_switch,
            options.changes_per_minute,
            around.require_voice,
        ),
        HostingApi(tables, router, around.new_nonce),
        CheckInApi(store.status),
    )


async def wire(service: Service, settings: TableSettings) -> None:
    options = ReplicaOptions(
        settings.instance,
        settings.replica_address,
        load_keyring(settings.keys_dir, "dealer"),
        load_keyring(settings.keys_dir, "receipt"),
        settings.snapshot_every,
        settings.cut,
        settings.changes_per_minute,
    )
    database = await open_service_database(settings, "table", MIGRATIONS)
    check_keys = partial(require_dealer_keys, database, options.dealer_keys)
    await retry_while_unavailable("check the keys", check_keys)
    archive = Archive(settings.archive_url)
    if not settings.archive_url:
        await retry_while_unavailable("read the catalogue", partial(warn_if_archived, database))
    around = _real_surroundings(service, settings, database, archive, options.receipt_keys)
    replica = await start_replica(options, around)
    service.follow_ended_sessions()
    service.on_stop(replica.leases.hand_over)
    service.on_stop(replica.activity.end_waits)
    # Two writers would be safe, but one would work in vain.
    is_writer = partial(replica.leases.holds, 0)
    keeper = keep_tree(
        service, settings, database, archive, replica.epoch, options.receipt_keys, is_writer
    )
    _measure(service, database, replica)
    if settings.chore_periods:
        await _measure_chores(service, database, settings.chore_periods)
    _serve(service, settings, database, options, replica, keeper)


def _real_surroundings(
    service: Service,
    settings: TableSettings,
    database: Database,
    archive: Archive,
    receipt_keys: Keyring,
) -> Surroundings:
    broker, peers = broker_of(settings), service.peers
    traces = CommitTraces(service.tracer, relayed=bool(broker)) if service.tracer else None
    settlement = SettlementInternalServiceStub(peers.settlement)

    async def services_behind() -> list[str]:
        return await log_readers.services_behind(database, READERS, await ask_readers(peers))

    signer = RecordSigner(receipt_keys)
    store, keys, tail = gathering_store(database, archive), service.guard.service_keys, None
    if broker:
        tail = KafkaTail(broker, keys, store.log, partial(last_change_ms, database))
        service.background("kafka tail", tail.run())
    return Surroundings(
        store=store,
        clock=Clock(),
        new_nonce=random_nonce,
        buy_in=lambda request: peers.call(settlement.BuyIn, request),
        forwarder=GrpcForwarder(peers),
        open_link=partial(GrpcLink, peers),
        end_lease=PostgresLeases(database).end_early,
        publisher=KafkaPublisher(broker, keys, signer, traces) if broker else None,
        background=service.background,
        calls_at_once=service.guard.calls_at_once,
        services_behind=services_behind,
        traces=traces,
        check_kafka=tail.check if tail else None,
        require_voice=service.guard.require_voice,
    )


def _measure(service: Service, database: Database, replica: Replica) -> None:
    async def count_stopped() -> None:
        QUARANTINED.labels("table").set(await count_stopped_tables(database))

    service.on_scrape(count_stopped)
    metrics.SHARDS.set_function(lambda: replica.tables.describe().shards)
    metrics.TABLES.set_function(lambda: replica.tables.describe().tables)
    metrics.WATCHERS.set_function(replica.tables.count_watchers)
    metrics.CUT_ON.set_function(replica.cut_switch.is_on)
    if replica.relay:
        metrics.RELAY_LAG.set_function(replica.relay.lag_seconds)


async def _measure_chores(service: Service, database: Database, periods: dict[Chore, int]) -> None:
    async def measure() -> None:
        for chore in await describe_chores(database, periods):
            metrics.CHORE_AGES[chore.name].set(chore.age_seconds)
            metrics.CHORE_MAX_AGES[chore.name].set(chore.max_age_seconds)

    await retry_while_unavailable("note the schedules", partial(expect_chores, database, periods))
    service.on_scrape(measure)


def _serve(
    service: Service,
    settings: TableSettings,
    database: Database,
    options: ReplicaOptions,
    replica: Replica,
    keeper: TreeKeeper,
) -> None:
    me = roll_call.this_replica("table", settings, "dealer", "receipt")
    me.relays, me.keeps_old_readers = replica.relay is not None, not options.cut
    admin = AdminApi(
        database,
        replica.tables,
        replica.router,
        replica.maintenance,
        replica.cut_switch,
        me,
        service.peers,
        kafka=bool(replica.relay),
        witnesses=keeper.witness_keys,
        chore_periods=settings.chore_periods,
    )
    roll_call.keep_answering(service, database, admin.this_replica, POLL_SECONDS)
    roll_call.serve(service, database)
    archive = keeper.store.archive
    log = PostgresLog(database, archive)
    rounds = InspectRoundApi(log, ReceiptSigner(options.receipt_keys, replica.epoch))
    service.serve(admin_pb2.DESCRIPTOR.services_by_name["TableAdminService"], admin, rounds)
    service.serve(tree_pb2.DESCRIPTOR.services_by_name["TreeService"], TreeApi(keeper))
    follow = FollowApi(database, keeper.list_minted, archive)
    service.serve(follow_pb2.DESCRIPTOR.services_by_name["FollowService"], follow)
    service.serve(table_pb2.DESCRIPTOR.services_by_name["TableService"], replica.public)
    service.serve(
        play_pb2.DESCRIPTOR.services_by_name["PlayService"],
        PlayApi(replica.public, service.guard, service.tracer),
    )
    log_api = LogApi(log, replica.epoch, replica.activity)
    service.serve(
        internal_pb2.DESCRIPTOR.services_by_name["TableInternalService"],
        replica.hosting,
        replica.check_in,
        log_api,
        admin,
    )
    service.serve(
        audit_pb2.DESCRIPTOR.services_by_name["TableAuditService"],
        ExportApi(
            database, keeper, options.receipt_keys, service.peers, cut=options.cut, archive=archive
        ),
        ConsumerApi(log_api, log),
        RebuildApi(database, options.snapshot_every, archive),
    )


def main() -> NoReturn:
    run_service("table", TableSettings, wire)
