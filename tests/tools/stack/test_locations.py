"""Each folder stays where users already have it."""

import os
import sys
from pathlib import Path

import pytest

from paigow_tools.stack.locations import cache_dir, default_data_dir

XDG = {"XDG_DATA_HOME": "/d", "XDG_CACHE_HOME": "/c"}
LINUX = "/home/mai/.local/share/paigow", "/home/mai/.cache/paigow"
MACOS = "/home/mai/Library/Application Support/paigow", "/home/mai/Library/Caches/paigow"
ROOT = "/var/lib/paigow", "/var/cache/paigow"


@pytest.mark.parametrize(
    ("platform", "uid", "variables", "folders"),
    [
        ("linux", 1000, {}, LINUX),
        ("linux", 1000, dict.fromkeys(XDG, ""), LINUX),
        ("linux", 1000, XDG, ("/d/paigow", "/c/paigow")),
        (
            "linux",
            1000,
            {"XDG_DATA_HOME": "~/d", "XDG_CACHE_HOME": "c"},
            ("~/d/paigow", "c/paigow"),
        ),
        ("darwin", 1000, {}, MACOS),
        ("darwin", 1000, XDG, MACOS),
        ("linux", 0, XDG, ROOT),
        ("darwin", 0, XDG, ROOT),
        ("linux", 0, {"PAIGOW_DATA_DIR": "~/d", "PAIGOW_CACHE_DIR": "/c"}, ("/home/mai/d", "/c")),
    ],
)
def test_the_data_folder_and_the_cache_have_their_places(platform, uid, variables, folders):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "environ", {"HOME": "/home/mai", **variables})
        patch.setattr(os, "geteuid", lambda: uid)
        patch.setattr(sys, "platform", platform)
        found = default_data_dir(), cache_dir()
    assert found == tuple(map(Path, folders))
