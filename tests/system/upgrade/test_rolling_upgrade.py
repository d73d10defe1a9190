"""Replicas are replaced one at a time while bots play, in the worst order: the table's first."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from paigow_api import Client
from paigow_api.v1.events_pb2 import SET_BY_PLAYER
from paigow_runtime.shards import shard_of
from paigow_table.cluster.shards import share_of
from paigow_tools.stack import StackError
from tests.support.command_line import paigow
from tests.support.playing import NO_SIGN_IN_LIMITS, logged_events, play_round, query, seated
from tests.support.waiting import eventually
from tests.system.upgrade.next_release import add_migration, build_next_release
from tests.tools.backup.operating import exported, reconciled

TABLE_REPLICAS = frozenset({"table-0", "table-1"})
# A pace, so that the bots leave some CPU to the replicas that are starting.
BETWEEN_ROUNDS_SECONDS = 0.1


class Room:
    """Bots at a table in each replica's share. Any refusal that reaches one fails the test."""

    def __init__(self):
        self.rounds = {}
        self._going_on = True
        self._games = []

    async def open(self, client, cleanup):
        unused = set(TABLE_REPLICAS)
        while unused:
            _, tables = await cleanup.enter_async_context(seated(client))
            shard = shard_of(tables[0].id)
            if owner := {name for name in unused if shard in share_of(name, TABLE_REPLICAS)}:
                unused -= owner
                self.rounds[tables[0].id] = 0
                self._games.append(asyncio.create_task(self._play(tables)))
                cleanup.callback(self._games[-1].cancel)

    async def plays_on(self):
        """Returns once every table has played a round that began after this call."""
        goals = {table_id: played + 2 for table_id, played in self.rounds.items()}

        def reached():
            for game in self._games:
                if game.done():
                    game.result()
            return all(self.rounds[table_id] >= goal for table_id, goal in goals.items())

        await eventually(reached, timeout=60)

    async def close(self):
        self._going_on = False
        await asyncio.gather(*self._games)

    async def _play(self, tables):
        while self._going_on:
            await play_round(tables)
            self.rounds[tables[0].id] += 1
            await asyncio.sleep(BETWEEN_ROUNDS_SECONDS)


async def test_a_rolling_upgrade_drops_no_round(start_stack, tmp_path, monkeypatch):
    next_release = build_next_release(tmp_path / "next")
    async with AsyncExitStack() as cleanup:
        stack = await cleanup.enter_async_context(start_stack(replicas=2, env=NO_SIGN_IN_LIMITS))
        client = await cleanup.enter_async_context(Client(stack.address, deadline=90))

        async def upgrade(name, replica):
            await stack.stop(name, replica)
            stack.set_environment(name, replica, next_release)
            await stack.start(name, replica)
            await room.plays_on()

        async def held(service):
            statement = f"SELECT FROM paigow_{service}.cursors WHERE hold LIKE '%upgrade it'"
            return len(await query(stack.admin_database_url, statement))

        async def directory_has_caught_up():
            return not await held("lobby")

        await (room := Room()).open(client, cleanup)
        await room.plays_on()
        await upgrade("table", 0)

        # An old replica restarts, on the new schema. Meanwhile its tables get the new event.
        await stack.stop("table", 1)
        await room.plays_on()
        await stack.start("table", 1)
        await eventually(lambda: "leaving a shard" in stack.log_path("table", 1).read_text())
        await room.plays_on()

        assert await eventually(lambda: held("settlement"))
        for replica in (0, 1):
            await asyncio.gather(upgrade("settlement", replica), upgrade("lobby", replica))
        await upgrade("table", 1)
        await upgrade("gateway", 0)
        await room.close()
        await eventually(directory_has_caught_up, timeout=60)

        played = sum(room.rounds.values())
        monkeypatch.setenv("PYTHONPATH", next_release["PYTHONPATH"])
        assert (await reconciled(stack))["rounds_posted"] == played
        export = await exported(stack, tmp_path / "all.jsonl")
        verdict = json.loads((await paigow("audit", "verify", export, "--json"))[1])
        assert (verdict["sound"], verdict["rounds"]) == (True, played)

        burns = await query(stack.database_url("settlement"), "SELECT FROM paigow_settlement.burns")
        new_events = 0
        for table_id, rounds in room.rounds.items():
            events = await logged_events(stack, table_id)
            new_events += sum(event.WhichOneof("kind") is None for event in events)
            shown = [event.showdown for event in events if event.HasField("showdown")]
            assert [showdown.round for showdown in shown] == list(range(1, rounds + 1))
            assert {hand.set_by for each in shown for hand in each.hands} == {SET_BY_PLAYER}
        assert 0 < len(burns) == new_events < played

        # A later release still takes away what today's needs, so today's can no longer start.
        sql = "ALTER TABLE burns RENAME TO burnt_cards"
        add_migration(tmp_path / "next", "paigow_settlement", sql, usable_by_today=False)
        await asyncio.gather(stack.stop("settlement", 0), stack.stop("settlement", 1))
        await stack.start("settlement", 0)
        stack.set_environment("settlement", 1, {"PYTHONPATH": ""})
        with pytest.raises(StackError, match=r"exit status 2.*needs a release with.*upgrade"):
            await stack.start("settlement", 1)
