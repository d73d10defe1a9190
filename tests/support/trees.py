"""Reads a stack's Merkle tree as an outsider would, with arithmetic of its own."""

from hashlib import sha256

import aiohttp

from paigow_api.tree.merkle import Frontier, leaf_hash
from paigow_api.tree.notes import Note
from paigow_api.tree.tiles import ENTRIES, HEIGHT, WIDTH, Tile, TileReader, unbundle
from tests.support.playing import query

_LEAVES_DUE = """
    SELECT 1 + (SELECT count(showdown_of) FROM paigow_table.events)
        + (SELECT coalesce(sum(rounds), 0)::bigint FROM paigow_table.segments)
        + (SELECT count(*) FROM paigow_table.heads WHERE NOT open)
        + (SELECT count(*) FROM paigow_settlement.entries WHERE seq IS NULL)
"""


def root_of(leaves):
    """Pairs hashes level by level, which gives RFC 6962's root by another road than ours."""
    level = [sha256(b"\0" + leaf).digest() for leaf in leaves] or [sha256().digest()]
    while len(level) > 1:
        pairs = [level[at : at + 2] for at in range(0, len(level), 2)]
        level = [sha256(b"\1" + b"".join(p)).digest() if len(p) == 2 else p[0] for p in pairs]
    return level[0]


def tree_of_numbers(size):
    """A reader of the tree whose leaves are b"leaf 0", b"leaf 1" and so on, and its root."""
    levels, frontier = [[], [], []], Frontier()
    for index in range(size):
        for level, hash in enumerate(frontier.add(leaf_hash(b"leaf %d" % index))[::HEIGHT]):
            levels[level].append(hash)

    async def fetch(tile):
        assert tile.is_in_tree(size)
        return b"".join(levels[tile.level][tile.number * WIDTH :][: tile.width])

    return TileReader(size, fetch), frontier.root()


async def fetched(url):
    async with aiohttp.ClientSession(raise_for_status=True) as session, session.get(url) as answer:
        return await answer.read()


async def current_log(stack):
    """The URL under which the current tree is served."""
    site = stack.url.rstrip("/")
    return site + (await fetched(f"{site}/log/current")).decode().strip()


async def latest_note(log):
    return Note.parse((await fetched(f"{log}/checkpoint")).decode())


async def served_tree(log):
    """The latest signed note, and all its leaves."""
    note = await latest_note(log)
    size = note.checkpoint.size
    tiles = [Tile.in_tree(size, ENTRIES, number) for number in range(-(-size // WIDTH))]
    leaves = [leaf for tile in tiles for leaf in unbundle(await fetched(f"{log}/{tile.path}"))]
    assert root_of(leaves) == note.checkpoint.root
    return note, leaves


async def tree_is_whole(stack):
    """Whether the checkpoint has a leaf for each showdown, closing and minted entry."""
    ((due,),) = await query(stack.admin_database_url, _LEAVES_DUE)
    return (await latest_note(await current_log(stack))).checkpoint.size == due


def documented_leaf(first_event, round, event):
    """A showdown's or a closing's leaf, from the encoded events, by docs/checkpoints.md."""
    place = b"paigow place v1\0" + sha256(first_event).digest() + round.to_bytes(8, "big")
    return sha256(place).digest() + sha256(event).digest()
