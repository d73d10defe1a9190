"""The name of this service's schema, and the migrations that make it."""

from pathlib import Path

from paigow_runtime.admin import acts
from paigow_runtime.feed import follower as feed

SCHEMA = "paigow_lobby"
# While this table is empty, the schema holds nothing of anyone's.
SIGN_OF_PLAY = "players"
MIGRATIONS = {**feed.MIGRATIONS, **acts.MIGRATIONS, "lobby": Path(__file__).parent / "migrations"}
