"""Which services are public, where each lives, and what it is told of a client."""

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from paigow_api.channels import bearer
from paigow_api.v1 import (
    account_pb2,
    admin_pb2,
    audit_pb2,
    club_pb2,
    conduct_pb2,
    follow_pb2,
    lobby_pb2,
    members_pb2,
    play_pb2,
    practice_pb2,
    seasons_pb2,
    settlement_pb2,
    table_pb2,
    tournament_pb2,
    tree_pb2,
)
from paigow_api.v1.access_pb2 import ROLE_SERVICE
from paigow_runtime.guard import CLIENT_ADDRESS, allowed_roles
from paigow_runtime.peers import Peers

MAX_ADDRESS_LENGTH = 64


def public_services(peers: Peers) -> dict[ServiceDescriptor, grpc.aio.Channel]:
    return {
        lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"]: peers.lobby,
        practice_pb2.DESCRIPTOR.services_by_name["PracticeService"]: peers.lobby,
        table_pb2.DESCRIPTOR.services_by_name["TableService"]: peers.table,
        play_pb2.DESCRIPTOR.services_by_name["PlayService"]: peers.table,
        tree_pb2.DESCRIPTOR.services_by_name["TreeService"]: peers.table,
        follow_pb2.DESCRIPTOR.services_by_name["FollowService"]: peers.table,
        follow_pb2.DESCRIPTOR.services_by_name["FollowLedgerService"]: peers.settlement,
        settlement_pb2.DESCRIPTOR.services_by_name["SettlementService"]: peers.settlement,
        seasons_pb2.DESCRIPTOR.services_by_name["SeasonService"]: peers.settlement,
        audit_pb2.DESCRIPTOR.services_by_name["LobbyAuditService"]: peers.lobby,
        audit_pb2.DESCRIPTOR.services_by_name["TableAuditService"]: peers.table,
        audit_pb2.DESCRIPTOR.services_by_name["SettlementAuditService"]: peers.settlement,
        admin_pb2.DESCRIPTOR.services_by_name["LobbyAdminService"]: peers.lobby,
        admin_pb2.DESCRIPTOR.services_by_name["TableAdminService"]: peers.table,
        admin_pb2.DESCRIPTOR.services_by_name["SettlementAdminService"]: peers.settlement,
        **{
            service: peers.lobby
            for module in (club_pb2, account_pb2, members_pb2, conduct_pb2, tournament_pb2)
            for service in module.DESCRIPTOR.services_by_name.values()
        },
    }


def public_methods(service: ServiceDescriptor) -> list[MethodDescriptor]:
    # Our credential goes with every call, so it must never open one.
    return [method for method in service.methods if ROLE_SERVICE not in allowed_roles(method)]


def upstream_headers(peers: Peers, token: str, address: str) -> tuple[tuple[str, str], ...]:
    """Returns the headers for a client's call. Of its own, only the token is passed on."""
    vouched = (*peers.headers(), (CLIENT_ADDRESS, _header_safe(address[:MAX_ADDRESS_LENGTH])))
    return (*vouched, *bearer(_header_safe(token))) if token else vouched


def _header_safe(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return "".join(c if c.isascii() and c.isprintable() else "?" for c in text)
