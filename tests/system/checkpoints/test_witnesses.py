"""The keeper of the tree before a real litewitness."""

import pytest

from paigow_api.tree.notes import LOG, Key, Note
from paigow_runtime.database import open_database
from paigow_table.ops import MIGRATIONS, SCHEMA, describe_tree
from paigow_table.tree import witnesses
from paigow_table.tree.witness_client import Forked, WitnessClient
from tests.support.bare_trees import BareTree
from tests.support.outsiders import litewitness
from tests.support.waiting import eventually

CONTRADICTED = "the witness witness.test has seen a checkpoint that Postgres does not hold"


class Witnessed(BareTree):
    def __init__(self, database, witness):
        super().__init__(database)
        self.witness, self.keepers = witness, []

    async def new_keeper(self, address=None):
        self.keepers.append(await self.keeper([address or self.witness.address]))
        return self.keepers[-1]

    async def status(self):
        return await describe_tree(self.database, [self.witness.address.key])

    async def cosigned_round(self, keeper, table_id):
        await self.play(table_id)
        await keeper.step()
        note, _ = await self.published()
        assert note.signature_by(self.witness.address.key)
        return await self.store.read(keeper.epoch)


@pytest.fixture
async def site(database_url, outsiders, monkeypatch):
    # A busy machine must not make the witness look slow.
    monkeypatch.setattr(witnesses, "WAIT_SECONDS", 60)
    database = await open_database(database_url, SCHEMA, MIGRATIONS)
    async with litewitness(outsiders) as witness:
        site = Witnessed(database, witness)
        witness.introduce(Key(f"paigow/{await site.log.epoch()}", LOG, site.keys.public().current))
        yield site
        for keeper in site.keepers:
            await keeper.close()
    await database.close()


async def test_replicas_take_turns_at_a_witness_which_refuses_a_fork(site):
    keepers = [await site.new_keeper(), await site.new_keeper()]
    for turn in range(4):
        tree = await site.cosigned_round(keepers[turn % 2], "AAAAAAAA")
    status = await site.status()
    assert (status.stopped, status.witnesses[0].problem, status.witnesses[0].size) == ("", "", 5)

    client, prove = WitnessClient(site.witness.address), site.store.reader(1, 5).consistency_proof
    fork = Note.signed(tree.checkpoint._replace(root=bytes(32)), keepers[0].signers)
    with pytest.raises(Forked):
        await client.cosign(fork, prove)
    await client.close()


@pytest.mark.parametrize("has_grown", [False, True], ids=["ahead", "forked"])
async def test_signing_stops_when_only_the_witness_remembers_what_was_lost(site, has_grown):
    keeper = await site.new_keeper()
    before = await site.cosigned_round(keeper, "BBBBBBBB")
    await site.cosigned_round(keeper, "BBBBBBBB")
    await site.take_back_to(before)
    if has_grown:
        await site.play("AAAAAAAA")
        await (await site.keeper()).step()
    size = (await site.status()).size

    await site.play("CCCCCCCC")
    for _ in range(2):
        await (await site.new_keeper()).step()
    status = await site.status()
    assert (status.size, status.stopped) == (size, CONTRADICTED)
    cause = "does not extend" if has_grown else "3 leaves, which is more than the tree has"
    assert cause in status.witnesses[0].problem

    await (await site.keeper()).step()
    await site.assert_whole()


async def test_a_slow_witness_is_not_waited_for_and_its_answer_is_added_later(site, monkeypatch):
    keeper, key = await site.new_keeper(), site.witness.address.key
    await site.cosigned_round(keeper, "AAAAAAAA")
    monkeypatch.setattr(witnesses, "WAIT_SECONDS", 0.01)
    site.witness.freeze()
    await site.play("AAAAAAAA")
    await keeper.step()
    await site.assert_whole()
    assert not (await site.published())[0].signature_by(key)
    site.witness.thaw()

    async def is_cosigned_late():
        await keeper.step()
        is_slow = (await site.status()).witnesses[0].problem.startswith("takes over")
        return is_slow and (await site.published())[0].signature_by(key)

    await eventually(is_cosigned_late, timeout=60)


async def test_a_cosignature_by_another_key_is_left_out(site):
    address = site.witness.address
    address = address._replace(key=address.key._replace(public=site.keys.public().current))
    await (await site.new_keeper(address)).step()
    assert len((await site.published())[0].signatures) == 1
    status = await describe_tree(site.database, [address.key])
    assert "does not cosign with the key" in status.witnesses[0].problem
