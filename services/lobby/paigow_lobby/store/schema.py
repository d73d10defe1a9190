"""The name of this service's schema, and the migrations that make it."""

from pathlib import Path

from paigow_runtime.admin import acts
from paigow_runtime.feed import follower as feed

SCHEMA = "paigow_lobby"
MIGRATIONS = {**feed.MIGRATIONS, **acts.MIGRATIONS, "lobby": Path(__file__).parent / "migrations"}
