import pytest

from paigow_api import Client
from tests.support.playing import NO_SIGN_IN_LIMITS

GAME = """
[stakes]
regular = { min_bet = 10, max_bet = 100 }
# Each of these is one test's own, so that it knows which tables there are.
paged = { min_bet = 1, max_bet = 2 }
live = { min_bet = 1, max_bet = 2 }
quick = { min_bet = 1, max_bet = 2 }
seated = { min_bet = 1, max_bet = 2 }
willing = { min_bet = 1, max_bet = 2 }
retried = { min_bet = 1, max_bet = 2 }

[pay_tables.rich]
default = [2, 1.5, 1.15]
"""


@pytest.fixture(scope="package")
async def stack(start_stack, tmp_path_factory):
    """Starts one stack for the tests that harm nothing."""
    game_file = tmp_path_factory.mktemp("game") / "game.toml"
    game_file.write_text(GAME)
    async with start_stack(env={**NO_SIGN_IN_LIMITS, "PAIGOW_GAME_FILE": str(game_file)}) as stack:
        yield stack


@pytest.fixture
async def client(stack):
    async with Client(stack.address) as client:
        yield client
