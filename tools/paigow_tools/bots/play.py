"""Signs bots in, seats them, and plays them through the public API."""

import asyncio
import signal
from collections.abc import Callable

from paigow_api import Client, Player, Table
from paigow_api.bot import Bot, bot_name, play_tournament
from paigow_rules import Strength
from paigow_tools.output.tournaments import why_cancelled

CALL_SECONDS = 10.0


async def play_bots(
    address: str,
    count: int,
    strength: Strength,
    *,
    table: str | None,
    rounds: int | None,
    pause: float,
    say: Callable[[str], None],
) -> None:
    """Plays until every bot has left. If it is cancelled or fails, the bots stand up first.

    `table` is an id, an address or an invitation link. Without it, any public table will do.
    """
    _cancel_on_sigterm()
    bots: list[Bot] = []
    async with Client(address, deadline=CALL_SECONDS) as client:
        try:
            for number in range(count):
                player = await client.guest(bot_name(number, strength), bot=True)
                place = await _take_a_seat(player, table)
                bots.append(Bot(player, place, strength, pause=pause, rounds=rounds))
                say(f"{player.name} sits at table {place.id}")
            await asyncio.gather(*(_play(bot, say) for bot in bots))
        finally:
            await asyncio.gather(*(bot.leave() for bot in bots), return_exceptions=True)


async def enter_bots(
    address: str,
    count: int,
    strength: Strength,
    tournament: str,
    *,
    pause: float,
    say: Callable[[str], None],
) -> None:
    """Plays a tournament to its end. If it is cancelled or fails, the bots leave it first."""
    _cancel_on_sigterm()
    entered: list[tuple[Player, str]] = []
    # A tournament outlasts a restart of any service, and so must its bots.
    async with Client(address) as client:
        try:
            for number in range(count):
                player = await client.guest(bot_name(number, strength), bot=True)
                entered.append((player, (await player.tournaments.enter(tournament)).tournament_id))
                say(f"{player.name} entered tournament {entered[-1][1]}")
            await asyncio.gather(*(play_tournament(*e, strength, pause=pause) for e in entered))
        except BaseException:
            leaving = (player.tournaments.leave(its_id) for player, its_id in entered)
            await asyncio.gather(*leaving, return_exceptions=True)
            raise
        for player, its_id in entered:
            shown = await player.tournaments.get(its_id)
            if cause := shown.tournament.cancelled:
                say(f"The tournament was cancelled {why_cancelled(cause)}")
                return
            place = shown.own.place
            say(f"{player.name} took {f'place {place}' if place else 'no place'}")


def _cancel_on_sigterm() -> None:
    """Has SIGTERM act as Ctrl-C does, so that the bots do not hold their places."""
    if task := asyncio.current_task():
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)


async def _take_a_seat(player: Player, wanted: str | None) -> Table:
    if wanted is None:
        return await player.quick_seat()
    before, _, last = wanted.strip().rstrip("/").rpartition("/")
    if before.endswith("join"):
        last = (await player.accept_invitation(last)).table_id
    table = player.table(last.upper())
    await table.sit()
    return table


async def _play(bot: Bot, say: Callable[[str], None]) -> None:
    await bot.play()
    say(f"{bot.player.name} left table {bot.table.id}; rounds played: {bot.rounds_played}")
