import asyncio
import json

import pytest

from paigow_tools.bench.tally import MoveCounter, Score
from tests.support.command_line import paigow
from tests.support.playing import NO_SIGN_IN_LIMITS, query, staff_token
from tests.support.waiting import eventually


def test_a_move_counts_only_once_it_is_acknowledged_and_all_have_seen_it():
    score = Score()
    moves = MoveCounter(6, score)
    for _ in range(5):
        moves.saw(0, 9)
    moves.saw(0, 7)
    moves.acknowledge(8, due=0.0)
    assert score.tally.moves == 0
    moves.saw(7, 9)
    assert score.tally.moves == 1
    moves.acknowledge(9, due=None)
    assert (score.tally.deals, len(score.tally.submit_seconds)) == (1, 1)


async def test_a_throwaway_run_reports_every_process_and_reconciles(shared_servers):
    options = "--tables", 2, "--seconds", 2, "--observers", 2, "--bus", "direct", "--json"
    status, output = await paigow("bench", *options)
    result = json.loads(output)
    assert (status, result["reconcile"]["sound"], result["postgres"]["fsync"]) == (0, True, "on")
    assert 0 < result["moves"] <= 7 * (result["reconcile"]["rounds"] + 2)
    processes = {"table", "gateway", "lobby", "settlement", "postgres (settlement)"}
    assert processes <= result["cpu_us_per_move"].keys()
    assert result["cuts"]["taken"] > result["moves"] / 2
    assert result["bytes_per_round"]["events"] > 0


async def test_pages_play_at_their_pace_and_come_back_to_a_killed_gateway(shared_servers):
    options = "--tables", 2, "--round-seconds", 1, "--bus", "direct", "--restart-gateway", "--json"
    status, output = await paigow("bench", "--clients", "page", *options)
    result = json.loads(output)
    assert (status, result["reconcile"]["sound"], result["players"]) == (0, True, 12)
    assert result["moves"] and result["cuts"]["taken"] and result["submit_ms"]["p99"]
    cores = result["cores"]
    whole, _ = cores.pop("whole stack"), cores.pop("load generator")
    assert whole == pytest.approx(sum(cores.values()), abs=0.01)
    assert result["page_bytes_per_round"]["frames"] > 1000
    assert result["gateway_restart"]["all_back_after_seconds"] > 0
    assert result["gateway_restart"]["hands_timed_out"] == 0


async def test_runs_at_an_address_leave_nobody_seated(start_stack):
    async with start_stack(env=NO_SIGN_IN_LIMITS) as stack:
        common = "bench", "--address", stack.address, "--tables", 1, "--seconds", 3
        token = staff_token(stack, "auditor")
        paced, unchecked, pages = await asyncio.gather(
            paigow(*common, "--streams", "unary", "--rate", 10, "--token", token),
            paigow(*common, "--streams", "player"),
            paigow(*common[:-1], 2, "--clients", "page", "--url", stack.url, "--round-seconds", 1),
        )
        assert pages[0] == 0 and "Bytes to a page a round" in pages[1]
        assert paced[0] == 0 and "The ledger matches the log's" in paced[1]
        assert int(paced[1].split()[0]) < 100
        assert unchecked[0] == 0 and "The ledger was not checked" in unchecked[1]
        stacks = "SELECT 1 FROM paigow_settlement.balances WHERE account = 'stack' AND chips > 0"

        async def all_have_left():
            return not await query(stack.admin_database_url, stacks)

        # Those who stand up from a locked round leave only once its cut's wait is over. A player
        # who never stood up would keep the seat for minutes.
        await eventually(all_have_left, timeout=30)
        status, output = await paigow("audit", "reconcile", "--data", stack.data, "--wait", 60)
        assert status == 0, output
        assert not await query(stack.admin_database_url, stacks)


@pytest.mark.parametrize(
    "options",
    [
        ("--tls",),
        ("--address", "127.0.0.1:1", "--replicas", 2),
        ("--restart-gateway",),
        ("--clients", "page", "--rate", 5),
        ("--clients", "page", "--address", "127.0.0.1:1"),
        (
            "--clients",
            "page",
            "--address",
            "127.0.0.1:1",
            "--url",
            "http://127.0.0.1:1",
            "--restart-gateway",
        ),
    ],
)
async def test_options_that_do_not_go_together_are_refused(options):
    assert (await paigow("bench", *options))[0] == 2
