import shutil

import pytest

from tests.support.needs import need


@pytest.fixture(scope="session")
def prometheus_installed():
    if not (shutil.which("prometheus") and shutil.which("promtool")):
        need("Prometheus is not installed: apt install prometheus")
