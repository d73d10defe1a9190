from types import SimpleNamespace
from unittest.mock import AsyncMock

from paigow_table.cluster.maintenance import Maintenance


async def after_polls(*switch_positions):
    status = SimpleNamespace(is_in_maintenance=AsyncMock(side_effect=switch_positions))
    maintenance = Maintenance(status)
    for _ in switch_positions:
        await maintenance.poll()
    return maintenance.is_on, maintenance.has_settled


async def test_a_replica_that_starts_in_maintenance_says_so_at_once():
    # Otherwise `maintenance off` would take it for one that deals already, and not wait for it.
    assert await after_polls(True) == (True, True)


async def test_a_replica_that_was_dealing_settles_at_its_second_poll():
    assert await after_polls(False) == (False, False)
    assert await after_polls(False, True) == (True, False)
    assert await after_polls(False, True, True) == (True, True)
