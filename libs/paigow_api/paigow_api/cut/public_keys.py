"""The operator's receipt keys, as one connection has been told them."""

import asyncio
from collections.abc import Awaitable, Callable

from paigow_api.v1.table_pb2 import ListReceiptKeysResponse


class PublicKeys:
    def __init__(self, ask: Callable[[], Awaitable[ListReceiptKeysResponse]]) -> None:
        self.known: dict[str, bytes] = {}
        self._ask = ask
        self._asking = asyncio.Lock()

    async def fetch(self, wanted: str = "") -> None:
        """Asks for the keys, unless it has the wanted one, or with none wanted has any."""
        async with self._asking:
            if wanted in self.known or (self.known and not wanted):
                return
            for key in (await self._ask()).keys:
                # An id that came to mean another key would let the server disown its receipts.
                self.known.setdefault(key.key_id, key.public_key)
