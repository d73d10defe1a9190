"""How reads are gathered."""

import asyncio

from paigow_api import Reason
from paigow_gateway.web.reads.batcher import MAX_WAITING_BATCHES, Batcher
from tests.support.playing import refused


class Service:
    """Answers with the keys that it was asked for, once it is let."""

    def __init__(self):
        self.calls = []
        self.is_asked, self.may_answer = asyncio.Event(), asyncio.Event()
        self.failure = None

    async def read(self, keys):
        self.calls.append(sorted(keys))
        self.is_asked.set()
        await self.may_answer.wait()
        if self.failure:
            raise self.failure
        return sorted(keys)


def ask_each(batcher, keys):
    return [asyncio.create_task(batcher.ask([key])) for key in keys]


async def test_callers_share_calls_but_none_that_was_sent_before_they_asked():
    batcher = Batcher((service := Service()).read, 3)
    first = ask_each(batcher, "a")
    await service.is_asked.wait()
    later = ask_each(batcher, "abcd")
    service.may_answer.set()
    answers = await asyncio.gather(*first, *later)
    assert service.calls == [["a"], ["a", "b", "c"], ["d"]]
    assert answers == [["a"], *[["a", "b", "c"]] * 3, ["d"]]


async def test_a_caller_who_leaves_spoils_nobody_elses_answer():
    batcher = Batcher((service := Service()).read, 3)
    leaves, stays = ask_each(batcher, "ab")
    await service.is_asked.wait()
    leaves.cancel()
    service.may_answer.set()
    assert await stays == ["a", "b"]


async def test_a_full_queue_sheds_and_an_outage_fails_all_who_wait_with_one_call():
    batcher = Batcher((service := Service()).read, 1)
    waiting = ask_each(batcher, map(str, range(MAX_WAITING_BATCHES + 1)))
    with refused(Reason.OVERLOADED):
        await waiting.pop()
    service.failure = TimeoutError()
    service.may_answer.set()
    refusals = await asyncio.gather(*waiting, return_exceptions=True)
    assert {refusal.reason for refusal in refusals} == {Reason.UNAVAILABLE}
    assert len(service.calls) == 1
    service.failure = None
    assert await batcher.ask(["back"]) == ["back"]
