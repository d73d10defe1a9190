"""Presents the demo's rounds and outcome, for a person or as JSON."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from paigow_api.v1.table_pb2 import Round
from paigow_tools.demo.game import Crash, Report


def as_json(report: Report) -> dict[str, object]:
    crash = report.crash
    return {
        "bus": report.bus,
        "rounds_played": report.rounds_played,
        "rounds_settled": report.rounds_settled,
        "rebuilt_identical": report.rebuilt_identical,
        "wallets_match": report.wallets_match,
        "events_via_kafka": report.events_via_kafka,
        "events_via_log": report.events_via_log,
        "ledger_total": report.ledger_total,
        "killed_in_round": crash and crash.round,
        "snapshots_deleted": crash and crash.snapshots_deleted,
        "seconds_to_recover": crash and round(crash.seconds_to_recover, 2),
        "players": [
            {"name": bot.player.name, "tally": bot.tally, "wallet": bot.wallet}
            for bot in report.bots
        ],
    }


class Display:
    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False)

    def show(self, happened: Round | Crash, report: Report) -> None:
        if isinstance(happened, Crash):
            same = "the same table" if happened.rebuilt_identical else "A DIFFERENT TABLE"
            self._console.print(
                f"Killed the table service in round {happened.round}, with "
                f"{happened.submitted_before} of {len(report.bots)} hands set, and deleted its "
                f"snapshots.\n{happened.seconds_to_recover:.1f} s later it had rebuilt {same} "
                "from the log.\n",
                style="yellow",
            )
        else:
            self._round(happened, {bot.player.id: bot.player.name for bot in report.bots})

    def _round(self, round: Round, names: dict[str, str]) -> None:
        title = f"Round {round.number} ({round.reference}), bet {round.showdown.terms.bet:,}"
        self._console.print(title, style="bold")
        for hand in round.hands:
            line = Text.assemble(
                f"  {names[hand.player_id]:<7}",
                _cards(hand.high),
                " | ",
                _cards(hand.low),
                _chips(hand.chips, width=7),
                (f"  {hand.high_value.description} | {hand.low_value.description}", "dim"),
            )
            self._console.print(line, soft_wrap=True)
        self._console.print()

    def summary(self, report: Report) -> None:
        table = Table("player", box=None)
        for heading in ("began with", "own tally", "wallet", "matches"):
            table.add_column(heading, justify="right")
        for bot in report.bots:
            figures = f"{bot.starting_chips:,}", _chips(bot.tally), f"{bot.wallet:,}"
            table.add_row(bot.player.name, *figures, "yes" if bot.wallet_matches else "NO")
        self._console.print(table)
        self._console.print(
            f"\nSettled {report.rounds_settled} of {report.rounds_played} rounds. "
            f"Events via Kafka: {report.events_via_kafka}; via the log: {report.events_via_log}. "
            f"The ledger sums to {report.ledger_total}.",
            soft_wrap=True,
        )


def _cards(names: Sequence[str]) -> Text:
    return Text(" ").join(Text(name, "red" if name[1] in "dh" else "") for name in names)


def _chips(chips: int, width: int = 0) -> Text:
    style = "green" if chips > 0 else "red" if chips < 0 else ""
    return Text((f"{chips:+,}" if chips else "0").rjust(width), style)
