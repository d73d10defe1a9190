"""A log of bare events with its tree, for tests of the keeper alone."""

from paigow_api.tree.notes import Note
from paigow_api.tree.tiles import ENTRIES, WIDTH, Tile, unbundle
from paigow_api.v1.events_pb2 import Showdown, TableClosed
from paigow_api.v1.internal_pb2 import ListMintedResponse
from paigow_runtime.keys import new_keyring
from paigow_table.engine.chain import Head
from paigow_table.engine.storage import Append
from paigow_table.store.log import PostgresLog
from paigow_table.tree.keeper import TreeKeeper
from paigow_table.tree.store import TreeStore
from tests.support.bare_events import bare, bet
from tests.support.trees import documented_leaf, root_of


async def nothing_minted(request):
    return ListMintedResponse()


class BareTree:
    def __init__(self, database):
        self.database, self.keys = database, new_keyring()
        self.log, self.store = PostgresLog(database), TreeStore(database)
        self.due = {}
        """The leaves that each table should have, in order."""
        self._first = {}

    async def keeper(self, witnesses=(), list_minted=nothing_minted):
        return TreeKeeper(self.database, await self.log.epoch(), self.keys, list_minted, witnesses)

    async def play(self, table_id, rounds=1, *, close=False):
        after = await self.log.head(table_id)
        entries, due = [bet(table_id, after, 10)], self.due.setdefault(table_id, [])
        if after == Head():
            self._first[table_id] = entries[0].encoded
        numbers = range(len(due) + 1, len(due) + rounds + 1)
        kinds = [{"showdown": Showdown(round=number)} for number in numbers]
        for kind in kinds + [{"table_closed": TableClosed()}] * close:
            entries.append(logged := bare(table_id, entries[-1].head, **kind))
            round = logged.event.showdown.round
            due.append(documented_leaf(self._first[table_id], round, logged.encoded))
        assert await self.log.commit([Append(table_id, after, entries)])

    async def published(self, epoch=None):
        """The latest note, and its leaves."""
        tree = await self.store.read(epoch or await self.log.epoch())
        note, leaves = Note.parse(tree.note), []
        for number in range(-(-tree.note_size // WIDTH)):
            tile = Tile.in_tree(tree.note_size, ENTRIES, number)
            leaves += unbundle(await self.store.tile(tree.id, tile))
        assert root_of(leaves) == note.checkpoint.root
        assert note.is_signed_by_any([self.keys.public().current])
        return note, leaves

    async def assert_whole(self):
        """Each table's leaves are in the tree once and in order, and no others are."""
        _, (_, *leaves) = await self.published()
        assert sorted(leaves) == sorted(leaf for due in self.due.values() for leaf in due)
        index = {leaf: at for at, leaf in enumerate(leaves)}
        assert all(sorted(due, key=index.get) == due for due in self.due.values())

    async def take_back_to(self, tree):
        """Leaves the tree as an asynchronous standby would have it."""
        async with self.database.transaction() as connection:
            await connection.execute("SET LOCAL session_replication_role = replica")
            await connection.execute("DELETE FROM leaves WHERE index >= $1", tree.size)
            await connection.execute(
                "UPDATE trees SET size = $1, root = $2, checkpoint = $3, checkpoint_size = $4",
                *(tree.size, tree.root, tree.note, tree.note_size),
            )
