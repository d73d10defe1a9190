from types import SimpleNamespace

import pytest

from paigow_api import Reason, Refusal
from paigow_tools.staff import calls
from paigow_tools.staff.calls import RETRY_SECONDS, retry_from_the_start


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(calls, "time", clock)
    monkeypatch.setattr(calls, "pause_before_retry", lambda failures: 0)
    return clock


def attempts(clock, seconds, outcomes):
    """Each attempt takes `seconds`, and uses up one outcome."""

    async def attempt():
        clock.now += seconds
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    return attempt


async def test_long_work_is_done_again_after_an_outage_near_its_end(clock):
    outcomes = [Refusal(Reason.UNAVAILABLE, "down"), "done"]
    assert await retry_from_the_start(attempts(clock, 10 * RETRY_SECONDS, outcomes)) == "done"


async def test_it_gives_up_a_while_after_the_first_failure(clock):
    outcomes = [Refusal(Reason.UNAVAILABLE, f"failure {n}") for n in range(1, 10)]
    with pytest.raises(Refusal, match="failure 3"):
        await retry_from_the_start(attempts(clock, 0.6 * RETRY_SECONDS, outcomes))


@pytest.mark.parametrize("error", [Refusal(Reason.NOT_ALLOWED, "no"), OSError("disk full")])
async def test_nothing_but_an_outage_is_retried(clock, error):
    with pytest.raises(type(error)):
        await retry_from_the_start(attempts(clock, 0, [error, "done"]))
