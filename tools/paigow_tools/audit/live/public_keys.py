"""Fetches the public keys with which the operator signs receipts and exports."""

from paigow_api.v1.table_pb2 import ListReceiptKeysRequest, ListReceiptKeysResponse
from paigow_api.v1.table_pb2_grpc import TableServiceStub
from paigow_tools.staff.calls import Staff


async def list_public_keys(anyone: Staff) -> ListReceiptKeysResponse:
    rpc = TableServiceStub(anyone.channel).ListReceiptKeys
    return await anyone.call(rpc, ListReceiptKeysRequest())
