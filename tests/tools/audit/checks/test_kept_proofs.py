"""The checkpoints and proofs in a player's download, alone and beside an export."""

import json
from base64 import b64encode

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.tools.audit.made_logs import ANN, BEN, PUBLIC_KEY, Game, receipt, receipts_text, the
from tests.tools.audit.made_proofs import Export, Tree, proof_of, rewritten, starting_chips

ENTRIES = starting_chips()
EVENTS = Game().sit(ANN, BEN).play(2).events
TREE = Tree([EVENTS], ENTRIES)
FORK = Tree([rewritten(Game().sit(ANN, BEN).play(1)).events], ENTRIES)
STRANGER = Ed25519PrivateKey.from_private_bytes(bytes(32))
LAST = len(TREE.leaves) - 1


def proof(**changes):
    hashes = [b64encode(each).decode() for each in proof_of(TREE.leaves, LAST)]
    leaf = b64encode(TREE.leaves[LAST]).decode()
    return {"index": LAST, "leaf": leaf, "hashes": hashes, **changes}


@pytest.fixture
def verified(audit, save):
    def run(*tree, export=None):
        receipts = [receipt(the(EVENTS, "showdown", nth)) for nth in (1, 2)]
        kept = save(json.dumps({**json.loads(receipts_text(receipts)), "tree": tree}), "kept")
        files = [save(export), "--receipts", kept] if export else [kept]
        return json.loads(audit("verify", *files, "--key", PUBLIC_KEY.hex(), "--json").stdout)

    return run


def test_a_proof_is_counted_and_a_round_without_one_is_named(verified):
    said = verified({"checkpoint": TREE.note(), "proofs": [proof()]})
    assert (said["sound"], said["kept_proofs"]) == (True, 1)
    assert said["unchecked"]["no_kept_proof"].endswith("-1.")


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ([{"checkpoint": TREE.note(), "proofs": [proof(index=1)]}], "does not lead to"),
        ([{"checkpoint": TREE.note(signer=STRANGER)}], "no trusted key signs"),
        ([{"checkpoint": TREE.note()}, {"checkpoint": FORK.note()}], "has two trees of"),
    ],
)
def test_a_false_proof_or_checkpoint_is_a_finding(verified, tree, cause):
    (finding,) = verified(*tree)["findings"]
    assert cause in finding["detail"]


def test_an_export_is_held_to_the_checkpoint_that_the_player_was_shown(verified):
    longer = Export([Game().sit(ANN, BEN).play(3).events], ENTRIES).lines()
    assert verified({"checkpoint": TREE.note()}, export=longer)["sound"]
    (finding,) = verified({"checkpoint": FORK.note()}, export=longer)["findings"]
    assert "has two trees of" in finding["detail"]


@pytest.mark.parametrize(
    ("kept", "cause"),
    [
        ({"checkpoint": "x"}, "checkpoint 1 does not start with an origin"),
        ({"checkpoint": 5}, "checkpoint 1 is not text"),
        ({"checkpoint": TREE.note(), "proofs": [proof(index="x")]}, "a proof that is not"),
        ({"checkpoint": TREE.note(), "more": 1}, 'checkpoint 1 has "more"'),
        ([], 'its "tree" is not a list of objects'),
    ],
)
def test_a_malformed_checkpoint_is_refused_with_the_cause(verified, kept, cause):
    assert cause in verified(kept)["unreadable"]
