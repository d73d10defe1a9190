"""The switch that stops new deals. It is kept in Postgres, and a Deal reads only our copy."""

from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.database import Database
from paigow_runtime.outages import repeatedly
from paigow_runtime.tokens import Caller

LOOK_SECONDS = 0.5


class Maintenance:
    def __init__(self, database: Database) -> None:
        self.is_on = False
        self.has_settled = False
        """On at the last two looks, so a Deal that was let through has had time to commit."""
        self._database = database

    async def stored(self) -> bool:
        return bool(await self._database.fetchval("SELECT is_on FROM maintenance"))

    async def look(self) -> None:
        is_on = await self.stored()
        self.is_on, self.has_settled = is_on, is_on and self.is_on

    async def watch(self) -> None:
        await repeatedly("read the maintenance switch", LOOK_SECONDS, self.look)

    async def switch(self, on: bool, caller: Caller, act: NewAct) -> None:
        async with self._database.transaction() as connection:
            # First, so that the record's order is that of the switch.
            await connection.execute("SELECT FROM maintenance FOR UPDATE")
            if (await record(connection, caller, act)).is_new:
                await connection.execute("UPDATE maintenance SET is_on = $1", on)
