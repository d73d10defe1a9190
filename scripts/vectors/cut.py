"""The vectors of the cut: commitments, and one locked round down to its cards."""

import json
from base64 import b64encode

from paigow_rules import cut_commitment, shuffle, spell
from tests.tools.audit import made_logs as made

from .cases import CHIPS, opened


def cut_vectors() -> dict[str, object]:
    game = opened(cuts=True, seats=4).sit(made.ANN, made.BEN, chips=CHIPS)
    game.sit(made.CAT, chips=CHIPS, old=True).sit(made.DAN, chips=CHIPS).play(1)
    game.lock().cut(missing=[made.BEN]).finish_round()
    lines = list(made.export_lines([game.events]))
    locked, ended = (made.the(game.events, kind, 2) for kind in ("round_locked", "showdown"))
    lock, showdown = locked.round_locked, ended.showdown
    shares = {each.player_id: each.value.hex() for each in showdown.entropy[len(lock.entropy) :]}
    witnessed = {
        "reference": f"{game.table.id}-{lock.round}",
        "seedHash": b64encode(lock.seed_hash).decode(),
        "entropy": b64encode(game.shares[lock.cutters[0].commitment]).decode(),
    }
    return {
        "about": "Specified in docs/shuffle.md. The export is of this round and the one before.",
        "public_key": made.PUBLIC_KEY.hex(),
        "commitments": [
            {"share": share.hex(), "commitment": cut_commitment(share).hex()}
            for share in (bytes(range(32)), bytes(32), b"\xff" * 32)
        ],
        "round": {
            "number": lock.round,
            "seed_hash": lock.seed_hash.hex(),
            "revealed": [each.value.hex() for each in lock.entropy],
            "cutters": [
                {
                    "player_id": each.player_id,
                    "commitment": each.commitment.hex(),
                    "share": shares.get(each.player_id),
                }
                for each in lock.cutters
            ],
            "seed": showdown.seed.hex(),
            "entropy": [each.value.hex() for each in showdown.entropy],
            "deck": spell(shuffle(showdown.seed, [each.value for each in showdown.entropy])),
            "hands": [" ".join(hand.cards) for hand in showdown.hands],
        },
        "receipts_file": json.loads(
            made.receipts_text(map(made.receipt, (locked, ended)), [witnessed])
        ),
        "export": lines,
    }
