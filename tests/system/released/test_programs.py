"""Programs that were written against the release still work."""

import re

import pytest

from paigow_api import Client
from tests.support.playing import NO_SIGN_IN_LIMITS, logged_events, play_round, seated
from tests.system.released.release import PROGRAMS, python
from tests.tools.backup.operating import reconciled


@pytest.fixture(scope="module")
async def stack(start_stack):
    async with start_stack(env=NO_SIGN_IN_LIMITS) as stack:
        yield stack


async def test_these_tests_run_the_released_source(release):
    packages = [path.parent.name for path in release.folder.glob("**/paigow_*/py.typed")]
    assert len(packages) == 8
    program = "import sys; [print(__import__(name).__file__) for name in sys.argv[1:]]"
    files = (await release.python("-c", program, *packages)).splitlines()
    assert [file.startswith(str(release.folder)) for file in files] == [True] * 8


async def test_every_public_name_command_and_flag_is_still_there(release):
    promised = set((await release.python(PROGRAMS / "public_names.py")).splitlines())
    assert promised >= {
        "paigow_rules.best_settings",
        "paigow_api.table.Table.submit(with_receipt)",
        "paigow_api.v1.table_pb2.SubmitRequest",
        "paigow audit verify --receipts",
        "paigow up --bus=direct",
    }
    today = set((await python(PROGRAMS / "public_names.py", "--imported")).splitlines())
    assert sorted(promised - today) == []


@pytest.mark.parametrize("module", ["rules_benchmark", "strategy.build_tables", "strategy.study"])
async def test_a_documented_module_still_runs_and_has_its_flags(release, module):
    command = ("-m", f"paigow_tools.{module}", "--help")
    promised = set(re.findall(r"--[\w-]+", await release.python(*command)))
    assert promised <= set(re.findall(r"--[\w-]+", await python(*command)))


async def test_the_released_client_plays_against_todays_services(release, stack):
    game = await release.play(stack.address)
    assert game["rounds"] == [f"{game['table_id']}-2", f"{game['table_id']}-1"]
    assert game["seats"] == [1, 2]
    events = await logged_events(stack, game["table_id"])
    shown = [event.showdown for event in events if event.HasField("showdown")]
    assert [len(showdown.entropy) for showdown in shown] == [0, 2]


async def test_the_released_bots_play_against_todays_services(release, stack):
    async with Client(stack.address) as client:
        table_id = (await (await client.guest("Host")).create_table(no_waits=True)).table_id
    options = ("--count=2", "--rounds=3", "--pause=0", f"--table={table_id}")
    output = await release.paigow("bots", "--address", stack.address, *options)
    assert output.count(f"left table {table_id}; rounds played: 3") == 2


async def test_todays_settlement_posts_the_released_table_services_kafka_records(
    release, start_stack, kafka_bootstrap
):
    # Without the sweep, a round is paid only if Kafka carries it.
    async with start_stack(bus="kafka", env={"PAIGOW_SWEEP": "false"}) as stack:
        await stack.stop("table")
        stack.set_environment("table", 0, release.env)
        await stack.start("table")
        async with Client(stack.address) as client, seated(client) as (_, tables):
            await play_round(tables)
        assert (await reconciled(stack))["rounds_posted"] == 1
