from hypothesis import given
from hypothesis import strategies as st

from paigow_runtime.shards import SHARDS
from paigow_table.cluster.leases import share_among_the_able
from paigow_table.cluster.shards import share_of

some_shards = st.lists(st.sampled_from(range(6)), max_size=6)


@given(st.dictionaries(st.sampled_from("abcd"), some_shards, min_size=1))
def test_each_shard_has_one_owner_who_declined_it_only_if_all_did(declined):
    shares = {name: share_among_the_able(name, declined) for name in declined}
    for shard in range(SHARDS):
        (owner,) = [name for name in declined if shard in shares[name]]
        refusing = [name for name in declined if shard in declined[name]]
        if len(refusing) in (0, len(declined)):
            assert shard in share_of(owner, frozenset(declined))
        else:
            assert owner not in refusing
