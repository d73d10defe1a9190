"""One replica's way to the store. A call that is on its way lands even if its sender has died."""

from paigow_runtime.outages import Outage
from paigow_table.engine.storage import Store


def at_once(call):
    """Runs a call to the in-memory store, which never waits."""
    try:
        call.send(None)
    except StopIteration as ended:
        return ended.value
    raise AssertionError("the in-memory store waited")


class StoreLink:
    def __init__(self, world):
        self.is_cut = False
        self.store = Store(*(_Remote(part, self._call) for part in world.store))
        self._world, self._loop, self._dice = world, world.loop, world.dice

    async def _call(self, method, arguments):
        dice, later = self._dice, self._loop.outside.call_later
        lands_after, is_answered = dice.latency(), True
        answered_after = lands_after + dice.latency()
        if self.is_cut or self._world.store_is_down:
            lands_after, is_answered = None, False
        elif method.__name__ != "commit":
            if dice.strikes("a query fails"):
                lands_after, is_answered = None, False
            elif dice.strikes("a query's answer is lost"):
                is_answered = False
        elif dice.strikes("a commit fails"):
            lands_after, is_answered = None, False
        elif dice.strikes("a commit succeeds unseen"):
            is_answered = False
        elif dice.strikes("a commit lands after it has failed"):
            lands_after, is_answered = answered_after + dice.short_or_long_delay(), False
        elif dice.strikes("a commit is slow"):
            lands_after = dice.short_or_long_delay()
            answered_after = lands_after + dice.latency()

        results, answered = [], self._loop.create_future()
        if lands_after is not None:
            later(lands_after, lambda: results.append(at_once(method(*arguments))))
        later(answered_after, lambda: answered.done() or answered.set_result(None))
        await answered
        if not is_answered:
            raise Outage("the connection to the store broke")
        return results[0]


class _Remote:
    def __init__(self, part, call):
        self._part, self._call = part, call

    def __getattr__(self, name):
        method = getattr(self._part, name)
        setattr(self, name, lambda *arguments: self._call(method, arguments))
        return getattr(self, name)
