"""The name of this service's schema, and the migrations that make it."""

from pathlib import Path

from paigow_runtime.admin import acts
from paigow_runtime.feed import follower as feed

SCHEMA = "paigow_settlement"
MIGRATIONS = {
    **feed.MIGRATIONS,
    **acts.MIGRATIONS,
    "settlement": Path(__file__).parent / "migrations",
}
