"""Shares the tables between processes. Each is sent every segment, so the store is read once."""

import multiprocessing
import signal
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager

from paigow_tools.audit.archive.contents import Stored, contents_of
from paigow_tools.audit.archive.logs import Logs, Mark
from paigow_tools.audit.findings import Tally

_logs_of_this_worker: list[Logs] = []


class Workers:
    """With no pools, this process checks all the tables."""

    def __init__(self, pools: list[ProcessPoolExecutor]) -> None:
        self._pools = pools
        self._own = Logs(0, 1)

    def take(
        self, name: str, content: bytes, blocks: list[Stored], losses: int
    ) -> list[Future[list[Mark]]]:
        if self._pools:
            return [pool.submit(_take, name, content, losses) for pool in self._pools]
        done: Future[list[Mark]] = Future()
        done.set_result(self._own.take(blocks, losses))
        return [done]

    def tallies(self) -> list[Tally]:
        return [self._own.tally, *(pool.submit(_tally).result() for pool in self._pools)]


@contextmanager
def started_workers(jobs: int) -> Iterator[Workers]:
    pools = []
    with ExitStack() as stack:
        # A table's checks live in one process, so each has a pool of its own.
        for share in range(jobs if jobs > 1 else 0):
            context = multiprocessing.get_context("forkserver")
            context.set_forkserver_preload([__name__])
            pools.append(pool := ProcessPoolExecutor(1, context, _start, (share, jobs)))
            stack.callback(pool.shutdown, cancel_futures=True)
        yield Workers(pools)


def _start(share: int, shares: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The first process stops the others.
    _logs_of_this_worker.append(Logs(share, shares))


def _take(name: str, content: bytes, losses: int) -> list[Mark]:
    return _logs_of_this_worker[0].take(contents_of(name, content)[1], losses)


def _tally() -> Tally:
    return _logs_of_this_worker[0].tally
