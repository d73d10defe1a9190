"""A move's cost at ten times the tables, and after ten times the history.

python -m scripts.speed.scale [--json]
"""

import argparse
import dataclasses
import json
import statistics
import sys

import uvloop

from paigow_runtime.open_files import raise_open_file_limit
from paigow_tools.bench import run as bench
from paigow_tools.bench.meters import LOAD, TABLE_POSTGRES
from paigow_tools.bench.plan import Plan
from paigow_tools.bench.target import Target, local_target

TURNS = 3
USUAL = Plan(tables=50, seconds=5, warm_up=1)
# The young stack has played two runs, on average, when it is measured.
AGEING = Plan(tables=50, seconds=10 * 2 * (USUAL.seconds + USUAL.warm_up))
WIDE = Plan(tables=500, seconds=10)


async def costs(target: Target, plan: Plan) -> dict[str, float]:
    result = await bench.run(target, plan)
    books, cpu = result["reconcile"], result["cpu_us_per_move"]
    if not (books["sound"] and books["caught_up"]):
        sys.exit(f"the ledger does not match the log: {books}")
    return {
        "events": books["events"],
        "table_us": cpu["table"] + cpu[TABLE_POSTGRES],
        # The JVM gets cheaper as it warms up, which would flatter the older stack.
        "all_but_kafka_us": sum(cpu.values()) - cpu[LOAD] - cpu["kafka"],
    }


async def main(as_json: bool) -> None:
    raise_open_file_limit()
    async with (
        local_target("kafka", skip_gateway=True) as young,
        local_target("kafka", skip_gateway=True) as old,
        local_target("kafka", skip_gateway=True) as wide,
    ):
        print(f"Playing for {AGEING.seconds} s, to make a history", file=sys.stderr)
        await bench.run(dataclasses.replace(old, auditor_token=""), AGEING)
        cases = {
            "50 tables": (young, USUAL),
            "ten times the history": (old, USUAL),
            "500 tables": (wide, WIDE),
        }
        runs: dict[str, list[dict[str, float]]] = {name: [] for name in cases}
        for turn in range(1, TURNS + 1):
            for name, case in cases.items():
                print(f"Run {turn} of {TURNS}: {name}", file=sys.stderr)
                runs[name].append(await costs(*case))
    medians = {
        name: {key: round(statistics.median(run[key] for run in each)) for key in each[0]}
        for name, each in runs.items()
    }
    if as_json:
        print(json.dumps({"medians": medians, "runs": runs}))
        return
    for name, row in medians.items():
        print(
            f"{name:24}{row['events']:9,} events logged; µs a move: table {row['table_us']}, "
            f"all but Kafka {row['all_but_kafka_us']}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    uvloop.run(main(parser.parse_args().json))
