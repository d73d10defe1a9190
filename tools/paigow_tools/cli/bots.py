"""`paigow bots`."""

from pathlib import Path

import click

from paigow_tools.cli.options.seconds import Seconds

MAX_BOTS = 200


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
    "--tournament", metavar="ID|LINK", help="Enter this tournament instead, and play it out."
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
    type=Seconds(0, 30),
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
    tournament: str | None,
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
      paigow bots --count 5 --tournament 7K3QF9XM
      paigow bots --address 192.168.1.20:8701 --rounds 100 --pause 0
    """
    import asyncio

    from paigow_api import Refusal
    from paigow_rules import Strength
    from paigow_tools.bots.play import enter_bots, play_bots

    if tournament and (table or rounds):
        raise click.UsageError("a tournament has its own tables and rounds")
    gateway = address or _running_address(data)
    bots = gateway, count, Strength(strength)
    try:
        asyncio.run(
            enter_bots(*bots, tournament, pause=pause, say=click.echo)
            if tournament
            else play_bots(*bots, table=table, rounds=rounds, pause=pause, say=click.echo)
        )
    except (KeyboardInterrupt, asyncio.CancelledError):
        click.echo("Stopped")
    except Refusal as refusal:
        raise click.ClickException(f"{gateway}: {refusal}") from refusal


def _running_address(data: Path | None) -> str:
    from paigow_tools.stack import running_stack

    if (stack := running_stack(data)) is None:
        raise click.ClickException("no game is running: start `paigow up`, or give --address")
    return stack.address
