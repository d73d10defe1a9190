"""How fast bots play. A fault must meet commands under way, and the time between need not."""

import asyncio
import time

HURRY_SECONDS = 0.7


class Pace:
    """Bots rest between rounds, except for a moment after each `hurry`."""

    def __init__(self, rest_seconds=0):
        self._rest_seconds = rest_seconds
        self._hurried_until = 0
        self._resting = set()

    @property
    def is_flat_out(self):
        return not self._rest_seconds or time.monotonic() < self._hurried_until

    def hurry(self):
        self._hurried_until = time.monotonic() + HURRY_SECONDS
        for woken in self._resting:
            woken.set()

    async def rest(self):
        if self.is_flat_out:
            return
        self._resting.add(woken := asyncio.Event())
        alarm = asyncio.get_running_loop().call_later(self._rest_seconds, woken.set)
        try:
            await woken.wait()
        finally:
            alarm.cancel()
            self._resting.remove(woken)
