"""The outcome of verifying a file, with what it could not check."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from paigow_api.v1.audit_pb2 import Manifest
from paigow_tools.audit.findings import Remark, Tally
from paigow_tools.audit.format.records import readable
from paigow_tools.output.text import counted

COUNTS = (
    "tables",
    "events",
    "rounds",
    "entries",
    "receipts",
    "witnessed_seeds",
    "witnessed_entropy",
)
REMARKS = {
    Remark.UNCUT: "Rounds that no person cut",
    Remark.MISSED_CUT: "Missed cuts",
    Remark.OWN_SHARE_MISSED: "Own shares sent and left out",
    Remark.UNLOCKED: "Deals that skipped the lock",
    Remark.VOIDED_LOCK: "Locked rounds voided undealt",
    Remark.VOIDED: "Voided rounds",
    Remark.DEALER_RESET: "Dealer resets",
    Remark.WITHHELD: "Withheld reveals",
    Remark.NO_ENTROPY: "Rounds without player entropy",
    Remark.TIMED_OUT: "Hands set at the time limit",
    Remark.LOST_RECEIPT: "Receipts lost in a restore",
}
OF_THE_CUT = (
    Remark.UNCUT,
    Remark.MISSED_CUT,
    Remark.UNLOCKED,
    Remark.VOIDED_LOCK,
    Remark.OWN_SHARE_MISSED,
)
# Each count maps to the noun for what it counts, and to what goes unchecked for those.
_GAPS = {
    "mid_stream": (
        "table",
        "Seating, and whatever was committed to before the window, at {} whose start is not here",
    ),
    "state_lost": ("table", "Seating after the first finding, at {}"),
    "quarantined": ("table", "The ledger at {} that settlement has quarantined"),
    "rounds_not_yet_posted": ("round", "The ledger for {} that settlement had not yet posted"),
    "receipts_outside": ("receipt", "{} from outside the export's tables or time"),
    "lost_in_restore": (
        "receipt",
        "That the restore was needed. It took back {} that the operator did sign, and no chips "
        "moved for what they show",
    ),
    "locks_without_showdown": (
        "locked round",
        "What became of {} with no showdown here. A lock must end in a deal or a logged void",
    ),
    "witnessed_outside": ("round", "What the player saw of {} with no showdown here"),
    "witnessed_void": ("round", "What the player saw of {} made void by a dealer reset"),
    "unwitnessed": ("round", "That the seed was fixed before the deal, in {} with no seed hash"),
}


@dataclass
class Verdict:
    tally: Tally = field(default_factory=Tally)
    manifest: Manifest | None = None
    is_export: bool = True
    key_is_trusted: bool = False

    @property
    def is_sound(self) -> bool:
        return not self.tally.findings

    @property
    def loss(self) -> str:
        """What to say in place of "Sound", if a restore took back something that was signed."""
        if lost := self.tally.counts[Remark.LOST_RECEIPT]:
            return f"The log is sound, but a restore lost {counted(lost, 'signed event')}"
        return ""

    @property
    def unchecked(self) -> dict[str, str]:
        gaps = {}
        if not self.key_is_trusted:
            own = "the signatures were held only to the file's own key"
            how = own if self.is_export else "no signature was checked"
            gaps["no_trusted_key"] = f"That the operator signed this: without --key, {how}."
        if self.is_export:
            gaps["tables_left_out"] = (
                "Whether the operator left out a table, or rewrote one and signed it again. "
                "Only a player's receipt from it would show that (--receipts)."
            )
        else:
            gaps["no_export"] = (
                "Stacks, seating and the ledger, and that the log still holds these events. "
                "Give this file as --receipts beside an export."
            )
        for what, (noun, gap) in _GAPS.items():
            if number := self.tally.counts[what]:
                examples = self.examples(what)
                gaps[what] = (
                    gap.format(counted(number, noun)) + (examples and f": {examples}") + "."
                )
        return gaps

    def examples(self, what: str) -> str:
        shown = self.tally.examples.get(what, [])
        return ", ".join(shown) + (", …" if 0 < len(shown) < self.tally.counts[what] else "")

    def _described(self, remarks: Iterable[Remark]) -> dict[Remark, object]:
        counts, examples = self.tally.counts, self.tally.examples
        return {
            each: {"count": counts[each], "examples": examples.get(each, [])} for each in remarks
        }

    def as_json(self) -> dict[str, object]:
        counts = self.tally.counts
        return {
            "sound": self.is_sound,
            "key_is_trusted": self.key_is_trusted,
            **{name: counts[name] for name in COUNTS},
            "finding_count": counts["findings"],
            "findings": [finding._asdict() for finding in self.tally.findings],
            "remarks": self._described(each for each in Remark if each not in OF_THE_CUT),
            "cut": self._described(OF_THE_CUT),
            "unchecked": self.unchecked,
            "manifest": None if self.manifest is None else readable(self.manifest),
        }
