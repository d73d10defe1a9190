"""Tournaments and their entrants, for tests that run against a stack."""

import asyncio
from contextlib import aclosing

from paigow_api.bot import play_tournament


async def entered(client, host, count, **options):
    """Opens a tournament that starts once `count` guests have entered, as they then do."""
    opened = await host.tournaments.create(**{"max_entrants": count, "no_waits": True, **options})
    players = [await client.guest(f"Entrant {n}") for n in range(1, count + 1)]
    await asyncio.gather(*(player.tournaments.enter(opened.invitation) for player in players))
    return opened.tournament_id, players


async def first(player, tournament_id, condition):
    """Waits for an update of the tournament that meets a condition, and returns it."""
    async with aclosing(player.tournaments.watch(tournament_id, with_standings=True)) as updates:
        async for update in updates:
            if condition(update):
                return update
    raise AssertionError(f"the tournament ended first: {update}")


async def table_of(player, tournament_id):
    """Waits until the player is seated, and returns their table."""
    return player.table((await first(player, tournament_id, lambda u: u.own.table_id)).own.table_id)


async def play_out(players, tournament_id):
    """Has bots play for the players to the end, and returns the standings."""
    await asyncio.gather(*(play_tournament(player, tournament_id) for player in players))
    return [entrant async for entrant in players[0].tournaments.standings(tournament_id)]
