"""Players at tables, for tests that run against a stack."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import asyncpg
import pytest

from paigow_api import Player, Refusal
from paigow_api.v1.events_pb2 import Event
from paigow_runtime.keys import load_keyring
from paigow_runtime.tokens import issue_token
from tests.support.waiting import eventually

# Tests sign in far faster than people do, and all from one address.
NO_SIGN_IN_LIMITS = {
    "PAIGOW_NEW_PLAYERS_PER_MINUTE": "100000",
    "PAIGOW_PASSWORDS_PER_MINUTE": "100000",
}


@contextmanager
def refused(reason):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.reason == reason, caught.value


def staff_token(stack, role, seconds=600):
    keys = load_keyring(stack.keys_dir, "token")
    return issue_token(keys, role, f"test {role}", seconds, session_id="test")


@asynccontextmanager
async def seated(client, count=2, open_table=Player.create_table, **options):
    """Yields the players, and each one's watched table. They sit in seats 1, 2, ..."""
    players = [await client.guest(f"Player {seat}") for seat in range(1, count + 1)]
    listing = await open_table(players[0], **{"no_waits": True, **options})
    async with AsyncExitStack() as watches:
        tables = []
        for seat, player in enumerate(players, 1):
            if listing.private:
                await player.accept_invitation(listing.invitation)
            tables.append(await watches.enter_async_context(player.table(listing.table_id)))
            await tables[-1].sit(seat)
        yield players, tables


async def deal(tables):
    """Deals, and returns the round's number once every one of `tables` has seen it."""
    number = (await tables[0].deal()).round
    for table in tables:
        await table.until(lambda table=table: table.view.round == number)
    return number


async def play_round(tables):
    """Plays a round by the house way, and returns its reference."""
    number = await deal(tables)
    answers = await asyncio.gather(
        *(table.submit(table.hand.house_way_low) for table in tables if table.must_submit)
    )
    last = max(answer.seq for answer in answers)
    for table in tables:
        await table.until(lambda table=table: table.view.seq >= last)
    return f"{tables[0].id}-{number}"


async def cashed_out(player):
    """The player's balance, once all their chips are back in the wallet."""

    async def home():
        balance = await player.balance()
        return balance if balance.total == balance.wallet else None

    return await eventually(home, timeout=60)


async def query(url, statement, *arguments):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetch(statement, *arguments)
    finally:
        await connection.close()


async def logged_events(stack, table_id):
    statement = "SELECT data FROM paigow_table.events WHERE table_id = $1 ORDER BY seq"
    rows = await query(stack.database_url("table"), statement, table_id)
    return [Event.FromString(row["data"]) for row in rows]
