"""Matches showdowns, leaves and places with each other, once all segments have been read."""

import sqlite3

from paigow_api.tree.merkle import HASH_BYTES
from paigow_tools.audit.archive.verdict import ArchiveVerdict
from paigow_tools.audit.findings import Rule
from paigow_tools.output.text import counted

_INDEXES = """
    CREATE INDEX marks_by_event ON marks (table_id, seq);
    CREATE INDEX leaves_by_event ON leaves (table_id, seq, tree, position);
    CREATE INDEX places_by_event ON places (table_id, tree, seq);
"""
_OF_TABLES = "FROM leaves l WHERE table_id > ''"
_IS_ARCHIVED = "seq <= coalesce((SELECT max(seq) FROM marks WHERE table_id = l.table_id), 0)"
_ITS_LEAF = "SELECT 1 FROM leaves l WHERE (l.table_id, l.seq) = (m.table_id, m.seq)"
_ITS_MARK = "SELECT 1 FROM marks m WHERE (l.table_id, l.seq) = (m.table_id, m.seq)"

# Each query selects a `table_id` and a `seq` for which its sentence holds.
_CONTRADICTIONS = {
    "it is not what its leaf in the tree says": f"""
        FROM marks m WHERE EXISTS (
            {_ITS_LEAF} AND (l.round <> m.round OR substr(l.leaf, -length(m.leaf)) <> m.leaf)
        )
    """,
    "it is in the archive twice": "FROM marks GROUP BY table_id, seq HAVING count(*) > 1",
    "its leaf comes too early in the tree": f"""
        FROM (
            SELECT table_id, seq, position,
                lag(position) OVER (PARTITION BY table_id, tree ORDER BY seq) AS before
            {_OF_TABLES}
        ) WHERE position < before
    """,
    "its place is a repeat, or out of order": """
        FROM (
            SELECT table_id, seq,
                lag(seq) OVER (PARTITION BY table_id, tree ORDER BY rowid) AS before
            FROM places
        ) WHERE seq <= before
    """,
    "its place is not where the tree has its leaf": f"""
        FROM places m WHERE EXISTS (
            {_ITS_LEAF} AND l.tree = m.tree AND (l.position, l.round) <> (m.position, m.round)
        )
    """,
}
# A lost segment would account for any of these.
_ABSENCES = {
    "its segment's checkpoint has no leaf for it": f"""
        FROM marks m WHERE NOT EXISTS ({_ITS_LEAF} AND l.tree = m.tree AND position < m.size)
    """,
    "the tree has a showdown or closing here, and the archived log has none": f"""
        {_OF_TABLES} AND {_IS_ARCHIVED} AND NOT EXISTS ({_ITS_MARK})
    """,
    "it has a place, and is no archived showdown or closing with a leaf": f"""
        FROM places m WHERE NOT EXISTS ({_ITS_LEAF} AND l.tree = m.tree)
            OR NOT EXISTS (SELECT 1 FROM marks WHERE (table_id, seq) = (m.table_id, m.seq))
    """,
    "it has no place, and a later one has": f"""
        {_OF_TABLES} AND seq < (
            SELECT min(seq) FROM places p
            WHERE (p.table_id, p.tree) = (l.table_id, l.tree) AND p.seq >= l.seq
        )
    """,
}
_SHARED_PLACES = f"""
    SELECT min(position), max(position), max(table_id) FROM leaves WHERE position > 0
    GROUP BY tree, substr(leaf, 1, {HASH_BYTES}) HAVING count(*) > 1
"""
_SHARED_IDS = "SELECT entry_id FROM entries GROUP BY entry_id HAVING count(*) > 1"
_NOT_ARCHIVED = f"""
    SELECT table_id, min(seq), count(*) {_OF_TABLES} AND tree = ? AND NOT EXISTS ({_ITS_MARK})
    GROUP BY table_id
"""
_MINTED = "SELECT count(*) FROM leaves WHERE table_id = '' AND tree = ? AND position > 0"
_OUTSIDE = f"""
    SELECT count(*) FROM marks m WHERE NOT EXISTS ({_ITS_LEAF} AND l.tree = ? AND position < ?)
"""


def match_all(sql: sqlite3.Connection, verdict: ArchiveVerdict) -> None:
    tally = verdict.tally
    sql.executescript(_INDEXES)
    # One change spoils every later leaf of its table, so each fault is reported once for a table.
    for detail, found in (_CONTRADICTIONS | ({} if verdict.losses else _ABSENCES)).items():
        query = (
            f"SELECT table_id, min(seq), count(*) FROM (SELECT table_id, seq {found}) GROUP BY 1"
        )
        for table_id, seq, count in sql.execute(query):
            more = f"; the same goes for {counted(count - 1, 'later one')}" * (count > 1)
            tally.find(table_id, seq, Rule.TREE, detail + more)
    for one, other, table_id in sql.execute(_SHARED_PLACES):
        detail = f"leaves {one:,} and {other:,} have one place, so one thing has two versions"
        tally.find(table_id, 0, Rule.TREE, detail)
    for (entry_id,) in sql.execute(_SHARED_IDS):
        tally.find("", 0, Rule.LEDGER, f"more than one entry has the id {entry_id}")
    _count(sql, verdict)


def _count(sql: sqlite3.Connection, verdict: ArchiveVerdict) -> None:
    counts = verdict.tally.counts
    (counts["tables"],) = sql.execute("SELECT count(DISTINCT table_id) FROM marks").fetchone()
    for number, tree in verdict.trees.items():
        if tree is verdict.last_tree:
            (counts["minted_leaves"],) = sql.execute(_MINTED, [number]).fetchone()
            (counts["outside_last_tree"],) = sql.execute(_OUTSIDE, (number, tree.size)).fetchone()
            for table_id, seq, count in sql.execute(_NOT_ARCHIVED, [number]):
                counts["leaves_not_archived"] += count
                verdict.tally.note("tables_not_archived", f"{table_id} from event {seq}")
