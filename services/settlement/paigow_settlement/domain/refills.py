"""Decides who may have the daily refill, and how many chips it brings."""

from typing import NamedTuple

from paigow_api.errors import Reason, Refusal

REFILL_EVERY_MS = 24 * 60 * 60 * 1000


class RefillRule(NamedTuple):
    below: int
    up_to: int

    @property
    def broke_below(self) -> int:
        return min(self.below, self.up_to)

    def allows(self, total: int, refilled_at_ms: int, now_ms: int) -> bool:
        return now_ms >= refilled_at_ms + REFILL_EVERY_MS and total < self.broke_below

    def chips_due(self, total: int, refilled_at_ms: int, now_ms: int) -> int:
        """Returns the refill of a player who has `total` chips in all, or refuses it."""
        if total >= (limit := self.broke_below):
            message = f"you have {total:,} chips, and the refill is for those under {limit:,}"
            raise Refusal(Reason.NOT_BROKE, message, chips=total, limit=limit)
        if now_ms < (next_at_ms := refilled_at_ms + REFILL_EVERY_MS):
            raise Refusal(Reason.REFILL_USED, "the refill comes once a day", next_at_ms=next_at_ms)
        return self.up_to - total
