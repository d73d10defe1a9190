"""`paigow tournament open`, `cancel`, `retitle` and `stop`."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from paigow_tools.cli.options.access import Access, Command, json_option, with_access
from paigow_tools.cli.options.act_record import TEXT, as_option, who_and_why
from paigow_tools.cli.options.ids import TABLE_ID
from paigow_tools.cli.options.schedule import RECURRENCE, START
from paigow_tools.cli.options.seconds import Seconds
from paigow_tools.cli.tournament.caller import account_option, run_as, tournament_argument
from paigow_tools.output.terminal import show_result

if TYPE_CHECKING:
    from paigow_api.v1.tournament_pb2 import Recurrence


def _percents(ctx: click.Context, param: click.Parameter, typed: str | None) -> list[int]:
    words = re.findall(r"[^\s,;/%-]+", typed or "")
    if not all(re.fullmatch("[0-9]{1,3}", word) for word in words):
        raise click.BadParameter("write whole percents that sum to 100, such as 50,30,20")
    return [int(word) for word in words]


def _count(*names: str, most: int, help: str) -> Callable[[Command], Command]:
    return click.option(*names, type=click.IntRange(1, most), metavar="N", help=help)


@click.command("open")
@click.argument("title", type=TEXT, default="")
@click.option(
    "--starts",
    "starts_at_ms",
    type=START,
    help="Such as 'in 10m', 20:00, 'friday 8pm' or '2027-01-08 20:00'.  [default: when it is full]",
)
@click.option(
    "--every",
    type=RECURRENCE,
    help="Have it recur, as in 'Fridays at 20:00, Asia/Ho_Chi_Minh'. With no zone, the club's.",
)
@_count(
    "--entrants", "max_entrants", most=1000, help="The most.  [default: 6, or 1,000 with a time]"
)
@_count("--min-entrants", most=1000, help="With fewer at its time, it is cancelled.  [default: 2]")
@_count("--rounds", most=200, help="How many everyone plays.  [default: 12]")
@_count("--rounds-per-stage", most=200, help="How often they are seated again.  [default: 4]")
@_count("--seats", most=7, help="At a table.  [default: the game's]")
@click.option(
    "--scoring",
    type=click.Choice(("bets", "accuracy"), case_sensitive=False),
    default="bets",
    show_default=True,
    help="The bets won in a duel, or the least given up in a hand.",
)
@click.option("--fee", type=click.IntRange(0, 10**9), metavar="CHIPS", help="[default: 0]")
@click.option(
    "--prizes",
    "prize_percents",
    callback=_percents,
    metavar="PERCENTS",
    help="Each place's part of the fees.  [default: 50,30,20, or 100 for under 6 entrants]",
)
@click.option("--pay-table", type=TEXT, metavar="NAME", help="One that the game offers.")
@click.option("--time-limit", type=Seconds(1, 600), metavar="SECONDS", help="To set a hand.")
@click.option("--no-waits", is_flag=True, help="Deal at once after a showdown, as bots like.")
@click.option("--private", is_flag=True, help="Only for those with its invitation.")
@click.option("--people-only", is_flag=True, help="Refuse bots.")
@account_option
@as_option
@json_option
@with_access
def open_command(
    every: "Recurrence | None",
    scoring: str,
    time_limit: float | None,
    account: str | None,
    as_json: bool,
    access: Access,
    **asked: Any,
) -> None:
    """Open a tournament, or a series of them."""
    from paigow_api.tournaments import SCORINGS
    from paigow_api.v1.tournament_pb2 import CreateTournamentRequest
    from paigow_tools.tournaments import calls, display

    if every is not None and asked["starts_at_ms"]:
        raise click.UsageError("give --starts or --every, not both")
    if asked["min_entrants"] and every is None and not asked["starts_at_ms"]:
        raise click.UsageError("--min-entrants needs --starts or --every, or it waits to be full")
    request = CreateTournamentRequest(
        scoring=SCORINGS[scoring], time_limit_ms=round(1000 * (time_limit or 0)), **asked
    )
    found = run_as(access, account, "operator", lambda caller: calls.create(caller, request, every))
    show_result(as_json, found, "\n".join(display.about(found)))


@click.command("cancel")
@tournament_argument
@account_option
@who_and_why
@json_option
@with_access
def cancel_command(
    tournament: str, account: str | None, reason: str, as_json: bool, access: Access
) -> None:
    """Cancel a tournament, and return every fee."""
    from paigow_tools.tournaments import calls

    found = run_as(access, account, "operator", lambda c: calls.cancel(c, tournament, reason))
    said = f"Tournament {found['tournament_id']} is cancelled, and any fees go back."
    show_result(as_json, found, said)


@click.command("retitle")
@tournament_argument
@click.argument("title", type=TEXT, default="")
@who_and_why
@json_option
@with_access
def retitle_command(
    tournament: str, title: str, reason: str, as_json: bool, access: Access
) -> None:
    """Change a tournament's title, or with no TITLE remove it."""
    from paigow_tools.tournaments import calls, display

    found = access.run("operator", lambda staff: calls.retitle(staff, tournament, title, reason))
    show_result(as_json, found, next(display.about(found)))


@click.command("stop")
@click.argument("series", type=TABLE_ID)
@who_and_why
@json_option
@with_access
def stop_command(series: str, reason: str, as_json: bool, access: Access) -> None:
    """Stop a series. Its next tournament stays, unless you cancel it."""
    from paigow_tools.tournaments import calls

    found = access.run("operator", lambda staff: calls.stop_series(staff, series, reason))
    said = f"Series {series} is stopped. Its last tournament is {found['next_tournament_id']}."
    show_result(as_json, found, said)
