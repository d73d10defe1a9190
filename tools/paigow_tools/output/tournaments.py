"""Words for tournaments."""

from paigow_api.v1 import events_pb2 as events

_CANCELLED = {
    events.CANCELLATION_BY_HOST: "by its host",
    events.CANCELLATION_BY_STAFF: "by the staff",
    events.CANCELLATION_TOO_FEW_ENTRANTS: "for want of entrants",
    events.CANCELLATION_MISSED_START: "as the service was away at its start",
    events.CANCELLATION_NOBODY_PLACED: "as nobody played enough to take a place",
}


def why_cancelled(cause: events.Cancellation.ValueType) -> str:
    return _CANCELLED.get(cause, "for no known cause")
