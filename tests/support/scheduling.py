"""How many workers run the tests, and how they share them.

Starting a stack is most of what a test costs, so tests that share one stay on one worker.
"""

import os
from pathlib import Path

import psutil
from xdist.scheduler import LoadScopeScheduling

# The tests in each of these folders share a stack, or what they build.
WHOLE_FOLDERS = ("tests/system/api/", "tests/system/checkpoints/", "tests/services/gateway/")
# On one worker the browser's tests would outlast all the rest, so two take half each.
BROWSER_FOLDER = "tests/system/browser/"
SECOND_BROWSER_HALF = f"{BROWSER_FOLDER}test_l"
# Begun last, any of these would leave the other workers idle.
LONGEST_FIRST = (
    BROWSER_FOLDER,
    "tests/system/api/",
    "tests/system/examples/",
    "tests/system/checkpoints/",
    "tests/system/packaging/",
    "tests/system/released/",
    "tests/deploy/",
    "tests/tools/backup/",
    # These two play flat out, which would starve a browser, so they start late.
    "tests/system/faults/",
    "tests/system/upgrade/",
    "tests/tools/stack/",
    "tests/simulation/",
    "tests/tools/strategy/",
    "tests/system/",
    "tests/services/gateway/",
    "tests/tools/demo/",
    "tests/tools/doctor/",
    "tests/tools/bench/",
    "tests/tools/admin/",
)

MAX_WORKERS = 8
# A worker may have its own Postgres, Kafka, services and browser.
BYTES_PER_WORKER = 1 << 30
# Up to this many named files or tests, starting workers takes longer than it saves.
FEW_NAMED = 3


def worker_count(config):
    """Returns the number of workers that `-n auto` stands for. With 0, pytest runs the tests."""
    option = config.option
    wants_terminal = option.capture == "no" or option.trace or option.stepwise
    if (
        option.faults
        or option.failovers
        or option.simulate
        or wants_terminal
        or _names_few_tests(config)
    ):
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Tests wait on their servers, so a few more workers than cores pays. Many more do not,
    # since each keeps a stack that polls even while idle.
    wanted = cores if option.fast else 3 * cores // 2
    count = min(wanted, MAX_WORKERS, psutil.virtual_memory().available // BYTES_PER_WORKER)
    return count if count > 1 else 0


def _names_few_tests(config):
    paths = [Path(argument.partition("::")[0]) for argument in config.args]
    return len(set(paths)) <= FEW_NAMED and all(path.is_file() for path in paths)


def start_order(item):
    turns = (turn for turn, folder in enumerate(LONGEST_FIRST) if item.nodeid.startswith(folder))
    return next(turns, len(LONGEST_FIRST))


class BySharedStack(LoadScopeScheduling):
    def __init__(self, config, log):
        config.option.loadscopereorder = False
        super().__init__(config, log)

    def _split_scope(self, nodeid):
        file = nodeid.partition("::")[0]
        if file.startswith(BROWSER_FOLDER):
            return BROWSER_FOLDER if file < SECOND_BROWSER_HALF else SECOND_BROWSER_HALF
        return next((folder for folder in WHOLE_FOLDERS if file.startswith(folder)), file)
