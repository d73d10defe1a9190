"""`paigow bots`."""

import signal
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from paigow_api import Player, Table
    from paigow_api.bot import Bot

MAX_BOTS = 200
CALL_SECONDS = 10.0


@click.command("bots")
@click.option(
    "--count", type=click.IntRange(1, MAX_BOTS), default=3, show_default=True, metavar="N"
)
@click.option(
    "--table",
    metavar="ID|LINK",
    help="A table's id, address or invitation link.  [default: any public table with room]",
)
@click.option(
    "--strength",
    type=click.Choice(["beginner", "house", "expert"]),
    default="house",
    show_default=True,
    help="The best five cards, the house way, or the solver's best setting.",
)
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="Leave after so many rounds.")
@click.option(
    "--pause",
    type=click.FloatRange(0, 30),
    default=2.0,
    show_default=True,
    metavar="SECONDS",
    help="How long a bot takes to submit or deal.",
)
@click.option("--address", metavar="HOST:PORT", help="A gateway's gRPC address.")
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The data folder of a running `paigow up`.  [default: this user's data folder]",
)
def command(
    count: int,
    table: str | None,
    strength: str,
    rounds: int | None,
    pause: float,
    address: str | None,
    data: Path | None,
) -> None:
    """Seat bots at a running game, until Ctrl-C.

    They play through the public API, are labelled as bots, and give their seats to people who wait.

    \b
    Examples:
      paigow bots
      paigow bots --count 2 --strength expert --table 7K3QF9XM
      paigow bots --address 192.168.1.20:8701 --rounds 100 --pause 0
    """
    import asyncio

    from paigow_api import Client, Refusal
    from paigow_api.bot import Bot, bot_name
    from paigow_rules import Strength

    gateway, level = address or _running_address(data), Strength(strength)

    async def run() -> None:
        if task := asyncio.current_task():
            # As with Ctrl-C, so that the bots stand up instead of holding their seats.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        bots: list[Bot] = []
        async with Client(gateway, deadline=CALL_SECONDS) as client:
            try:
                for number in range(count):
                    player = await client.guest(bot_name(number, level), bot=True)
                    place = await _take_a_seat(player, table)
                    bots.append(Bot(player, place, level, pause=pause, rounds=rounds))
                    click.echo(f"{player.name} sits at table {place.id}")
                await asyncio.gather(*map(_play, bots))
            finally:
                await asyncio.gather(*(bot.leave() for bot in bots), return_exceptions=True)

    try:
        asyncio.run(run())
    except (KeyboardInterrupt, asyncio.CancelledError):
        click.echo("Stopped")
    except Refusal as refusal:
        raise click.ClickException(f"{gateway}: {refusal}") from refusal


def _running_address(data: Path | None) -> str:
    from paigow_tools.stack import running_stack

    if (stack := running_stack(data)) is None:
        raise click.ClickException("no game is running: start `paigow up`, or give --address")
    return stack.address


async def _take_a_seat(player: "Player", wanted: str | None) -> "Table":
    if wanted is None:
        return await player.quick_seat()
    before, _, last = wanted.strip().rstrip("/").rpartition("/")
    if before.endswith("join"):
        last = (await player.accept_invitation(last)).table_id
    table = player.table(last.upper())
    await table.sit()
    return table


async def _play(bot: "Bot") -> None:
    await bot.play()
    click.echo(f"{bot.player.name} left table {bot.table.id}; rounds played: {bot.rounds_played}")
