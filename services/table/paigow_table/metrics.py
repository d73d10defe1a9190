"""The table service's own metrics."""

from prometheus_client import Counter, Gauge, Histogram

from paigow_runtime.telemetry.metrics import SECONDS_BUCKETS

COMMIT_SECONDS = Histogram(
    "paigow_commit_seconds", "Time for one commit to the log.", buckets=SECONDS_BUCKETS
)
COMMIT_EVENTS = Histogram(
    "paigow_commit_events",
    "Events that shared one commit.",
    buckets=(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024),
)
COMMIT_FAILURES = Counter("paigow_commit_failures", "Commits that failed or got no answer.")
RELAY_LAG = Gauge("paigow_relay_lag_seconds", "Age of the oldest change that Kafka still lacks.")
RELAYED = Counter("paigow_relay_events", "Events that Kafka has acknowledged.")
SHARDS = Gauge("paigow_shards_held", "Shards leased to this replica, of 64.")
TABLES = Gauge("paigow_tables_live", "Tables in this replica's memory.")
WATCHERS = Gauge("paigow_watchers", "Watches on those tables.")
CUT_ON = Gauge("paigow_cut_on", "1 if this replica has players cut the deck, and else 0.")
SHARES_TAKEN = Counter("paigow_cut_shares", "Shares of the cut that went into a deck.")
SHARES_MISSED = Counter("paigow_cut_misses", "Shares that a deal waited for in vain.")
CHORE_AGES = {
    "backup": Gauge("paigow_backup_age_seconds", "Time since the last good backup to a store."),
    "archive": Gauge("paigow_archive_age_seconds", "Time since the archiver finished a pass."),
}
CHORE_MAX_AGES = {
    name: Gauge(f"paigow_{name}_max_age_seconds", "The age that is too old; 0 if unscheduled.")
    for name in CHORE_AGES
}
