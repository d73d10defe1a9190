"""`paigow tournament`, and bots that enter one."""

import asyncio
import json

from click.testing import CliRunner

from paigow_tools.cli import main
from tests.support.club import PASSWORD, unique
from tests.support.command_line import paigow


async def test_a_tournament_from_its_opening_to_its_standings(stack, client):
    async def run(*words, status=0):
        words = ["tournament", *words, "--data", str(stack.data)]
        ended = await asyncio.to_thread(CliRunner().invoke, main, words, f"{PASSWORD}\r\n")
        assert ended.exit_code == status, ended.output
        return ended.output

    player = await client.sign_up(unique("Host"), PASSWORD)
    me = "--account", player.name
    terms = "--entrants", "2", "--rounds", "2", "--fee", "50", "--prizes", "70% / 30%", "--no-waits"
    opened = json.loads(await run("open", "Cúp đêm", "--private", *terms, *me, "--json"))
    its_id, invitation = opened["tournament_id"], opened["invitation"]
    assert (opened["host_id"], opened["prize_percents"]) == (player.id, [70, 30])
    assert "1 of 2 entrants" in await run("enter", its_id.lower(), *me)
    assert "Cúp đêm (private)" in await run("list", "--mine", *me)
    await run("leave", its_id, *me)
    assert "--account" in await run("enter", its_id, status=2)
    assert "must sum to 100" in await run("open", "--prizes", "60,30", status=2)
    assert "needs --starts" in await run("open", "--min-entrants", "3", status=2)

    bots = "--count", 2, "--pause", 0, "--data", stack.data
    status, said = await paigow("bots", *bots, f"--tournament=https://club.test/#/{invitation}")
    assert (status, said.count("took place")) == (0, 2), said
    standings = json.loads(await run("show", its_id, "--json"))["standings"]
    assert sum(each["prize"] for each in standings) == 100
    assert standings[0]["name"] in await run("show", its_id)
    assert "has ended" in await run("cancel", its_id, status=2)
    assert "Cúp" not in await run("retitle", its_id, "--reason", "rude")

    first = json.loads(await run("open", "--every", "Fridays at 20:00, Asia/Ho_Chi_Minh", "--json"))
    assert "Fri at 20:00, Asia/Ho_Chi_Minh" in await run("series")
    assert first["tournament_id"] in await run("stop", first["series_id"])
    await run("cancel", first["tournament_id"], "--reason", "a holiday")
    assert "cancelled by the staff" in await run("show", first["tournament_id"])
