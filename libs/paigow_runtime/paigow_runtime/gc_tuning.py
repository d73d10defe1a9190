"""Collects cyclic garbage in short steps.

Each open stream replaces its futures at every message. Python takes those that wait a few seconds
for growth, and walks the whole heap again and again: with 10,000 streams, for 0.7 s each time.
"""

import asyncio
import gc
import sys

STEP_SECONDS = 0.2
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
GROWTH_BEFORE_FULL_COLLECTION = 0.25
LEAST_GROWTH_BLOCKS = 50_000
STEPS_BETWEEN_WEIGHINGS = 5
_NEVER = 1 << 30


async def collect_in_steps() -> None:
    """Looks at young objects often, and at all of them only once the heap has really grown."""
    thresholds = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS, thresholds[1], _NEVER)
    start = kept = sys.getallocatedblocks()
    try:
        while True:
            for _ in range(STEPS_BETWEEN_WEIGHINGS):
                await asyncio.sleep(STEP_SECONDS)
                gc.collect(1)
            blocks = sys.getallocatedblocks()
            allowed = max(LEAST_GROWTH_BLOCKS, (kept - start) * GROWTH_BEFORE_FULL_COLLECTION)
            if blocks - kept > allowed:
                gc.collect()
                kept = sys.getallocatedblocks()
            else:
                kept = min(kept, blocks)
    finally:
        gc.set_threshold(*thresholds)
