"""Pauses and resumes dealing at every table."""

import asyncio
import time

from paigow_api.retries import new_request_id
from paigow_api.v1.admin_pb2 import (
    DescribeTablesRequest,
    DescribeTablesResponse,
    SetMaintenanceRequest,
)
from paigow_api.v1.admin_pb2_grpc import TableAdminServiceStub
from paigow_tools.output.text import counted
from paigow_tools.staff.calls import Staff

POLL_SECONDS = 0.5


async def switch_maintenance(
    operator: Staff, on: bool | None, wait: int, reason: str
) -> DescribeTablesResponse:
    """Switches it unless `on` is None, and waits up to `wait` seconds for rounds to end."""
    stub, deadline = TableAdminServiceStub(operator.channel), time.monotonic() + wait
    if on is not None:
        request = SetMaintenanceRequest(on=on, reason=reason, request_id=new_request_id())
        await operator.call(stub.SetMaintenance, request)
    while True:
        tables = await operator.call(stub.DescribeTables, DescribeTablesRequest())
        if tables.drained or not tables.maintenance or time.monotonic() >= deadline:
            return tables
        await asyncio.sleep(POLL_SECONDS)


def rounds_running(tables: DescribeTablesResponse) -> int:
    return sum(replica.rounds_running for replica in tables.replicas)


def maintenance_sentence(tables: DescribeTablesResponse) -> str:
    if not tables.maintenance:
        return "Maintenance is off."
    if tables.drained:
        return "Maintenance is on, and no round is running."
    if rounds := rounds_running(tables):
        return f"Maintenance is on, with {counted(rounds, 'round')} still to finish."
    return "Maintenance is on, but not every shard has been heard from."
