"""Serves a follower's standing to Prometheus."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, start_http_server

from paigow_runtime.clock import now_ms
from paigow_tools.audit.follow.standing import Standing
from paigow_tools.errors import CannotRun


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._started_ms = self._caught_up_ms = now_ms()
        self._lag = self._gauge(
            "paigow_follow_lag_seconds", "Time since it last had all that was signed."
        )
        self._lag.set_function(lambda: (now_ms() - self._caught_up_ms) / 1000)
        self._leaves = self._gauge("paigow_follow_leaves", "Leaves that it has verified.")
        self._notices = self._gauge(
            "paigow_follow_notices", "Notices that nobody has acknowledged.", "kind"
        )
        self._overdue = self._gauge(
            "paigow_follow_overdue_tables", "Tables with a round that the tree has long lacked."
        )
        self._unposted = self._gauge(
            "paigow_follow_unposted_events", "Verified events that the ledger has not reached."
        )
        self._uncosigned = self._gauge(
            "paigow_follow_uncosigned", "1 if a witness's cosignature is missing or old.", "witness"
        )

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, registry=self._registry)

    def show(self, standing: Standing) -> None:
        self._caught_up_ms = standing.caught_up_ms or self._started_ms
        self._leaves.set(standing.leaves)
        self._overdue.set(standing.overdue_tables)
        self._unposted.set(standing.events_not_yet_posted)
        for kind, count in standing.open.items():
            self._notices.labels(kind).set(count)
        for witness, has_cosigned in standing.cosigned.items():
            self._uncosigned.labels(witness).set(not has_cosigned)

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[int]:
        """Yields the port, which the system chooses if it is given as 0."""
        try:
            server, _ = start_http_server(port, host, self._registry)
        except OSError as error:
            raise CannotRun(f"cannot serve metrics on {host}:{port}: {error.strerror}") from None
        with server:
            try:
                yield server.server_port
            finally:
                server.shutdown()
