"""Bots play while faults strike. Afterwards nothing that they were told may be untrue."""

import asyncio
import os
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.support.gullible_witness import GullibleWitness
from tests.support.waiting import eventually
from tests.system.faults.archive.history import keep_reading, require_whole_store
from tests.system.faults.archive.mishaps import Mishaps
from tests.system.faults.findings import play_through, service_findings
from tests.system.faults.pace import Pace
from tests.system.faults.schedule import REPLICAS, Schedule, Site, replay_records

TABLES = 12
REST_SECONDS = 4


@pytest.mark.faults
@pytest.mark.timeout(0)
async def test_no_acknowledged_move_and_no_chip_is_lost(kafka_bootstrap, tmp_path, request, capsys):
    seed, minutes = request.config.getoption("seed"), request.config.getoption("minutes")
    dealt = Counter()
    # Among other tests, bots save their strength for the moments when a fault begins or ends.
    pace = Pace(0 if request.config.getoption("faults") else REST_SECONDS)

    def faults_of(schedule):
        end = time.monotonic() + minutes * 60
        yield from schedule.every_fault()
        while time.monotonic() < end:
            yield from schedule.every_fault()

    async def strike(parties):
        schedule = Schedule(site, seed, lambda: sum(party.rounds for party in parties), pace)
        mishaps = Mishaps(site.stack, site.bucket, parties)
        async with asyncio.TaskGroup() as group:
            reading = group.create_task(keep_reading(parties))
            archiving = group.create_task(schedule.deal_to_the_archive(mishaps))
            await schedule.deal(faults_of(schedule))
            reading.cancel()
            archiving.cancel()
        await site.bucket.mend()
        await mishaps.archive()
        dealt.update(schedule.dealt)

    async with asyncio.timeout(minutes * 60 + 900), Site() as site:
        address = f"127.0.0.1:{site.to_gateway.port}"
        findings, played = await play_through(
            strike,
            site.stack,
            site.witness,
            address,
            tmp_path,
            tables=TABLES,
            seed=seed,
            pace=pace,
            league=True,
        )
        stored = await require_whole_store(site.stack, site.bucket)
    with capsys.disabled():
        print(f"\nSeed {seed}: {dealt.total()} faults of {len(dealt)} kinds, {played}.")
        print(f"{stored.rounds:,} rounds were archived, in {stored.segments} segments.")
    assert not findings, "\n".join(findings)


async def test_the_suite_catches_a_consumer_without_its_cursor(
    start_stack, kafka_bootstrap, tmp_path
):
    sabotage = {
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent / "without_cursor"), *sys.path])
    }

    async def harms():
        await replay_records(stack)
        return any(service_findings(stack))

    async def strike(parties):
        # One redelivery may hold only rounds in which no chip moved.
        await eventually(harms, timeout=120, poll_seconds=2)

    async with (
        GullibleWitness() as witness,
        start_stack(bus="kafka", replicas=REPLICAS["table"], env=sabotage | witness.env) as stack,
    ):
        # The ledger refuses a second payment and quarantines the table, which then takes no buy-in.
        options = {"tables": TABLES, "seed": 1, "settling_seconds": 10, "buys_in_again": False}
        options["pace"] = Pace(rest_seconds=1)
        findings, _ = await play_through(strike, stack, witness, stack.address, tmp_path, **options)
    assert any(finding.startswith("audit reconcile failed") for finding in findings)
    assert "a wallet differs from its bot's own tally" in findings
