"""The simulation can fail: it finds each of these bugs, planted in the real code."""

import inspect
import re
import sys
import textwrap

import pytest

from paigow_table.domain import cut
from paigow_table.domain.dealer import Dealer
from paigow_table.engine.alarm import Alarm
from paigow_table.engine.appender import Appender
from paigow_table.engine.live_table import LiveTable
from paigow_table.engine.request_memory import RequestMemory
from paigow_table.feed.relay import Relay
from paigow_table.rpc.public import TableApi
from tests.simulation.memory_store import MemoryLog
from tests.simulation.runs import run_seed
from tests.simulation.world import Finding

BEFORE_THE_COMMIT = "began_ns = time.time_ns()"
PUBLISH = "await self._publisher.publish(runs)"
# Any seeds would do. These find each bug early.
SEEDS = (34, 8, 31, 21, *range(35, 135))

# Each bug is a function, a piece of its source, what replaces that, and what must then be found.
BUGS = {
    "an answer before the commit": (
        LiveTable._commit,
        BEFORE_THE_COMMIT,
        f"{BEFORE_THE_COMMIT}; table.round and _answer(batch, answers)",
        "was acknowledged, and is not in the log",
    ),
    "an update before the commit": (
        LiveTable._commit,
        BEFORE_THE_COMMIT,
        f"{BEFORE_THE_COMMIT}; self.watchers.publish(table, entries)",
        "the watch of",
    ),
    "no compare-and-swap": (
        MemoryLog.commit,
        "self._heads.get(each.table_id, Head()) == each.after",
        "True",
        "forks",
    ),
    "a lost race taken for a commit": (
        Appender.run,
        "None if table in winners else LostRace(table)",
        "None",
        "not in the log|saw something other",
    ),
    "request ids forgotten in a crash": (
        RequestMemory.note_recent,
        "self.note(event)",
        "pass",
        "logged twice|already logged",
    ),
    "a relay cursor that moves before Kafka answers": (
        Relay._send,
        PUBLISH,
        f"await self._store.mark_sent({{r.table_id: r.first_seq for r in runs}}); {PUBLISH}",
        "the relay",
    ),
    "clocks that run on through downtime": (
        Alarm.restart_clocks,
        "commands.RestartClocks()",
        "commands.CheckHead()",
        "ran out a clock",
    ),
    "a shuffle that leaves out the players' entropy": (
        Dealer.hands,
        "round.entropy",
        "()",
        "the audit found|accused an honest server",
    ),
    "a share that is acknowledged before its deal": (
        TableApi.cut,
        "await table.cut.wait_for_deal(lock.number, caller.id)",
        "return pb.CutResponse()",
        "was acknowledged, and is not in the log",
    ),
    "a Deal that is answered at its lock": (
        TableApi.deal,
        "await table.cut.wait_for_deal(number, caller.id)",
        "pass",
        "acknowledged before its cards were dealt",
    ),
    "shares that are shuffled in as they came": (
        cut.outcome,
        "for player in lock.cutters:",
        "for player in {**command.shares, **lock.cutters}:",
        "accused an honest server",
    ),
}


def plant(monkeypatch, method, old, new):
    source = textwrap.dedent(inspect.getsource(method))
    assert source.count(old) == 1, f"{method.__qualname__} has changed: plant the bug anew"
    module, defined = sys.modules[method.__module__], {}
    exec(source.replace(old, new), vars(module), defined)
    class_name, dot, _ = method.__qualname__.partition(".")
    owner = getattr(module, class_name) if dot else module
    monkeypatch.setattr(owner, method.__name__, defined[method.__name__])


def findings(folder):
    for seed in SEEDS:
        try:
            run_seed(seed, folder)
        except Finding as finding:
            assert finding.__notes__ == [f"To repeat this: ./run test --simulate --seed {seed}"]
            yield str(finding)


@pytest.mark.parametrize("bug", BUGS)
def test_the_simulation_finds(bug, monkeypatch, tmp_path):
    method, old, new, expected = BUGS[bug]
    plant(monkeypatch, method, old, new)
    assert any(re.search(expected, finding) for finding in findings(tmp_path))
