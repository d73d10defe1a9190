"""`paigow test`."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

CHECKOUT = Path(__file__).resolve().parents[3]


@click.command("test", context_settings={"ignore_unknown_options": True})
@click.argument("pytest_args", nargs=-1, type=click.UNPROCESSED)
def command(pytest_args: tuple[str, ...]) -> None:
    """Run the tests, against real Postgres and Kafka.

    Arguments go to pytest. Paths start at the checkout, unless you are inside its tests folder.
    The tests run on every core. They run in one process if you name up to three files, or give
    -n 0, -s, --pdb, --faults or --simulate.

    \b
    Examples:
      paigow test                       everything
      paigow test --fast                the half that needs no server or browser
      paigow test tests/tools/stack -x  one folder, up to the first failure
      paigow test --simulate --seed 7   the table service on virtual time
    """
    tests = CHECKOUT / "tests"
    if not (tests / "conftest.py").exists():
        raise click.ClickException("the tests are not installed: run `./run test` in a checkout")
    if find_spec("pytest") is None:
        raise click.ClickException("pytest is not installed: `./run test` installs it")
    if not Path.cwd().is_relative_to(tests):
        os.chdir(CHECKOUT)
    # With the cores already shared among workers, numpy's threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The tests' conftest.py decides what `auto` is, and a later -n replaces it.
    os.execv(sys.executable, [sys.executable, "-m", "pytest", "-n", "auto", *pytest_args])
