import pytest

from tests.support.outsiders import build_outsiders


@pytest.fixture(scope="session")
def outsiders(tmp_path_factory):
    return build_outsiders(tmp_path_factory.mktemp("outsiders"))
