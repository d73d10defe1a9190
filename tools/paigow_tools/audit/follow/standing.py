"""How a follower stands, as its folder tells it."""

from collections.abc import Collection
from dataclasses import dataclass

from paigow_api.tree.notes import Key, Note
from paigow_runtime.clock import now_ms
from paigow_tools.audit.findings import MAX_EXAMPLES, MAX_FINDINGS
from paigow_tools.audit.follow.folder import Folder
from paigow_tools.audit.follow.notices import Kind, Notice, Notices

_OVERDUE = f"SELECT table_id, seq FROM heads WHERE is_overdue LIMIT {MAX_EXAMPLES}"


@dataclass
class Standing:
    origin: str
    leaves: int
    leaves_behind: int
    caught_up_ms: int
    is_stuck: bool
    keys: list[str]
    keys_were_given: bool
    counts: dict[str, int]
    events_not_yet_posted: int
    overdue_tables: int
    overdue: dict[str, int]
    """Some of those tables, each with its first event that lacks a leaf."""
    cosigned: dict[str, bool]
    is_filling: bool
    open: dict[str, int]
    """The number of open notices of each kind."""
    notices: list[Notice]

    @property
    def is_sound(self) -> bool:
        is_faulty = self.open[Kind.FINDING] or self.overdue or self.is_stuck
        return not is_faulty and all(self.cosigned.values())

    @property
    def exit_code(self) -> int:
        if not self.is_sound:
            return 1
        is_unfinished = self.is_filling or self.leaves_behind
        return 3 if any(self.open.values()) or is_unfinished else 0

    def as_json(self) -> dict[str, object]:
        notices = [each._asdict() for each in self.notices]
        return {"sound": self.is_sound, **vars(self), "notices": notices}


def standing_of(folder: Folder, witnesses: Collection[Key], patience_ms: int) -> Standing:
    place, notices = folder.place(), Notices(folder)
    progress, note = place.progress, place.progress.signed
    return Standing(
        origin=progress.origin,
        leaves=progress.size,
        leaves_behind=note.checkpoint.size - progress.size if note else 0,
        caught_up_ms=place.caught_up_ms,
        is_stuck=place.is_stuck,
        keys=place.keys,
        keys_were_given=place.keys_were_given,
        counts=progress.counts,
        events_not_yet_posted=folder.number("SELECT sum(last_seq - first_seq + 1) FROM unposted"),
        overdue_tables=folder.number("SELECT count(*) FROM heads WHERE is_overdue"),
        overdue=dict(folder.sql.execute(_OVERDUE)),
        cosigned={key.name: _has_cosigned(key, note, patience_ms) for key in witnesses},
        is_filling=progress.is_filling,
        open=notices.count_open(),
        notices=list(notices.open(limit=MAX_FINDINGS)),
    )


def _has_cosigned(witness: Key, note: Note | None, patience_ms: int) -> bool:
    """An old cosignature does not count, or a log that had forked could be shown standing still."""
    signature = note.signature_by(witness) if note else None
    return signature is not None and signature.cosigned_at * 1000 >= now_ms() - patience_ms
