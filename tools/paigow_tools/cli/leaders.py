"""`paigow leaders`."""

import json
from typing import Any

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import TEXT
from paigow_tools.cli.options.limit import limit_option
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted, printable

HEADINGS = ("player", "place", "winnings", "hands", "gave up", "rated hands")


@click.command("leaders")
@click.argument("season", type=TEXT, default="week")
@click.option(
    "--by",
    type=click.Choice(("winnings", "accuracy"), case_sensitive=False),
    default="winnings",
    show_default=True,
    help="Chips won, or the least given up in a hand.",
)
@click.option(
    "--rounds",
    type=click.Choice(("public", "private", "with-bots", "all"), case_sensitive=False),
    default="public",
    show_default=True,
    help="Those among people at public or at private tables, those with a bot, or all.",
)
@click.option("--winners", is_flag=True, help="The top three of each past week or month instead.")
@limit_option
@json_option
@with_access
def command(
    season: str, by: str, rounds: str, winners: bool, limit: int, as_json: bool, access: Access
) -> None:
    """Show who leads this week, this month or of all time.

    SEASON is week (the default), month or all, or an earlier one such as 2026-W07 or 2026-02.

    \b
    Examples:
      paigow leaders
      paigow leaders all --by accuracy --rounds all
      paigow leaders month --winners
    """
    from paigow_api.seasons import PERIODS, board_request, winners_request
    from paigow_tools.admin.leaders import read_board, read_winners

    if winners:
        if season.strip().lower() not in PERIODS:
            raise click.UsageError("--winners goes with week or month")
        past = winners_request(season, by, rounds)
        found = access.run("auditor", lambda staff: read_winners(staff, past, limit))
    else:
        asked = board_request(season, by, rounds)
        found = access.run("auditor", lambda staff: read_board(staff, asked, limit))
    if as_json:
        click.echo(json.dumps(found))
        return
    if winners:
        _show_winners(found["winners"])
    else:
        _show_board(found, by)
    if found["more"]:
        click.echo("There are more: raise --limit.")


def _show_board(board: dict[str, Any], by: str) -> None:
    season, players = board["season"], counted(board["players"], "player")
    title = f"{season['name']} ({season['time_zone']})" if season["end_ms"] else "All time"
    least = f" with at least {board['min_hands']} rated hands" if by == "accuracy" else ""
    click.echo(printable(f"{title}, by {by}: {players}{least}", 200))
    if board["leaders"]:
        show_table(HEADINGS, [_cells(line) for line in board["leaders"]], 1)
    if board["catching_up"]:
        click.echo("Many rounds are yet to be counted.")


def _show_winners(podiums: list[dict[str, Any]]) -> None:
    rows = [
        [printable(podium["season"]["name"]), *_cells(line)]
        for podium in podiums
        for line in podium["leaders"]
    ]
    if rows:
        show_table(("season", *HEADINGS), rows, 2)
    else:
        click.echo("No season has ended with anyone on this board.")


def _cells(line: dict[str, Any]) -> list[str]:
    return [
        printable(line["name"] or line["player_id"], 40),
        f"{line['place']:,}",
        f"{line['winnings']:+,}",
        f"{line['hands']:,}",
        f"{line['gave_up']:.4f}" if line["rated_hands"] else "-",
        f"{line['rated_hands']:,}",
    ]
