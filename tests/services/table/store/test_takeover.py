"""Reads that come together share queries, and each still gets its own answer."""

import asyncio

import pytest

from paigow_runtime.outages import Outage
from paigow_table.engine.chain import Head
from paigow_table.engine.storage import Append, SeenEvent
from paigow_table.store.gathering import Gathering
from tests.support.bare_events import bet


async def test_many_tables_are_read_in_a_few_queries(postgres, database, monkeypatch):
    firsts = {f"T{number}": bet(f"T{number}", Head(), number) for number in range(100)}
    await postgres.log.commit([Append(table, Head(), [first]) for table, first in firsts.items()])
    await postgres.snapshots.save("T7", 1, "format", b"seven")
    epoch, queries, fetch = await postgres.log.epoch(), [], database.fetch
    monkeypatch.setattr(database, "fetch", lambda *query: queries.append(query) or fetch(*query))

    async def load(table):
        seen = SeenEvent(table, 1, b"lost" if table == "T9" else firsts[table].head.hash)
        return (
            await postgres.snapshots.read(table, "format"),
            await postgres.log.read(table, 0),
            await postgres.log.stop_if_lost(epoch, [seen]),
        )

    snapshots, events, stopped = zip(*await asyncio.gather(*map(load, firsts)), strict=True)
    assert list(events) == [[first.encoded] for first in firsts.values()]
    assert {n: each.data for n, each in enumerate(snapshots) if each} == {7: b"seven"}
    assert {n: each for n, each in enumerate(stopped) if each} == {9: {"T9"}}
    assert len(queries) < 30


class SlowQuery:
    def __init__(self):
        self.began, self.outcomes = asyncio.Event(), asyncio.Queue()
        self.gathering = Gathering(self._answer_all, most=10)

    async def _answer_all(self, questions):
        self.began.set()
        if isinstance(outcome := await self.outcomes.get(), Exception):
            raise outcome
        return [outcome] * len(questions)

    async def ask_before_and_after_it_began(self):
        early = asyncio.create_task(self.gathering.ask("same"))
        await self.began.wait()
        late = asyncio.create_task(self.gathering.ask("same"))
        await asyncio.sleep(0)
        return early, late


async def test_a_question_never_gets_the_answer_of_a_query_that_began_before_it():
    query = SlowQuery()
    early, late = await query.ask_before_and_after_it_began()
    early.cancel()
    for outcome in ("stale", "fresh"):
        query.outcomes.put_nowait(outcome)
    assert await late == "fresh"


async def test_an_outage_fails_all_who_wait_and_nobody_later():
    query = SlowQuery()
    asking = await query.ask_before_and_after_it_began()
    for outcome in (Outage(), "back"):
        query.outcomes.put_nowait(outcome)
    for each in asking:
        with pytest.raises(Outage):
            await each
    assert await query.gathering.ask("same") == "back"
