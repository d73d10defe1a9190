"""The options by which a staff command finds a service and proves its role."""

import functools
import os
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from paigow_runtime.keys import Keyring
    from paigow_tools.staff.calls import Staff

LOCAL_TOKEN_SECONDS = 86_400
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


class CannotRun(click.ClickException):
    """No answer could be had. Exit code 1 is kept for an answer that is bad news."""

    exit_code = 2


@dataclass(frozen=True)
class Access:
    data: Path | None
    address: str | None
    token: str | None
    token_file: Path | None
    tls: bool
    operator: str | None = None
    """The name in the token that is made for a stack on this machine."""

    def run(self, role: str | None, work: Callable[["Staff"], Awaitable[Result]]) -> Result:
        """Without a role, no token is needed."""
        return self.run_at(*self._address_and_token(role), role, work)

    def run_at(
        self,
        address: str,
        token: str,
        role: str | None,
        work: Callable[["Staff"], Awaitable[Result]],
    ) -> Result:
        import asyncio

        from paigow_api import Reason, Refusal
        from paigow_tools.output.text import printable
        from paigow_tools.staff.calls import Staff

        async def connected() -> Result:
            async with Staff(address, token, tls=self.tls) as staff:
                return await work(staff)

        try:
            return asyncio.run(connected())
        except Refusal as refusal:
            message = printable(refusal.message, 500)
            if refusal.reason.startswith("TOKEN_") or refusal.reason == Reason.NOT_ALLOWED:
                cause = refusal.reason.lower().replace("_", " ")
                message = f"{cause}; this needs a token from `paigow admin token {role}`"
            raise CannotRun(f"{address}: {message}") from None

    def remote_address(self) -> str:
        """Empty for a stack on this machine."""
        if self.data and self.address:
            raise click.UsageError("give --data or --address, not both")
        address = self.address or (None if self.data else os.environ.get("PAIGOW_ADDRESS"))
        if address and not re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]{1,5}", address):
            raise CannotRun(f"the address {address!r} is not the gateway's gRPC HOST:PORT")
        return address or ""

    def remote_token(self) -> str:
        token = self._given_token() or _checked(os.environ.get("PAIGOW_TOKEN", ""))
        if token and self.operator:
            raise click.UsageError("a token says who you are: leave out --as")
        return token

    def _address_and_token(self, role: str | None) -> tuple[str, str]:
        if not (address := self.remote_address()):
            return self._local(role)
        token = self.remote_token()
        if role and not token and not self.address and (keys_dir := _mounted_token_key()):
            token = staff_token(keys_dir, role, self.operator or this_user(), LOCAL_TOKEN_SECONDS)
        if role and not token:
            raise CannotRun(
                f"{address} needs an {role}'s token: give --token, --token-file or PAIGOW_TOKEN. "
                f"`paigow admin token {role}` makes one"
            )
        return address, token

    def _local(self, role: str | None) -> tuple[str, str]:
        from paigow_tools.stack import default_data_dir, running_stack

        if (stack := running_stack(self.data)) is None:
            raise CannotRun(
                f"no stack is running on {self.data or default_data_dir()}: "
                "start one with `paigow up`, or give --data or --address"
            )
        token = self._given_token()
        if role and not token:
            name = self.operator or f"local {role}"
            token = staff_token(stack.keys_dir, role, name, LOCAL_TOKEN_SECONDS)
        return stack.address, token

    def _given_token(self) -> str:
        from paigow_tools.audit.findings import Unreadable
        from paigow_tools.audit.format.text_file import read_text

        if self.token_file is None:
            return _checked(self.token or "")
        try:
            return _checked(read_text(self.token_file, MAX_TOKEN_FILE_CHARACTERS))
        except Unreadable as problem:
            raise CannotRun(f"cannot read {self.token_file}: {problem}") from None


def _mounted_token_key() -> Path | None:
    """In the lobby's container, the variables name both the gateway and the key that it trusts."""
    folder = os.environ.get("PAIGOW_KEYS_DIR")
    return Path(folder) if folder and os.access(Path(folder) / "token.json", os.R_OK) else None


def this_user() -> str:
    import getpass
    import socket

    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        user = str(os.getuid())
    return f"{user}@{socket.gethostname()}"[:100]


def _checked(token: str) -> str:
    token = token.strip().removeprefix("Bearer ")
    if not re.fullmatch(r"[\w.-]*", token, re.ASCII):
        raise CannotRun("that is not a token, as `paigow admin token` prints it")
    return token


def keys_folder(data: Path | None, keys: Path | None) -> Path:
    from paigow_tools.stack import default_data_dir
    from paigow_tools.stack.running import KEYS

    if data and keys:
        raise click.UsageError("give --data or --keys, not both")
    if not data and not keys and (folder := os.environ.get("PAIGOW_KEYS_DIR")):
        keys = Path(folder)
    return (keys or (data or default_data_dir()) / KEYS).expanduser()


def token_keys(keys_dir: Path) -> "Keyring":
    from paigow_runtime.keys import load_keyring
    from paigow_runtime.settings import SettingsError

    try:
        return load_keyring(keys_dir, "token")
    except SettingsError as error:
        raise CannotRun(str(error)) from None


def staff_token(keys_dir: Path, role: str, name: str, seconds: float) -> str:
    from paigow_runtime.admin.staff_tokens import issue_staff_token

    try:
        return issue_staff_token(token_keys(keys_dir), role, name, seconds).token
    except ValueError as problem:
        raise click.UsageError(f"your name {problem}") from None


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
