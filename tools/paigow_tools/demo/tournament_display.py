"""Presents the outcome of the demo's tournament, for a person or as JSON."""

import click

from paigow_tools.demo.tournament import Kill, TournamentReport
from paigow_tools.tournaments import described, display

STANDINGS_SHOWN = 20


def as_json(report: TournamentReport) -> dict[str, object]:
    standings = described.standings(report.standings, report.names)
    return {
        "bus": report.bus,
        "tournament": described.tournament(report.tournament),
        "standings": [each | {"wallet": report.wallets[each["player_id"]]} for each in standings],
        "killed": [k._asdict() | {"seconds_down": round(k.seconds_down, 2)} for k in report.kills],
        "scores_match": report.scores_match,
        "wallets_match": report.wallets_match,
        "ledger_total": report.ledger_total,
    }


def show_kill(kill: Kill) -> None:
    said = f"Killed the {kill.service} service in round {kill.round}."
    click.secho(f"{said} It was back {kill.seconds_down:.1f} s later.", fg="yellow")


def summary(report: TournamentReport) -> None:
    shown = described.tournament(report.tournament)
    click.echo("\n" + "\n".join(display.about(shown)) + "\n")
    first = described.standings(report.standings[:STANDINGS_SHOWN], report.names)
    display.show_standings(first, shown["scoring"])
    scores = "match" if report.scores_match else "DO NOT MATCH"
    wallets = "match" if report.wallets_match else "DO NOT MATCH"
    click.echo(
        f"\nThe scores {scores} the tables' rounds, and the wallets {wallets} the prizes. "
        f"The ledger sums to {report.ledger_total}."
    )
