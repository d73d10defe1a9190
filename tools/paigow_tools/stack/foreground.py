"""Runs a stack in the foreground, and stops it in order at a signal."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress

from paigow_tools.stack import disk
from paigow_tools.stack.messages import say
from paigow_tools.stack.stack import Stack, together


async def run_until_signalled(
    stack: Stack,
    on_ready: Callable[[Stack], None],
    beside: Iterable[Callable[[], Coroutine[None, None, None]]] = (),
) -> None:
    """`beside` is work that runs for as long as the stack does."""

    async def run() -> None:
        if sys.stderr.isatty():
            say("Starting")
        async with stack:
            on_ready(stack)
            await together(
                stack.supervise(), disk.keep_watch(stack.data), *(work() for work in beside)
            )

    def stop() -> None:
        # A second signal must not cut short the shutdown, which has its own time limit.
        if not running.cancelling():
            say("Stopping")
            running.cancel()

    running = asyncio.create_task(run())
    signals = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # It is ignored under nohup.
        signals.append(signal.SIGHUP)
    for number in signals:
        asyncio.get_running_loop().add_signal_handler(number, stop)
    with suppress(asyncio.CancelledError):
        await running
