"""The RPC from which the table service puts the mint's entries in the tree."""

from paigow_api.v1.internal_pb2 import ListMintedRequest, ListMintedResponse
from paigow_runtime.database import Database
from paigow_runtime.paging import MAX_BIGINT
from paigow_runtime.tokens import Caller
from paigow_settlement.store.minted import PAGE, minted_after


class MintedApi:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def list_minted(self, request: ListMintedRequest, caller: Caller) -> ListMintedResponse:
        entries = await minted_after(self._database, min(request.after, MAX_BIGINT))
        return ListMintedResponse(entries=entries, more=len(entries) == PAGE)
