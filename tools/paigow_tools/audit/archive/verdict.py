"""The outcome of verifying an archive, with what an archive cannot show."""

from dataclasses import dataclass, field

from paigow_api.tree.notes import Note
from paigow_tools.audit.checks.verdict import Verdict
from paigow_tools.audit.findings import Rule
from paigow_tools.output.text import counted, local_time, printable

TREES_NAMED = 5

# Each count maps to the noun for what it counts, and to what goes unchecked for those.
_PASSED_OVER = {
    "other_history": ("sealed segment", "{} of another history, such as a restore leaves behind"),
    "unsealed": ("segment", "{} with no seal, such as a stopped archiver leaves behind"),
    "strays": ("file", "{} with a name that no archiver gives"),
}


@dataclass
class ArchivedTree:
    origin: str
    unbroken: int = 0
    """How many leaves it has from the first, with no gap."""
    is_short: bool = False
    """A segment has events under a checkpoint whose leaves had not all come."""
    checkpoints: int = 0
    """How many of the headers' checkpoints the leaves lead to."""
    note: str = ""
    """The last of those."""
    is_proved: bool = False
    """That one covers every leaf that the archive has."""

    @property
    def size(self) -> int:
        return Note.parse(self.note).checkpoint.size if self.note else 0


@dataclass
class ArchiveVerdict(Verdict):
    url: str = ""
    segments: int = 0
    bytes: int = 0
    last_segment: str = ""
    last_ms: int = 0
    damaged: list[tuple[str, str]] = field(default_factory=list)
    """Each has a segment's name, and what is wrong with it."""
    losses: int = 0
    """How many times a segment, or a run of them, could not be read."""
    trees: dict[int, ArchivedTree] = field(default_factory=dict)
    cosigned_ms: dict[str, int] = field(default_factory=dict)

    def damage(self, segment: str, how: str) -> None:
        self.damaged.append((segment, how))
        self.tally.find("", 0, Rule.SEGMENT, f"segment {segment} {how}")

    @property
    def last_tree(self) -> ArchivedTree | None:
        """The newest whose leaves lead to a checkpoint."""
        newest_first = sorted(self.trees, reverse=True)
        return next((tree for each in newest_first if (tree := self.trees[each]).note), None)

    @property
    def caveat(self) -> str:
        caveats = []
        if self.comparison and self.comparison.unsettled:
            caveats.append("it cannot settle whether it extends the earlier checkpoint")
        if self.cosigned_ms and self.tally.counts["outside_last_tree"]:
            caveats.append("a part of it is not under the checkpoint that was cosigned")
        return f"The archive is sound, but {', and '.join(caveats)}" if caveats else ""

    @property
    def unchecked(self) -> dict[str, str]:
        gaps = super().unchecked
        if not self.key_is_trusted:
            gaps["no_trusted_key"] = (
                "That the operator signed this. An archive has no keys, so without --key no "
                "signature was checked, and whoever can write to it could have made all of it."
            )
        return gaps

    def _unproved(self) -> dict[str, str]:
        gaps, counts = {}, self.tally.counts
        if self.losses:
            gaps["lost_segments"] = (
                "What the segments that cannot be read held, and whether anything else is absent."
            )
        if open_trees := [tree for tree in self.trees.values() if not tree.is_proved]:
            starts = ", ".join(
                f"{printable(tree.origin)} from leaf {tree.size:,}"
                for tree in open_trees[:TREES_NAMED]
            )
            gaps["leaves_unproved"] = f"That a signed checkpoint has the leaves of {starts}."
        if outside := counts["outside_last_tree"]:
            marks = counted(outside, "showdown or closing", "showdowns and closings")
            gaps["outside_last_tree"] = f"That the last checkpoint covers {marks}."
        if leaves := counts["leaves_not_archived"]:
            gaps["not_archived"] = (
                f"The events of {counted(leaves, 'leaf', 'leaves')}, which are not here. They "
                "should still be in Postgres, and only a whole export shows that: "
                f"{self.examples('tables_not_archived')}."
            )
        minted = counted(counts["minted_leaves"], "leaf", "leaves")
        gaps["wallets"] = (
            f"Wallets, and the {minted} that it gives to minted entries, which stay in Postgres. "
            "Only a whole export proves those."
        )
        gaps["later_segments"] = (
            "Whether later segments were removed together with their seals. The last here is of "
            f"{local_time(self.last_ms)}, and `paigow doctor` compares it with the database."
        )
        if not self.cosigned_ms:
            gaps["no_witness"] = (
                "That others were shown the same checkpoints. Demand a cosignature (--witness), or "
                "compare with a checkpoint that you kept (--extends)."
            )
        for what, (noun, gap) in _PASSED_OVER.items():
            if number := counts[what]:
                gaps[what] = f"{gap.format(counted(number, noun))}: {self.examples(what)}."
        return gaps

    def as_json(self) -> dict[str, object]:
        trees = [
            {
                "origin": tree.origin,
                "size": tree.size,
                "checkpoint": tree.note,
                "checkpoints": tree.checkpoints,
            }
            for _, tree in sorted(self.trees.items())
        ]
        archive = {
            "url": self.url,
            "segments": self.segments,
            "bytes": self.bytes,
            "last_segment": self.last_segment,
            "last_ms": self.last_ms,
            "damaged": [{"segment": name, "detail": how} for name, how in self.damaged],
            **{name: self.tally.counts[name] for name in ("lines", "leaves_not_archived")},
            "trees": trees,
            "cosigned_ms": self.cosigned_ms,
            **self._described(_PASSED_OVER),
        }
        return {**super().as_json(), "archive": archive}
