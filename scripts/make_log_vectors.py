"""Writes tests/vectors/log.json. From the repository's root: python -m scripts.make_log_vectors"""

import json
from base64 import b64decode, b64encode
from hashlib import sha256
from pathlib import Path

from paigow_table.domain import commands
from tests.tools.audit import made_logs as made


def main() -> None:
    game = made.Game().sit(made.ANN, made.BEN, chips=1000).play(2)
    game.do(commands.Stand(made.BEN))
    events, lines = game.events, list(made.export_lines([game.events]))
    manifest = json.loads(lines[-1])["manifest"]
    witnessed = {
        "reference": f"{game.table.id}-2",
        "seedHash": b64encode(made.the(events, "round_dealt").round_dealt.next_seed.hash).decode(),
        "entropy": b64encode(made.the(events, "hand_submitted").hand_submitted.entropy).decode(),
    }
    kept = made.the(events, "hand_submitted", 3), made.the(events, "showdown", 2)
    vectors = {
        "about": "Specified in docs/log-format.md. The private key is for tests only.",
        "private_key": made.OPERATOR.private_bytes_raw().hex(),
        "public_key": made.PUBLIC_KEY.hex(),
        "event_hashes": [sha256(encoded).hexdigest() for encoded in made.chained(events)],
        **{name: b64decode(manifest[name]).hex() for name in ("tables_digest", "ledger_digest")},
        "export": lines,
        "receipts_file": json.loads(made.receipts_text(map(made.receipt, kept), [witnessed])),
    }
    Path("tests/vectors/log.json").write_text(json.dumps(vectors, indent=2) + "\n")


if __name__ == "__main__":
    main()
