import pytest

from paigow_api import Client
from paigow_tools.stack.ports import free_port
from tests.support.club import call, mail_server, sign_on_provider
from tests.support.playing import NO_SIGN_IN_LIMITS, staff_token
from tests.tools.backup.operating import done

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
async def mail():
    async with mail_server() as mailbox_and_settings:
        yield mailbox_and_settings


@pytest.fixture(scope="package")
async def stack(start_stack, mail, tmp_path_factory):
    """Starts one stack for the tests that harm nothing."""
    game_file = tmp_path_factory.mktemp("game") / "game.toml"
    game_file.write_text(GAME)
    env, port = {**NO_SIGN_IN_LIMITS, **mail[1], "PAIGOW_GAME_FILE": str(game_file)}, free_port()
    async with (
        sign_on_provider(f"http://127.0.0.1:{port}") as sign_on,
        start_stack(port=port, env=env | sign_on) as stack,
    ):
        yield stack


@pytest.fixture
async def client(stack):
    async with Client(stack.address) as client:
        yield client


@pytest.fixture
def operator(stack, client):
    return client.with_token(staff_token(stack, "operator"))


@pytest.fixture
def moderator(stack, client):
    return client.with_token(staff_token(stack, "moderator"))


@pytest.fixture
def mailbox(mail):
    return mail[0]


@pytest.fixture
def admin(stack):
    """Gives what a `paigow admin` command prints as JSON."""
    return lambda *arguments: done("admin", *arguments, "--data", stack.data)


@pytest.fixture
async def change_club(operator):
    """Changes the club for one test. Later tests' players are new, so no guard remembers them."""
    yield lambda **changes: call(operator, "UpdateClub", **changes)
    plain = dict.fromkeys(("name", "colour", "house_rules", "language", "time_zone"), "")
    await call(
        operator, "UpdateClub", admission="ADMISSION_OPEN", reserves_names=False, logo=b"", **plain
    )
