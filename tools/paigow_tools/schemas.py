"""The schemas of the three services that keep data, each with the migrations that make it."""

from paigow_lobby import ops as lobby
from paigow_settlement import ops as settlement
from paigow_table import ops as table

MIGRATIONS = {
    lobby.SCHEMA: lobby.MIGRATIONS,
    table.SCHEMA: table.MIGRATIONS,
    settlement.SCHEMA: settlement.MIGRATIONS,
}
SCHEMAS = tuple(MIGRATIONS)
