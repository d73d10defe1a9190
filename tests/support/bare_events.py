"""Events that follow no rule, for tests of what only stores them."""

from paigow_api.v1.events_pb2 import BetSet, Event
from paigow_table.engine.chain import Logged


def bare(table_id, after, **kind):
    return Logged.chain(Event(table_id=table_id, seq=after.seq + 1, version=1, **kind), after)


def bet(table_id, after, amount):
    return bare(table_id, after, bet_set=BetSet(bet=amount))
