import doctest
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import paigow_rules
from tests.support.checkout import ROOT

DOCS = ROOT / "docs"


def test_the_docstring_examples_run():
    names = [module.name for module in pkgutil.iter_modules(paigow_rules.__path__, "paigow_rules.")]
    results = [doctest.testmod(import_module(name)) for name in ["paigow_rules", *names]]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 30


@pytest.mark.parametrize("page", ["rules.md", "strategy.md"])
def test_the_examples_in_the_docs_run(page):
    text = (DOCS / page).read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    result = doctest.DocTestRunner().run(examples)
    assert (result.failed, result.attempted > 0) == (0, True)


def test_the_library_needs_only_the_standard_library():
    script = "from paigow_rules import *; print(len(best_settings(deal(b'1', [], 2)[0])) > 0)"
    folder = Path(paigow_rules.__file__).parents[1]
    # -S leaves every installed package off the path.
    command = [sys.executable, "-S", "-E", "-c", script]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.stdout == "True\n", run.stderr
