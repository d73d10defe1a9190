"""The table service's real engine on virtual time, where a seed decides everything."""

import itertools
import os
import subprocess
import sys

import pytest

from paigow_api.v1.events_pb2 import Event
from tests.simulation.runs import Totals, run_seed
from tests.support.checkout import ROOT
from tests.tools.audit.made_tournaments import TOURNAMENT_KINDS

# Any seeds would do. The first three of these are short, and between them log every kind of event.
FIXED_SEEDS = range(82, 182)
FEWEST_SEEDS = 3
SHORT_SEED = 27


@pytest.mark.simulation
@pytest.mark.timeout(0)
def test_the_service_survives_the_seeds_asked_for(request, tmp_path, capsys):
    """Runs `--seed`, and the seeds after it until `--minutes` have passed."""
    option, totals = request.config.option, Totals()
    with capsys.disabled():
        print()
        for seed in itertools.count(option.seed):
            totals.add(world := run_seed(seed, tmp_path))
            print(f"Seed {seed}: {world.dice.faults.total():,} faults, log {world.digest()}")
            if totals.minutes >= option.minutes:
                break
        print(totals.report())


def test_the_service_survives_fixed_seeds_that_log_every_kind_of_event(tmp_path):
    kinds = {field.name for field in Event.DESCRIPTOR.oneofs_by_name["kind"].fields}
    # The lobby runs tournaments, and is not simulated. The fault suite plays them.
    kinds -= TOURNAMENT_KINDS
    totals = Totals()
    for count, seed in enumerate(FIXED_SEEDS, 1):
        totals.add(run_seed(seed, tmp_path))
        if count >= FEWEST_SEEDS and totals.events.keys() == kinds:
            break
    assert totals.events.keys() == kinds


def test_a_seed_gives_the_same_log_in_another_process(tmp_path):
    command = [sys.executable, "-m", "pytest", __file__, "--simulate", f"--seed={SHORT_SEED}"]
    env = os.environ | {"PYTHONHASHSEED": "1"}
    output = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True).stdout
    assert f"log {run_seed(SHORT_SEED, tmp_path).digest()}" in output
