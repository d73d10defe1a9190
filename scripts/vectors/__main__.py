"""Writes the cut's, the rules' and the must-fail vectors in tests/vectors.

From the repository's root: python -m scripts.vectors
"""

import gzip
import json
from pathlib import Path

from . import (
    cut_faults,
    event_faults,
    file_faults,
    hand_faults,
    proof_faults,
    receipt_faults,
    round_faults,
    tournament_faults,
)
from .cases import must_fail_vectors
from .cut import cut_vectors
from .rules import rules_vectors

FOLDER = Path("tests/vectors")
FAULTS = (
    file_faults,
    round_faults,
    cut_faults,
    event_faults,
    hand_faults,
    receipt_faults,
    proof_faults,
    tournament_faults,
)


def write(name: str, vectors: dict[str, object]) -> None:
    """Writes each item of a list on one line, which keeps the file small and its diffs readable."""
    members = []
    for key, value in vectors.items():
        if isinstance(value, list):
            items = ",\n".join(json.dumps(item, separators=(",", ":")) for item in value)
            members.append(f'"{key}": [\n{items}\n]')
        else:
            members.append(f'"{key}": {json.dumps(value, indent=2)}')
    (FOLDER / name).write_text("{\n" + ",\n".join(members) + "\n}\n")


def main() -> None:
    write("cut.json", cut_vectors())
    write("rules.json", rules_vectors())
    vectors, lines = must_fail_vectors(case for each in FAULTS for case in each.cases())
    write("must-fail.json", vectors)
    text = "".join(f"{line}\n" for line in lines)
    (FOLDER / "must-fail-lines.jsonl.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
