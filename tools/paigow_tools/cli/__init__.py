"""The `paigow` command."""

import errno
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn, TextIO

import click

from paigow_tools.errors import CannotRun, ToolError

# Each name is a module of `paigow_tools.cli` that defines `command`. Help loads them all, so
# they import what is slow only once they run.
SECTIONS = {
    "Play": ["up", "demo", "bots", "tournament", "leaders"],
    "Study the game, offline": ["hand", "duel", "simulate"],
    "Operate": [
        "serve",
        "migrate",
        "secrets",
        "admin",
        "doctor",
        "audit",
        "backup",
        "restore",
        "drill",
    ],
    "Develop": ["test", "bench"],
}

# These are the codes by which a shell reports a death by that signal.
INTERRUPTED = 128 + signal.SIGINT
BROKEN_PIPE = 128 + signal.SIGPIPE
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# For these, exit code 1 is an answer that is bad news.
JUDGES = ("admin", "audit", "drill")


class Commands(click.Group):
    """Loads a command only when it is named, lists them in sections, and reports failures."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return _load(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for title, names in SECTIONS.items():
            rows = [(name.ljust(width), _load(name).get_short_help_str(70)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except SystemExit as ending:
            # Both click and rich answer a closed pipe by exiting with 1, which means a failure.
            if isinstance(ending.__context__, BrokenPipeError):
                _exit_for_broken_pipe()
            _drop_unwritable_output()
            raise
        except OSError as error:
            # Help and errors are printed outside `invoke`.
            if (failure := _for_lack_of_room(error, None)) is None:
                raise
            with suppress(OSError):
                failure.show()
            _drop_unwritable_output()
            sys.exit(failure.exit_code)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return self._invoke_and_flush(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted", err=True)
            ctx.exit(INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except ToolError as error:
            failure = click.ClickException(str(error))
            failure.exit_code = error.exit_code
            raise failure from error
        except Exception as error:
            if no_room := _for_lack_of_room(error, ctx.invoked_subcommand):
                raise no_room from error
            if (message := _message_for_the_user(error)) is None:
                raise
            raise click.ClickException(message) from error

    def _invoke_and_flush(self, ctx: click.Context) -> Any:
        """Flushes now: at exit it would be too late to handle a closed pipe or a full disk."""
        try:
            result = super().invoke(ctx)
        except click.exceptions.Exit:
            _flush_output()
            raise
        _flush_output()
        return result


def _flush_output() -> None:
    if sys.stdout is not None:
        sys.stdout.flush()


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"paigow_tools.cli.{name}").command
    return command


def _message_for_the_user(error: BaseException) -> str | None:
    """Returns the line to print, or None for a bug, which keeps its traceback."""
    from paigow_api import Refusal
    from paigow_runtime.settings import SettingsError
    from paigow_tools.stack import StackError

    if isinstance(error, BaseExceptionGroup):
        messages = [_message_for_the_user(each) for each in error.exceptions]
        return None if None in messages else messages[0]
    return str(error) if isinstance(error, Refusal | SettingsError | StackError) else None


def _for_lack_of_room(error: BaseException, command: str | None) -> click.ClickException | None:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if not isinstance(error, OSError) or error.errno not in NO_ROOM:
        return None
    where = click.format_filename(str(error.filename or "the output"))
    failure = click.ClickException(f"cannot write {where}: {os.strerror(error.errno).lower()}")
    failure.exit_code = CannotRun.exit_code if command in JUDGES else ToolError.exit_code
    return failure


def _drop_unwritable_output() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            _discard(stream)


def _exit_for_broken_pipe() -> NoReturn:
    _discard(sys.stdout)
    sys.exit(BROKEN_PIPE)


def _discard(stream: TextIO) -> None:
    # Python would otherwise complain when it flushes what is left.
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(
    "paigow",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
`paigow COMMAND --help` describes a command. For tab completion in bash:
  eval "$(_PAIGOW_COMPLETE=bash_source paigow)\"""",
)
@click.version_option(package_name="paigow", message="paigow %(version)s")
def main() -> None:
    """Pai Gow Poker between players, for play chips.

    \b
    Examples:
      paigow up                            start everything and print the address
      paigow demo --players 6 --rounds 20  watch bots play through a crash
      paigow hand "As Kd 9c 9d 5h 2c Jk"   set seven cards
    """
