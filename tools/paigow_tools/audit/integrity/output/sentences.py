"""Holds what the terminal and the page both say."""

from paigow_tools.audit.integrity.evening import Evening
from paigow_tools.audit.integrity.examination import Report
from paigow_tools.audit.integrity.suspects import Suspect
from paigow_tools.audit.integrity.wording import listed, odds_in_words
from paigow_tools.output.text import counted, printable

OPPONENT_HEADINGS = ("opponent", "rounds", "won from", "lost to", "net", "gave up")
UNSEEN = (
    "It cannot see a dumper who plays no worse than a beginner, or partners who only show each "
    "other their cards. It takes the rounds as shown; `paigow audit verify` checks them."
)


def headline(report: Report) -> str:
    named = len({suspect.player_id for suspect in report.suspects})
    among = " among this player and those they met" if report.evening else ""
    if not named:
        return f"Nobody is named{among}"
    return f"{counted(named, 'player')} {'deserves' if named == 1 else 'deserve'} a look{among}"


def scope(report: Report) -> str:
    return (
        f"Examined {counted(report.rounds, 'round')} of {counted(len(report.dossiers), 'player')}; "
        f"{report.lacked_a_share:,} of the shuffles lacked a share. An alarm takes odds of "
        f"{odds_in_words(report.log_odds_needed)} against chance, so that honest play raises one "
        "for at most one log in 100."
    )


def spoilers(report: Report) -> str:
    if not report.spoilers:
        return ""
    return f"Throwing hands against all comers, which feeds nobody: {listed(report.spoilers)}."


def facts(suspect: Suspect) -> dict[str, str]:
    return {
        "Odds against chance": odds_in_words(suspect.log_odds),
        "Chips at stake": f"{suspect.chips:,}",
        "Rounds to replay": " ".join(suspect.rounds),
    }


def evening_headline(evening: Evening) -> str:
    played = f"{counted(evening.rounds, 'round')} at {counted(len(evening.tables), 'table')}"
    return f"{printable(evening.player_id)}: {evening.chips:+,} chips in {played}"


def evening_facts(evening: Evening) -> dict[str, str]:
    deviations = evening.luck_deviations
    usual = "within the usual" if abs(deviations) < 2 else "unusual"
    said = {
        "Luck": f"{evening.luck:+,} chips, had the solver set every hand. That is "
        f"{deviations:+.1f} standard deviations: {usual}.",
        "Their settings": f"{evening.own_settings:+,} chips beside the solver's. They gave up "
        f"{evening.gave_up / evening.rounds:.3f} bets a hand to each opponent, which was "
        f"expected to cost {evening.gave_up_chips:,.0f} chips.",
        "Others' settings": f"{evening.others_settings:+,} chips, from opponents who did not set "
        "as the solver would.",
        "Costliest settings": ", ".join(
            f"{reference} ({chips:,.0f} chips)" for chips, reference in evening.costliest
        ),
        "Set for them": f"{counted(evening.set_for_them, 'hand')}, at the time limit or on leaving",
        "Lacking a share": counted(evening.lacked_a_share, "shuffle"),
    }
    return {title: text for title, text in said.items() if text}


def opponent_rows(evening: Evening) -> list[list[str]]:
    return [
        [
            printable(each.player_id),
            f"{each.rounds:,}",
            f"{each.chips_from:,}",
            f"{each.chips_to:,}",
            f"{each.chips_from - each.chips_to:+,}",
            f"{each.gave_up / each.rounds:.3f}",
        ]
        for each in evening.by_loss()
    ]
