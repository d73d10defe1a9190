"""Which tests need a server or a browser. `--fast` runs the others."""

from tests.support.checkout import TESTS

# Every fixture that gives a database, a broker or a stack is built on `shared_servers`.
SERVER_FIXTURES = {"shared_servers", "browser"}
# These folders are about running the whole system, and their tests may start it themselves.
SERVER_FOLDERS = ("deploy", "system", "tools/demo", "tools/stack")


def is_in_server_folder(path):
    return any(path.is_relative_to(TESTS / folder) for folder in SERVER_FOLDERS)


def needs_server(item):
    fixtures = getattr(item, "fixturenames", ())
    return not SERVER_FIXTURES.isdisjoint(fixtures) or is_in_server_folder(item.path)
