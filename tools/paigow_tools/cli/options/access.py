"""The options by which a staff command finds a service and proves its role."""

import functools
import os
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from paigow_tools.cli.options.files import reading
from paigow_tools.errors import CannotRun

if TYPE_CHECKING:
    from paigow_tools.staff.calls import Staff
    from paigow_tools.staff.login import Login

MAX_TOKEN_FILE_CHARACTERS = 10_000

Result = TypeVar("Result")
Command = Callable[..., None]

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object and nothing else."
)
data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder of a stack on this machine.  [default: this user's data folder]",
)
keys_option = click.option(
    "--keys",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder of key files instead.  [or PAIGOW_KEYS_DIR]",
)
_OPTIONS = (
    data_option,
    click.option("--address", metavar="HOST:PORT", help="A gateway instead.  [or PAIGOW_ADDRESS]"),
    click.option("--token", metavar="TOKEN", help="For --address.  [or PAIGOW_TOKEN]"),
    click.option(
        "--token-file",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="The token, in a file.",
    ),
    click.option("--tls", is_flag=True, help="Reach --address over TLS."),
)


@dataclass(frozen=True)
class Access:
    """The values of the options. It turns them into an address and a token."""

    data: Path | None
    address: str | None
    token: str | None
    token_file: Path | None
    tls: bool
    operator: str | None = None
    """The name to put in a token that is signed with key files."""

    def run(self, role: str | None, work: Callable[["Staff"], Awaitable[Result]]) -> Result:
        """Connects with a token for `role`, if one is named, and runs `work`."""
        return self.login(role).run(role, work)

    def login(self, role: str | None) -> "Login":
        """Finds the address and the token as they are now, so a renewed token is taken."""
        from paigow_tools.staff.login import Login

        return Login(*self._address_and_token(role), self.tls)

    def remote_address(self) -> str:
        """Returns the gateway that was named, or "" for a stack on this machine."""
        if self.data and self.address:
            raise click.UsageError("give --data or --address, not both")
        address = self.address or (None if self.data else os.environ.get("PAIGOW_ADDRESS"))
        if address and not re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}", address):
            raise CannotRun(f"the address {address!r} is not the gateway's gRPC HOST:PORT")
        return address or ""

    def remote_token(self) -> str:
        token = self._given_token() or _bare_token(os.environ.get("PAIGOW_TOKEN", ""))
        if token and self.operator:
            raise click.UsageError("a token says who you are: leave out --as")
        return token

    def _address_and_token(self, role: str | None) -> tuple[str, str]:
        if not (address := self.remote_address()):
            return self._local_address_and_token(role)
        token = self.remote_token()
        if role and not token and not self.address and (keys_dir := _mounted_token_key()):
            from paigow_tools.staff.tokens import this_user

            token = own_token(keys_dir, role, self.operator or this_user())
        if role and not token:
            raise CannotRun(
                f"{address} needs an {role}'s token: give --token, --token-file or PAIGOW_TOKEN. "
                f"`paigow admin token {role}` makes one"
            )
        return address, token

    def _local_address_and_token(self, role: str | None) -> tuple[str, str]:
        from paigow_tools.stack import default_data_dir, running_stack

        if (stack := running_stack(self.data)) is None:
            raise CannotRun(
                f"no stack is running on {self.data or default_data_dir()}: "
                "start one with `paigow up`, or give --data or --address"
            )
        token = self._given_token()
        if role and not token:
            name = self.operator or f"local {role}"
            token = own_token(stack.keys_dir, role, name)
        return stack.address, token

    def _given_token(self) -> str:
        from paigow_tools.audit.format.text_file import read_text

        if self.token_file is None:
            return _bare_token(self.token or "")
        with reading(self.token_file):
            return _bare_token(read_text(self.token_file, MAX_TOKEN_FILE_CHARACTERS))


def _mounted_token_key() -> Path | None:
    """Returns PAIGOW_KEYS_DIR if the token key can be read there, as in the lobby's container."""
    folder = os.environ.get("PAIGOW_KEYS_DIR")
    return Path(folder) if folder and os.access(Path(folder) / "token.json", os.R_OK) else None


def _bare_token(token: str) -> str:
    """Strips what may come with a pasted token, and refuses text that is no token."""
    token = token.strip().removeprefix("Bearer ")
    if not re.fullmatch(r"[\w.-]*", token, re.ASCII):
        raise CannotRun("that is not a token, as `paigow admin token` prints it")
    return token


def own_token(keys_dir: Path, role: str, name: str, seconds: float | None = None) -> str:
    """Signs a token for whoever runs the command. A name that it cannot bear is their mistake."""
    from paigow_tools.staff.tokens import LOCAL_TOKEN_SECONDS, sign_token

    try:
        return sign_token(keys_dir, role, name, seconds or LOCAL_TOKEN_SECONDS).token
    except ValueError as problem:
        raise click.UsageError(f"your name {problem}") from None


def keys_folder(data: Path | None, keys: Path | None) -> Path:
    """Returns the folder of key files that --data, --keys or PAIGOW_KEYS_DIR names."""
    from paigow_tools.stack import default_data_dir
    from paigow_tools.stack.running import KEYS

    if data and keys:
        raise click.UsageError("give --data or --keys, not both")
    if not data and not keys and (folder := os.environ.get("PAIGOW_KEYS_DIR")):
        keys = Path(folder)
    return (keys or (data or default_data_dir()) / KEYS).expanduser()


def with_access(function: Command) -> Command:
    """Adds the options, and passes them as one argument, `access`."""

    @functools.wraps(function)
    def gathered(**options: Any) -> None:
        access = Access(*(options.pop(name, None) for name in Access.__dataclass_fields__))
        function(access=access, **options)

    command: Command = gathered
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
