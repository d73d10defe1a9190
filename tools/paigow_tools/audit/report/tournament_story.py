"""Describes in plain English the events that only a tournament has, or that differ in one."""

from paigow_api.log import is_of_tournament_itself
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_tools.output.text import counted
from paigow_tools.output.tournaments import why_cancelled


def tell_of_tournament(event: Event, body: object, who: str) -> str:
    """Returns nothing for an event that means the same as at any table."""
    match body:
        case events.PlayersSeated():
            return f"Tournament {event.tournament_id} seats {counted(len(body.players), 'player')}"
        case events.SitOutChanged():
            return f"{who} is {'away' if body.sitting_out else 'back'}"
        case events.TournamentOpened(rules=rules):
            return f"The tournament opens: {counted(rules.rounds, 'round')}, fee {rules.fee:,}"
        case events.EntrantJoined():
            return f"{who} enters"
        case events.BuyInReserved():
            return f"{who} is asked for the fee of {body.amount:,}"
        case events.BuyInCompleted():
            return f"{who} pays the fee"
        case events.EntrantLeft():
            return f"{who} {'leaves' if body.cause == events.LEAVE_CAUSE_ASKED else 'is removed'}"
        case events.StageSeated():
            tables = ", ".join(each.table_id for each in body.tables)
            return (
                f"Stage {body.stage} is seated, at {counted(len(body.tables), 'table')}: {tables}"
            )
        case events.StageScored():
            return f"Stage {body.stage} is scored"
        case events.TournamentEnded() if body.cancelled:
            return f"The tournament is cancelled {why_cancelled(body.cancelled)}"
        case events.TournamentEnded():
            return f"The tournament pays {sum(each.chips for each in body.payments):,} in prizes"
        case events.TableClosed() if is_of_tournament_itself(event):
            return "The tournament's log closes"
    return ""
