"""Makes calls to the other services."""

from typing import TypeVar

import grpc

from paigow_api.channels import bearer, open_channel
from paigow_api.connection import Rpc
from paigow_runtime.guard import CREDENTIAL
from paigow_runtime.keys import Keyring
from paigow_runtime.settings import Settings
from paigow_runtime.tls import peer_credentials

CALL_SECONDS = 5.0

Request = TypeVar("Request")
Response = TypeVar("Response")


class Peers:
    def __init__(self, settings: Settings, service_keys: Keyring) -> None:
        self._credential = ((CREDENTIAL, service_keys.current.hex()),)
        self._tls, self._tls_name = peer_credentials(settings), settings.tls_name
        self.lobby = self.open(settings.lobby_address)
        self.table = self.open(settings.table_address)
        self.settlement = self.open(settings.settlement_address)

    def open(self, address: str) -> grpc.aio.Channel:
        return open_channel(address, self._tls, use_proxy=False, certified_name=self._tls_name)

    def headers(self, token: str = "") -> tuple[tuple[str, str], ...]:
        """Returns a call's headers. With a token, the call is made for that caller."""
        return (*self._credential, *bearer(token)) if token else self._credential

    async def call(
        self, rpc: Rpc[Request, Response], request: Request, *, token: str = ""
    ) -> Response:
        return await rpc(request, timeout=CALL_SECONDS, metadata=self.headers(token))
