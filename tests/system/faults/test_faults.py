"""Bots play while faults strike. Afterwards nothing that they were told may be untrue."""

import asyncio
import os
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from tests.support.waiting import eventually
from tests.system.faults.findings import play_through, service_findings
from tests.system.faults.schedule import Schedule, Site

TABLES = 12


async def survive(seed, faults_of, tmp_path, env=(), **options):
    """Returns what is wrong afterwards, the faults dealt, and what was played."""
    dealt = Counter()
    async with Site(dict(env)) as site:

        async def strike(parties):
            schedule = Schedule(site, seed, lambda: sum(party.rounds for party in parties))
            await schedule.deal(faults_of(schedule))
            dealt.update(schedule.dealt)

        address = f"127.0.0.1:{site.to_gateway.port}"
        findings, played = await play_through(
            strike, site.stack, site.witness, address, tmp_path, tables=TABLES, seed=seed, **options
        )
    return findings, dealt, played


@pytest.mark.faults
@pytest.mark.timeout(0)
async def test_no_acknowledged_move_and_no_chip_is_lost(kafka_bootstrap, tmp_path, request, capsys):
    seed, minutes = request.config.getoption("seed"), request.config.getoption("minutes")

    def faults_of(schedule):
        end = time.monotonic() + minutes * 60
        yield from schedule.every_fault()
        while time.monotonic() < end:
            yield from schedule.every_fault()

    async with asyncio.timeout(minutes * 60 + 900):
        findings, dealt, played = await survive(seed, faults_of, tmp_path)
    with capsys.disabled():
        print(f"\nSeed {seed}: {dealt.total()} faults of {len(dealt)} kinds, {played}.")
    assert not findings, "\n".join(findings)


async def test_the_suite_catches_a_consumer_without_its_cursor(kafka_bootstrap, tmp_path):
    sabotage = os.pathsep.join([str(Path(__file__).parent / "without_cursor"), *sys.path])

    def redeliveries(schedule):
        faults = schedule.every_fault()
        name, target, redeliver = next(f for f in faults if f[0].startswith("redeliver"))

        async def harms():
            await redeliver()
            return any(service_findings(schedule.stack))

        # One redelivery may hold only rounds in which no chip moved.
        return [(name, target, partial(eventually, harms, timeout=120, poll_seconds=2))]

    # The ledger refuses a second payment and quarantines the table, which then takes no buy-in.
    findings, _, _ = await survive(
        1, redeliveries, tmp_path, {"PYTHONPATH": sabotage}, settling_seconds=10, buy_in_again=False
    )
    assert any(finding.startswith("audit reconcile failed") for finding in findings)
    assert "a wallet differs from its bot's own tally" in findings
