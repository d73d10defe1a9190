"""Runs the tests of `audit integrity` on each stretch of a table's rounds, once it is whole."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.follow.dossiers import StoredDossiers
from paigow_tools.audit.follow.folder import Folder
from paigow_tools.audit.follow.notices import Kind, Notices
from paigow_tools.audit.integrity.batch import STRETCH_ROUNDS, stretch_of
from paigow_tools.audit.integrity.batching import ROUNDS_AT_ONCE, scored
from paigow_tools.audit.integrity.dossiers import record
from paigow_tools.audit.integrity.rounds import Round, RoundReader
from paigow_tools.audit.integrity.scores import Test
from paigow_tools.audit.integrity.suspects import find_suspects
from paigow_tools.audit.integrity.wealth import log_odds_needed

_RIPEN = "UPDATE unexamined SET is_ripe = 1 WHERE is_ripe = 0 AND table_id = ? AND round <= ?"
_RIPE = """
    SELECT rowid, event, lacked_a_share FROM unexamined WHERE is_ripe = 1 ORDER BY table_id, round
"""


class Unexamined(NamedTuple):
    round: int
    lacked_a_share: bool
    event: bytes


def hold_until_ripe(
    folder: Folder, table_id: str, rounds: list[Unexamined], has_closed: bool
) -> None:
    rows = [(table_id, *each) for each in rounds]
    folder.sql.executemany("INSERT INTO unexamined VALUES (?, ?, ?, ?, 0)", rows)
    if has_closed:
        folder.sql.execute(_RIPEN, (table_id, float("inf")))
    elif rounds:
        folder.sql.execute(_RIPEN, (table_id, rounds[-1].round // STRETCH_ROUNDS * STRETCH_ROUNDS))


def examine_ripe(folder: Folder, at_least: int = ROUNDS_AT_ONCE) -> None:
    """Small batches cost more for each round, so it waits until there are `at_least` rounds."""
    stored = StoredDossiers(folder)
    while folder.number("SELECT count(*) FROM unexamined WHERE is_ripe = 1") >= at_least:
        with folder.step() as place:
            batch = dict(_whole_stretches(folder))
            players = {player for round in batch.values() for player in round.players}
            dossiers = {each: known for each in players if (known := stored.get(each))}
            for scores in scored(batch.values()):
                record(scores, dossiers)
            for player_id, dossier in dossiers.items():
                stored.save(player_id, dossier)
            folder.sql.executemany("DELETE FROM unexamined WHERE rowid = ?", zip(batch))
            place.progress.count("rounds_examined", len(batch))


def _whole_stretches(folder: Folder) -> Iterator[tuple[int, Round]]:
    rounds = (
        (row, round._replace(lacked_a_share=bool(lacked_a_share)))
        for row, encoded, lacked_a_share in folder.sql.execute(_RIPE)
        if (round := RoundReader().take(Event.FromString(encoded)))
    )
    count = 0
    for _, stretch in groupby(rounds, lambda each: stretch_of(each[1])):
        yield from (taken := list(stretch))
        if (count := count + len(taken)) >= ROUNDS_AT_ONCE:
            return


def name_suspects(folder: Folder) -> None:
    stored, notices = StoredDossiers(folder), Notices(folder)
    # Nobody is named until some test reaches these odds, so an honest log needs no full pass.
    if stored.any_reaches(needed := log_odds_needed(len(stored), len(Test))):
        for suspect in find_suspects(stored, needed):
            rule = f"{suspect.pattern} {suspect.role}".strip()
            if not notices.has_named(suspect.player_id, rule):
                detail = f"{suspect.title}. {suspect.evidence}"
                notices.add(Kind.SUSPECT, detail, suspect.player_id, rule=rule)
