"""Checks that the other services answer, and accept our service key."""

import asyncio
from typing import Any

import grpc

from paigow_api import Reason
from paigow_api.status import from_rpc_error
from paigow_api.v1 import internal_pb2 as pb
from paigow_api.v1 import internal_pb2_grpc as stubs
from paigow_runtime.keys import load_keyring
from paigow_runtime.peers import Peers
from paigow_runtime.settings import Settings, SettingsError
from paigow_tools.doctor.findings import Finding, failed, ok

# These calls change nothing. Settlement checks the key, and then finds the request empty.
_PROBES: dict[str, tuple[Any, str, Any]] = {
    "lobby": (stubs.LobbyInternalServiceStub, "ListEndedSessions", pb.ListEndedSessionsRequest()),
    "table": (stubs.TableInternalServiceStub, "ListHeads", pb.ListHeadsRequest(page_size=1)),
    "settlement": (stubs.SettlementInternalServiceStub, "BuyIn", pb.BuyInRequest()),
}


async def check_peers(settings: Settings) -> list[Finding]:
    try:
        peers = Peers(settings, load_keyring(settings.keys_dir, "service"))
    except SettingsError:
        return []  # The checks of the keys and of TLS say why.
    try:
        return await asyncio.gather(*(_check(peers, settings, name) for name in _PROBES))
    finally:
        await asyncio.gather(*(getattr(peers, name).close() for name in _PROBES))


async def _check(peers: Peers, settings: Settings, name: str) -> Finding:
    stub, method, request = _PROBES[name]
    address, variable = getattr(settings, f"{name}_address"), f"PAIGOW_{name.upper()}_ADDRESS"
    try:
        await peers.call(getattr(stub(getattr(peers, name)), method), request)
    except grpc.aio.AioRpcError as error:
        reason = from_rpc_error(error).reason
        if error.code() is grpc.StatusCode.UNIMPLEMENTED:
            return failed("peers", f"{address} is not {name}", f"Correct {variable}.")
        if reason is Reason.TOKEN_MISSING:
            fix = "Give every service the same service.json, and restart them."
            return failed("peers", f"{name} at {address} does not accept our service key", fix)
        if reason is not Reason.INVALID_REQUEST:
            fix = f"Start {name}, or correct {variable}. PAIGOW_TLS_* go on all services or none."
            return failed("peers", f"{name} at {address} does not answer: {error.details()}", fix)
    return ok("peers", f"{name} answers at {address}")
