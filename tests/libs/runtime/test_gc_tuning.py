import asyncio
import gc
import multiprocessing
import weakref
from concurrent.futures import ProcessPoolExecutor

from paigow_runtime import gc_tuning
from tests.support.waiting import eventually


class Knot:
    def __init__(self):
        self.itself = self


def generations_collected(scenario):
    """Runs a scenario in its own interpreter, where no other test's objects or tasks count."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(run_beside_the_collector, scenario).result()


def run_beside_the_collector(scenario):
    gc_tuning.STEP_SECONDS = 0.001
    generations, thresholds = [], gc.get_threshold()

    def note(phase, info):
        if phase == "stop":
            generations.append(info["generation"])

    async def a_step():
        before = len(generations)
        await eventually(lambda: len(generations) > before + 1)

    async def main():
        gc.collect()
        task = asyncio.create_task(gc_tuning.collect_in_steps())
        await asyncio.sleep(0)
        gc.callbacks.append(note)
        await scenario(a_step)
        gc.callbacks.remove(note)
        task.cancel()

    asyncio.run(main())
    assert gc.get_threshold() == thresholds
    return set(generations)


async def replace_aged_objects(a_step):
    for _ in range(20):
        waiting = [[] for _ in range(gc_tuning.LEAST_GROWTH_BLOCKS // 4)]
        await a_step()
        del waiting


async def abandon_aged_cycles(a_step):
    first = None
    for _ in range(6):
        knots = [Knot() for _ in range(gc_tuning.LEAST_GROWTH_BLOCKS // 2)]
        first = first or weakref.ref(knots[0])
        await a_step()
    await eventually(lambda: first() is None)


def test_objects_that_age_and_are_replaced_cause_no_full_collection():
    assert generations_collected(replace_aged_objects) <= {0, 1}


def test_garbage_that_grew_old_is_collected_once_there_is_much():
    assert 2 in generations_collected(abandon_aged_cycles)
