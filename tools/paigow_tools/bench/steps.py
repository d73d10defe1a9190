"""The steps that every kind of run takes."""

import asyncio
from collections.abc import Awaitable, Callable
from time import perf_counter
from typing import Any

from paigow_tools.audit.live.reconcile import reconcile, wait_for_settlement
from paigow_tools.bench.tally import Score
from paigow_tools.bench.target import Target
from paigow_tools.staff.calls import Staff

CATCH_UP_SECONDS = 300
PROGRESS_SECONDS = 0.5

Progress = Callable[[str, float], None]
"""It is told what is going on, and how much of it is done, from 0 to 1."""
Result = dict[str, Any]


async def play_and_reconcile(
    target: Target,
    play: Callable[[], Awaitable[Result]],
    leave: Callable[[], Awaitable[None]],
    progress: Progress,
) -> Result:
    async with Staff(target.address, target.auditor_token, tls=target.tls) as auditor:
        if target.auditor_token:
            await wait_for_settlement(auditor, 0)  # A bad token is better found now.
        try:
            result = await play()
            if target.auditor_token:
                progress("Waiting for settlement", 1)
                stopped = perf_counter()
                await wait_for_settlement(auditor, CATCH_UP_SECONDS)
                result["settled_after_seconds"] = round(perf_counter() - stopped, 2)
        finally:
            progress("Standing up", 1)
            await leave()
        result["reconcile"] = None
        if target.auditor_token:
            progress("Reconciling", 1)
            result["reconcile"] = (await reconcile(auditor, CATCH_UP_SECONDS)).as_json()
    return result


async def let_play(what: str, seconds: float, score: Score, progress: Progress) -> None:
    began = perf_counter()
    while (spent := perf_counter() - began) < seconds:
        progress(f"{what}: {score.tally.moves:,} moves", spent / seconds)
        await asyncio.sleep(min(PROGRESS_SECONDS, seconds - spent))
