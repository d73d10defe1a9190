"""The time, in the unit that events and the API use."""

import time
from collections.abc import Callable
from dataclasses import dataclass


def now_ms() -> int:
    return time.time_ns() // 1_000_000


@dataclass(frozen=True, slots=True)
class Clock:
    """The system's clocks, unless a simulation gives its own. Timers follow the event loop's."""

    now_ms: Callable[[], int] = now_ms
    monotonic: Callable[[], float] = time.monotonic
    cpu_seconds: Callable[[], float] = time.process_time
