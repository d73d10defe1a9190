"""Gathers rounds into batches of whole stretches, and scores each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from paigow_rules import PayTable
from paigow_tools.audit.integrity.batch import Batch, stretch_of
from paigow_tools.audit.integrity.rounds import Round
from paigow_tools.audit.integrity.scores import Scores

ROUNDS_AT_ONCE = 1000


def scored(rounds: Iterable[Round]) -> Iterator[Scores]:
    waiting: dict[PayTable, list[Round]] = defaultdict(list)
    count = 0
    for (_, pay_table), stretch in groupby(rounds, lambda r: (stretch_of(r), r.pay_table)):
        more = list(stretch)
        waiting[pay_table] += more
        if (count := count + len(more)) >= ROUNDS_AT_ONCE:
            yield from (Scores(Batch(each)) for each in waiting.values())
            waiting, count = defaultdict(list), 0
    yield from (Scores(Batch(each)) for each in waiting.values())
