from paigow_table.cluster.maintenance import Maintenance


async def after_polls(store, *switch_positions):
    maintenance = Maintenance(store.status)
    for position in switch_positions:
        store.status.maintenance = position
        await maintenance.poll()
    return maintenance.is_on, maintenance.has_settled


async def test_a_replica_that_starts_in_maintenance_says_so_at_once(memory):
    # Otherwise `maintenance off` would take it for one that deals already, and not wait for it.
    assert await after_polls(memory, True) == (True, True)


async def test_a_replica_that_was_dealing_settles_at_its_second_poll(memory):
    assert await after_polls(memory, False) == (False, False)
    assert await after_polls(memory, False, True) == (True, False)
    assert await after_polls(memory, False, True, True) == (True, True)
