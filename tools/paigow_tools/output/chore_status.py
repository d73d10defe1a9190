"""Words how the scheduled backup and archiver stand, for `up`, `admin status` and `doctor`."""

from paigow_api.v1.admin_pb2 import ChoreStatus
from paigow_tools.output.text import counted

_SUCCESSES = {"backup": "good backup", "archive": "whole pass of the archiver"}
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


def is_late(chore: ChoreStatus) -> bool:
    return chore.age_seconds > chore.max_age_seconds


def chore_sentence(chore: ChoreStatus) -> str:
    success, age = _SUCCESSES.get(chore.name, chore.name), about(chore.age_seconds)
    if chore.ever_done:
        return f"the last {success} was {age} ago"
    return f"there has been no {success} in the {age} since it was scheduled"


def about(seconds: float) -> str:
    """Writes a length of time in the largest unit of which it has two or more."""
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1]), ("second", 1))
    return counted(int(seconds // size), unit)
