"""Compares the whole stack's moves a second through PgBouncer with a direct connection's.

Run it as `python -m scripts.pooler_cost`. It needs `pgbouncer`.
"""

import asyncio
import json
import statistics
from contextlib import nullcontext

from paigow_tools.bench.target import STACK_SETTINGS
from paigow_tools.stack import Stack
from tests.support.command_line import paigow
from tests.support.servers import SharedServers
from tests.system.pooler.pgbouncer import pooled

RUNS = 3


async def moves_a_second(servers: SharedServers, *, through_pooler: bool) -> float:
    async with (
        servers.fresh_database() as direct,
        pooled(direct, "transaction") if through_pooler else nullcontext(direct) as url,
        servers.kafka() as bootstrap,
        Stack(database_url=url, kafka_bootstrap=bootstrap, env=STACK_SETTINGS) as stack,
    ):
        status, output = await paigow("bench", "--address", stack.address, "--json")
    if status:
        raise SystemExit(output)
    return float(json.loads(output)["moves_per_second"])


async def measure() -> None:
    servers, ratios = SharedServers(), []
    try:
        for _ in range(RUNS):
            direct = await moves_a_second(servers, through_pooler=False)
            through = await moves_a_second(servers, through_pooler=True)
            print(f"direct {direct:,.0f} moves a second, through PgBouncer {through:,.0f}")
            ratios.append(through / direct)
    finally:
        await servers.aclose()
    print(f"median ratio {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    asyncio.run(measure())
