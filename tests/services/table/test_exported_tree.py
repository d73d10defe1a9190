"""The checkpoint and the leaves that an export gets, whatever state the tree is in."""

import pytest

from paigow_api.tree.merkle import is_included
from paigow_api.tree.notes import Note
from paigow_table.rpc.export_tree import MAX_STEPS, ExportedTree
from paigow_table.tree import new_leaves
from tests.support.bare_trees import BareTree


@pytest.fixture
def bare(database):
    return BareTree(database)


async def test_it_covers_the_latest_round_and_nothing_that_came_after_it_was_taken(bare):
    keeper = await bare.keeper()
    await bare.play("A", 3)
    tree = await ExportedTree.latest(keeper, whole=False)
    await bare.play("A", 2)
    await keeper.step()
    claim, leaves = await tree.checkpoint(), await tree.leaves("A", 1, 99)
    _, size, root = Note.parse(claim.note).checkpoint
    assert [each.leaf for each in leaves] == bare.due["A"][:3]
    for each in (claim.first_leaf, *leaves):
        assert is_included(each.leaf, each.index, each.hashes[:], size, root)


async def test_it_does_not_wait_for_a_tree_that_is_still_filling(bare, monkeypatch):
    monkeypatch.setattr(new_leaves, "LEAVES_AT_ONCE", 2)
    await bare.play("A", 20)
    tree = await ExportedTree.latest(await bare.keeper(), whole=True)
    assert (await tree.checkpoint()).filling
    assert len(await tree.leaves("A", 1, 99)) == 2 * MAX_STEPS


async def test_a_tree_that_cannot_grow_still_gives_its_last_checkpoint(bare):
    keeper = await bare.keeper()
    await bare.play("A")
    await keeper.step()
    note, _ = await bare.published()
    await bare.play("A")
    await bare.database.execute("UPDATE trees SET root = 'damaged'")
    tree = await ExportedTree.latest(await bare.keeper(), whole=True)
    assert (await tree.checkpoint()).note == str(note)
    assert len(await tree.leaves("A", 1, 99)) == 1


async def test_a_tree_that_stopped_before_its_first_checkpoint_gives_none(bare):
    keeper = await bare.keeper()
    await bare.play("A")
    await bare.store.begin(keeper.epoch)
    await bare.database.execute("UPDATE trees SET lost = 'paigow/x\n9\nroot\n'")
    tree = await ExportedTree.latest(keeper, whole=False)
    claim = await tree.checkpoint()
    assert (claim.note, await tree.leaves("A", 1, 99)) == ("", [])
    assert claim.SerializeToString()
