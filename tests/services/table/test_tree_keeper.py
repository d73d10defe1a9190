"""The keeper of the tree, on Postgres. Witnesses are in tests/system/checkpoints."""

import asyncio

import pytest

from paigow_api.tree import leaves
from paigow_api.tree.merkle import is_included, is_prefix
from paigow_api.tree.notes import LOG, WITNESS, Key
from paigow_api.v1.internal_pb2 import ListMintedResponse
from paigow_api.v1.tree_pb2 import MintedEntry
from paigow_runtime.keys import Keyring, new_keyring
from paigow_runtime.outages import Outage
from paigow_table.settings import parse_witnesses
from paigow_table.store.epochs import replace_epoch
from paigow_table.tree import new_leaves
from paigow_table.tree.status import describe_tree
from tests.support.bare_trees import BareTree
from tests.support.trees import root_of

ONE, TWO = (Key(name, WITNESS, bytes([250] * 32)) for name in ("one.example", "two.example"))


@pytest.fixture
def bare(database):
    return BareTree(database)


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(new_leaves, "LEAVES_AT_ONCE", 7)
    monkeypatch.setattr(new_leaves, "TABLES_SWEPT_TO_FILL", 3)


async def catch_up(keeper):
    while await keeper.step():
        pass


async def age_all_tables(database):
    await database.execute("UPDATE heads SET changed_at = 'epoch', changed_minute = 'epoch'")


async def test_each_showdown_and_closing_gets_one_leaf_with_a_proof(bare):
    keeper = await bare.keeper()
    await bare.play("AAAAAAAA", 200)
    await bare.play("BBBBBBBB", 0)
    await keeper.step()
    old = (await bare.published())[0].checkpoint
    await bare.play("AAAAAAAA", 400, close=True)
    await bare.play("BBBBBBBB", 0, close=True)
    await keeper.step()
    await keeper.step()
    await bare.assert_whole()
    (new, _), all_leaves = await bare.published()
    reader = bare.store.reader(1, new.size)
    assert is_prefix(*old[1:], await reader.consistency_proof(old.size), *new[1:])
    assert is_included(all_leaves[300], 300, await reader.inclusion_proof(300), *new[1:])


async def test_older_rounds_are_added_while_new_ones_go_first(bare, small_steps):
    for number in range(10):
        await bare.play(f"OLD{number:05}", 3 * number, close=number % 2)
    await age_all_tables(bare.database)
    await bare.play("ZZZZZZZZ")
    keeper = await bare.keeper()
    assert await keeper.step()
    assert bare.due["ZZZZZZZZ"][0] in (await bare.published())[1]
    assert (await describe_tree(bare.database, [])).filling
    await catch_up(keeper)
    await bare.assert_whole()
    assert not (await describe_tree(bare.database, [])).filling


async def test_the_sweep_finds_a_commit_that_came_late(bare):
    await catch_up(keeper := await bare.keeper())
    await bare.play("AAAAAAAA")
    await age_all_tables(bare.database)
    await keeper.step()
    await bare.assert_whole()


async def test_rival_keepers_sign_only_prefixes_of_one_tree(bare, small_steps):
    signed, keepers = [], [await bare.keeper() for _ in range(3)]

    async def keep(keeper, table_id):
        for _ in range(15):
            await bare.play(table_id, 2)
            await keeper.step()
            signed.append(keeper._signed)

    await asyncio.gather(*(keep(keeper, str(n) * 8) for n, keeper in enumerate(keepers)))
    await catch_up(keepers[0])
    await bare.assert_whole()
    _, all_leaves = await bare.published()
    checkpoints = {note.checkpoint for note in signed if note}
    assert len(checkpoints) > 5
    assert all(root_of(all_leaves[:size]) == root for _, size, root in checkpoints)


async def test_rounds_do_not_wait_for_settlement_whose_entries_follow(bare):
    entries, is_up = [MintedEntry(entry_id=n, chips=5, salt=bytes(16)) for n in (9, 4)], False

    async def list_minted(request):
        if not is_up:
            await asyncio.Event().wait()
        return ListMintedResponse(entries=entries[request.after :])

    await bare.play("AAAAAAAA")
    await (keeper := await bare.keeper(list_minted=list_minted)).step()
    await bare.assert_whole()
    is_up = True
    await keeper.step()
    await keeper.step()
    assert (await bare.published())[1][2:] == list(map(leaves.minted_leaf, entries))


async def test_a_restore_begins_a_tree_that_names_the_old_one(bare):
    await bare.play("AAAAAAAA", 3)
    await (old_keeper := await bare.keeper()).step()
    old, old_leaves = await bare.published()
    await replace_epoch(bare.database, None)
    await bare.play("AAAAAAAA")
    await old_keeper.step()
    await catch_up(await bare.keeper())
    await bare.assert_whole()
    new, (first, *_) = await bare.published()
    assert leaves.previous_checkpoint(new.checkpoint.origin, first) == old.checkpoint
    assert new.checkpoint.origin != old.checkpoint.origin
    assert await bare.published(old_keeper.epoch) == (old, old_leaves)


async def test_a_replica_of_an_ended_epoch_begins_no_tree(bare):
    keeper = await bare.keeper()
    await replace_epoch(bare.database, None)
    with pytest.raises(Outage, match="another epoch"):
        await keeper.step()


async def test_no_replica_signs_once_one_has_seen_its_leaves_lost(bare):
    await (keeper := await bare.keeper()).step()
    before = await bare.store.read(keeper.epoch)
    await bare.play("BBBBBBBB")
    await keeper.step()
    await bare.take_back_to(before)
    await bare.play("AAAAAAAA")
    await keeper.step()
    await (await bare.keeper()).step()
    status = await describe_tree(bare.database, [])
    assert (status.size, status.stopped) == (1, "Postgres has lost leaves that were signed")


async def test_nothing_is_signed_while_a_table_is_stopped_for_lost_commits(bare):
    await (keeper := await bare.keeper()).step()
    await bare.play("AAAAAAAA")
    await bare.log.stop_if_lost(keeper.epoch, [("BBBBBBBB", 1, bytes(32))])
    await keeper.step()
    status = await describe_tree(bare.database, [])
    assert (status.size, status.stopped) == (1, "Postgres has lost commits")


async def test_after_a_rotation_the_old_key_signs_beside_the_new(bare):
    await (await bare.keeper()).step()
    old, new = bare.keys, new_keyring()
    bare.keys = Keyring(new.current_id, {**old.keys, **new.keys})
    await (await bare.keeper()).step()
    assert (await bare.published())[0].is_signed_by_any([old.public().current])


@pytest.mark.parametrize(
    "typed",
    [
        f"{ONE} https://a.example/w,{TWO} http://b.example:81",
        f"\ufeff https://a.example/w/  {ONE}\r\n\r\n{TWO}\thttp://b.example:81/add-checkpoint;\n",
    ],
)
def test_witnesses_are_read_however_they_are_spaced(typed):
    assert parse_witnesses(typed) == [(ONE, "https://a.example/w"), (TWO, "http://b.example:81")]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (f"{ONE}", "needs its verifier key and its URL"),
        (f"{ONE} a.example", "witness 1 has no URL"),
        (f"{ONE} http://a x{TWO} http://b", "the key of witness 2 has a mistake"),
        (f"{ONE._replace(kind=LOG)} http://a", "is not a witness's key"),
        ("SHA256:abc http://a", "is not a verifier key"),
        (f"{ONE} http://a {ONE} http://b", "names a witness twice"),
    ],
)
def test_a_wrong_witness_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_witnesses(typed)
