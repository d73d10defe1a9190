"""The tree's arithmetic and formats. tests/system/checkpoints checks them against Go's."""

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.tree import leaves
from paigow_api.tree.merkle import EMPTY_ROOT, is_included, is_prefix
from paigow_api.tree.notes import LOG, BadNote, Checkpoint, Key, Note
from paigow_api.tree.tiles import ENTRIES, WIDTH, Tile, bundle, unbundle
from tests.support.trees import root_of, tree_of_numbers

SIGNER = Ed25519PrivateKey.from_private_bytes(bytes(32))
KEY = Key("paigow/ab12", LOG, SIGNER.public_key().public_bytes_raw())
NOTE = Note.signed(Checkpoint(KEY.name, 7, bytes(range(32))), [SIGNER])


def leaf(index):
    return b"leaf %d" % index


def spoilt(proof):
    yield [*proof, bytes(32)]
    for at in range(len(proof)):
        yield proof[:at] + proof[at + 1 :]
        yield [*proof[:at], bytes(32), *proof[at + 1 :]]


async def test_in_small_trees_every_proof_holds_and_no_changed_one_does():
    roots = [root_of([leaf(index) for index in range(size)]) for size in range(19)]
    for size in range(1, 19):
        reader, root = tree_of_numbers(size)
        assert root == roots[size]
        for n in range(size):
            proof = await reader.inclusion_proof(n)
            assert is_included(leaf(n), n, proof, size, root)
            assert not is_included(leaf(n + 1), n, proof, size, root)
            assert not is_included(leaf(n), n + 1, proof, size, root)
            assert not any(is_included(leaf(n), n, bad, size, root) for bad in spoilt(proof))
        for old in range(size + 1):
            proof = await reader.consistency_proof(old)
            assert is_prefix(old, roots[old], proof, size, root)
            assert not is_prefix(old, bytes(32), proof, size, root)
            assert old in (0, size) or not is_prefix(size, root, proof, old, roots[old])
            assert not any(is_prefix(old, roots[old], bad, size, root) for bad in spoilt(proof))
    assert roots[0] == EMPTY_ROOT


async def test_proofs_cross_three_levels_of_tiles():
    size = WIDTH**2 + WIDTH + 3
    reader, root = tree_of_numbers(size)
    assert root == root_of([leaf(index) for index in range(size)])
    for n in (1, 255, 256, 257, 40_000, 65_535, 65_536, 65_537, size - 1):
        assert is_included(leaf(n), n, await reader.inclusion_proof(n), size, root)
        old_root = (await reader.frontier(n)).root()
        assert is_prefix(n, old_root, await reader.consistency_proof(n), size, root)


@pytest.mark.parametrize(
    ("tile", "path"),
    [
        (Tile(0, 0), "tile/0/000"),
        (Tile(2, 1_234_067, 9), "tile/2/x001/x234/067.p/9"),
        (Tile(ENTRIES, 1000, 255), "tile/entries/x001/000.p/255"),
    ],
)
def test_a_tile_has_one_path(tile, path):
    assert (tile.path, Tile.at(path)) == (path, tile)


def test_no_other_path_names_a_tile():
    odd = ("0/1", "0/x000/001", "0/000.p/0", "0/000.p/256", "0/000.p/300", "00/000", "0/000/")
    assert [Tile.at(f"tile/{path}") for path in odd] == [None] * len(odd)


def test_a_bundle_that_is_cut_short_is_refused():
    data = bundle([b"a", bytes(300)])
    assert unbundle(data) == [b"a", bytes(300)]
    with pytest.raises(ValueError, match="cut short"):
        unbundle(data[:-1])


def test_a_signature_holds_only_for_its_checkpoint_and_key():
    assert (Note.parse(str(NOTE)), Key.parse(f" {KEY}\n")) == (NOTE, KEY)
    assert NOTE.is_signed_by_any([bytes(32), KEY.public])
    assert not NOTE.is_signed_by_any([bytes(32)])
    assert not Note.parse(str(NOTE).replace("\n7\n", "\n8\n")).signature_by(KEY)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (NOTE.checkpoint.body, "does not start with an origin"),
        (str(NOTE).replace("\n7\n", "\n07\n"), "does not start with an origin"),
        (str(NOTE)[:-1], "whole lines of signatures"),
        (str(NOTE).replace("—", "-"), "not a signature"),
        (str(NOTE) * 1000, "longer than"),
    ],
    ids=range(5),
)
def test_a_malformed_note_is_refused_with_the_cause(text, cause):
    with pytest.raises(BadNote, match=cause):
        Note.parse(text)


def test_the_first_leaf_names_the_tree_before():
    for previous in (None, NOTE.checkpoint):
        first = leaves.first_leaf("paigow/cd34", previous)
        assert leaves.previous_checkpoint("paigow/cd34", first) == previous
    with pytest.raises(BadNote, match="its own origin"):
        leaves.previous_checkpoint("paigow/cd3", first)
