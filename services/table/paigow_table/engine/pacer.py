"""Gathers commands for a moment while they come fast or the CPU is short, and at no other time.

Most of a lone move's cost is its commit and its messages, which gathered moves share. Those costs
fall on Postgres and the gateway too, so this process's CPU is not the only signal. Nor is the rate:
a slow core fills up before it reaches that.
"""

import asyncio

from paigow_runtime.clock import Clock

GATHER_SECONDS = 0.01
SAMPLE_SECONDS = 1.0
BUSY_COMMANDS_PER_SECOND = 500
BUSY_SHARE_OF_A_CORE = 0.65


class Pacer:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._sampled_at, self._cpu_seconds = clock.monotonic(), clock.cpu_seconds()
        self._commands = 0
        self._busy = False
        self._gate: asyncio.Event | None = None
        self._opened_at = -GATHER_SECONDS

    def count_command(self) -> None:
        self._commands += 1
        if (elapsed := self._clock.monotonic() - self._sampled_at) >= SAMPLE_SECONDS:
            used = self._clock.cpu_seconds() - self._cpu_seconds
            self._busy = (
                self._commands > BUSY_COMMANDS_PER_SECOND * elapsed
                or used > BUSY_SHARE_OF_A_CORE * elapsed
            )
            self._sampled_at += elapsed
            self._cpu_seconds += used
            self._commands = 0

    async def wait_for_turn(self) -> None:
        """Waits only while the replica is busy. Tables that wait together share a commit."""
        if self._gate is None and self._busy:
            self._gate = asyncio.Event()
            # Commands that a gateway has gathered come after a gap, and need not wait again.
            wait = max(0, self._opened_at + GATHER_SECONDS - self._clock.monotonic())
            asyncio.get_running_loop().call_later(wait, self._open, self._gate)
        if self._gate is not None:
            await self._gate.wait()

    def _open(self, gate: asyncio.Event) -> None:
        self._gate, self._opened_at = None, self._clock.monotonic()
        gate.set()
