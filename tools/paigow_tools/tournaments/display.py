"""Prints tournaments, as `described.py` gives them, for a person at a terminal."""

import calendar
from collections.abc import Iterator

import click

from paigow_api.v1.events_pb2 import Cancellation
from paigow_tools.output.terminal import show_table
from paigow_tools.output.text import counted, local_time, printable
from paigow_tools.output.tournaments import why_cancelled
from paigow_tools.tournaments.described import Json

_MORE = "There are more: raise --limit."


def about(shown: Json) -> Iterator[str]:
    title = f" ({printable(shown['title'])})" if shown["title"] else ""
    yield f"Tournament {printable(shown['tournament_id'])}{title}: {_state(shown)}."
    prizes = ", ".join(f"{percent}%" for percent in shown["prize_percents"])
    stakes = f"A fee of {shown['fee']:,} makes a pool of {shown['pool']:,}, paid as {prizes}."
    yield (
        f"{shown['entrants']:,} of {counted(shown['max_entrants'], 'entrant')} play "
        f"{counted(shown['rounds'], 'round')}, scored by {shown['scoring']}. "
        f"{stakes if shown['fee'] else 'It has no fee, and no prizes.'}"
    )
    if "series" in shown:
        yield f"It is the first of series {shown['series_id']}: {_when(shown['series'])}."
    if shown["phase"] == "open" and (code := _link_code(shown)):
        yield f"Its link is the page's address with #/tournament/{printable(code)}"


def _link_code(shown: Json) -> str:
    return str(shown["invitation"] if shown["private"] else shown["tournament_id"])


def _state(shown: Json) -> str:
    if shown["cancelled"]:
        cause = Cancellation.Value(f"CANCELLATION_{shown['cancelled'].upper()}")
        return f"cancelled {why_cancelled(cause)}"
    if shown["phase"] == "open":
        at_ms = shown["starts_at_ms"]
        return f"starts at {local_time(at_ms)}" if at_ms else "starts when it is full"
    if shown["phase"] == "running":
        return f"in stage {shown['stage']} of {shown['stages']}"
    return f"finished at {local_time(shown['ended_at_ms'])}"


def _when(series: Json) -> str:
    days = ", ".join(calendar.day_abbr[day - 1] for day in series["weekdays"])
    return f"{days} at {series['hour']:02}:{series['minute']:02}, {printable(series['time_zone'])}"


def show_list(found: Json) -> None:
    rows = [
        [
            printable(each["tournament_id"]),
            printable(each["title"], 40) + " (private)" * each["private"],
            _state(each),
            f"{each['entrants']:,}/{each['max_entrants']:,}",
            f"{each['fee']:,}",
        ]
        for each in found["tournaments"]
    ]
    if rows:
        show_table(("id", "title", "state", "entrants", "fee"), rows, 3)
    if found["more"] or not rows:
        click.echo(_MORE if rows else "There are none.")


def show_standings(standings: list[Json], scoring: str, *, more: bool = False) -> None:
    by_bets = scoring == "bets"
    rows = [
        [
            printable(each["name"] or each["player_id"], 40),
            "left" if each["left"] else printable(each["table_id"]) + " away" * each["away"],
            f"{each['place'] or '-'}",
            f"{each['rounds']}",
            f"{each['score']:+.3f}" if by_bets else f"{each['score']:.4f}",
            f"{each['prize']:,}",
        ]
        for each in standings
    ]
    if rows:
        score = "bets a duel" if by_bets else "gave up"
        show_table(("player", "table", "place", "rounds", score, "prize"), rows, 2)
    if more:
        click.echo(_MORE)


def show_series(running: list[Json]) -> None:
    rows = [
        [
            printable(each["series_id"]),
            printable(each["title"], 40),
            _when(each),
            printable(each["next_tournament_id"]),
        ]
        for each in running
    ]
    if rows:
        show_table(("series", "title", "when", "next"), rows, 4)
    else:
        click.echo("No tournament recurs.")
