"""Shows a parallel run as a line for each finished file, where xdist shows nameless dots."""

import time
from collections import Counter, defaultdict

import pytest


class ProgressByFile:
    def __init__(self, config):
        self._config = config
        self._started = time.monotonic()
        self._total = 0
        self._unfinished = Counter()
        self._outcomes = defaultdict(Counter)

    def pytest_xdist_node_collection_finished(self, ids):
        # Every worker reports the same tests.
        if not self._total:
            self._total = len(ids)
            self._unfinished.update(map(_file_of, ids))

    @pytest.hookimpl(wrapper=True)
    def pytest_report_teststatus(self):
        category, _letter, word = yield
        return category, "", word

    def pytest_runtest_logreport(self, report):
        file = _file_of(report.nodeid)
        if report.when == "call" or not report.passed:
            self._outcomes[file][report.outcome] += 1
        if report.failed:
            self._show(f"FAILED {report.nodeid}", red=True)
        # A test that crashes its worker has one report, which names no phase.
        if report.when not in ("setup", "call"):
            self._unfinished[file] -= 1
            if not self._unfinished[file]:
                counts = self._outcomes[file]
                summary = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
                self._show(f"{file}: {summary}", red="failed" in counts)

    def _show(self, text, *, red):
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        done = self._total - self._unfinished.total()
        terminal = self._config.pluginmanager.get_plugin("terminalreporter")
        terminal.write_line(f"{minutes:2}:{seconds:02} {done:5}/{self._total}  {text}", red=red)
        terminal.flush()


def _file_of(nodeid):
    return nodeid.partition("::")[0]
