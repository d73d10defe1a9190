"""Which tests need a server or a browser. `--fast` runs the others."""

from tests.support.checkout import TESTS

# Every fixture that gives a database, a broker or a stack is built on `shared_servers`.
SERVER_FIXTURES = {"shared_servers", "browser"}
# These folders are about running the whole system, and their tests may start it themselves.
SERVER_FOLDERS = ("deploy", "system", "tools/demo", "tools/stack")


def needs_server(item):
    return not SERVER_FIXTURES.isdisjoint(getattr(item, "fixturenames", ())) or any(
        item.path.is_relative_to(TESTS / folder) for folder in SERVER_FOLDERS
    )
