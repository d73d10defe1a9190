"""What a test does about something that this machine lacks."""

import os
import shutil

import pytest


def need(what_is_missing):
    """Skips with the reason. Under PAIGOW_REQUIRE_ALL=1, which CI sets, it fails instead."""
    __tracebackhide__ = True
    if os.environ.get("PAIGOW_REQUIRE_ALL", "") not in ("", "0"):
        pytest.fail(f"PAIGOW_REQUIRE_ALL is set, but {what_is_missing}", pytrace=False)
    pytest.skip(what_is_missing)


def need_programs(*names):
    if missing := [name for name in names if shutil.which(name) is None]:
        need(f"not on PATH: {', '.join(missing)}")
