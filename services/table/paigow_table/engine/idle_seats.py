"""Times the seats that are idle while a person waits. Like absence, that is not in the log."""

from paigow_runtime.clock import Clock
from paigow_table.domain.seating import idle_players
from paigow_table.domain.state import PlayerId, Table


class IdleSeats:
    def __init__(self, table: Table, clock: Clock) -> None:
        self._clock = clock
        self.until_ms: dict[PlayerId, int] = {}
        """When each seat that is idle now may be freed."""
        self._paused_ms: dict[PlayerId, int] = {}
        """The time that was left to those who are no longer idle, but have not played since."""
        self.follow(table)

    @property
    def due_ms(self) -> int | None:
        return min(self.until_ms.values(), default=None)

    def overdue(self, now_ms: int) -> frozenset[PlayerId]:
        return frozenset(player for player, until in self.until_ms.items() if until <= now_ms)

    def restart(self) -> None:
        self.until_ms, self._paused_ms = {}, {}

    def follow(self, table: Table) -> None:
        if all(waiter.bot for waiter in table.waiting.values()):
            self.restart()
            return
        now = self._clock.now_ms()
        left = self._paused_ms | {player: until - now for player, until in self.until_ms.items()}
        # Only a round gives the time back, so that sitting in for a moment does not keep a seat.
        left = {p: ms for p, ms in left.items() if p in table.seats and not table.is_in_round(p)}
        self.until_ms = {p: now + left.pop(p, table.idle_seat_ms) for p in idle_players(table)}
        self._paused_ms = left
