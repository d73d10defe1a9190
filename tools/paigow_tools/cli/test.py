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

    \b
    Examples:
      paigow test                  everything
      paigow test tests/tools/stack -x   one folder, up to the first failure
    """
    tests = CHECKOUT / "tests"
    if not (tests / "conftest.py").exists():
        raise click.ClickException("the tests are not installed: run `./run test` in a checkout")
    if find_spec("pytest") is None:
        raise click.ClickException("pytest is not installed: `./run test` installs it")
    if not Path.cwd().is_relative_to(tests):
        os.chdir(CHECKOUT)
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *pytest_args])
