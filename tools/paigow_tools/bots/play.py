"""Signs bots in, seats them, and plays them through the public API."""

import asyncio
import signal
from collections.abc import Callable

from paigow_api import Client, Player, Table
from paigow_api.bot import Bot, bot_name
from paigow_rules import Strength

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
    if task := asyncio.current_task():
        # SIGTERM acts as Ctrl-C does, so that the bots do not hold their seats.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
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
