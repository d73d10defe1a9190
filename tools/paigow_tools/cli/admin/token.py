"""`paigow admin token`."""

import os
import time
from pathlib import Path

import click

from paigow_tools.cli.admin.acting import acting
from paigow_tools.cli.options.access import Access, json_option, keys_option, with_access
from paigow_tools.output.terminal import show_result
from paigow_tools.output.text import local_time


@click.command("token")
@click.argument("role", type=click.Choice(["operator", "auditor"], case_sensitive=False))
@click.option("--name", help="Who it is for, as their acts are recorded.  [default: the role]")
@click.option(
    "--hours",
    type=click.IntRange(1, 24 * 90),
    default=12,
    show_default=True,
    help="How long it lasts. Only dropping the token key ends it sooner.",
)
@keys_option
@acting
@json_option
@with_access
def command(
    role: str,
    name: str | None,
    hours: int,
    keys: Path | None,
    reason: str,
    as_json: bool,
    access: Access,
) -> None:
    """Print a token for an operator or an auditor.

    With the lobby's key at hand, no service need be running. Without it, an operator's token gets
    one from --address that lasts no longer than their own.

    \b
    Examples:
      paigow admin token auditor --name "Audit desk" --hours 48 > auditor.token
      paigow admin token operator --keys /etc/paigow/keys
    """
    from paigow_runtime.admin.staff_tokens import staff_name

    try:
        name = staff_name(name or role)
    except ValueError as problem:
        raise click.UsageError(f"--name {problem}") from None
    has_keys = keys or access.data or os.environ.get("PAIGOW_KEYS_DIR")
    if not has_keys and (access.address or (access.remote_address() and access.remote_token())):
        token, token_id, expires_ms = _from_the_lobby(access, role, name, hours * 3600, reason)
    else:
        token, token_id, expires_ms = _from_keys(access, keys, role, name, hours * 3600, reason)
    described = {"token": token, "role": role, "name": name, "expires_ms": expires_ms}
    show_result(as_json, described | {"token_id": token_id}, token)


def _from_the_lobby(
    access: Access, role: str, name: str, seconds: int, reason: str
) -> tuple[str, str, int]:
    from paigow_api.v1.admin_pb2 import IssueTokenRequest
    from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub
    from paigow_runtime.tokens import ROLES

    request = IssueTokenRequest(role=ROLES[role], name=name, seconds=seconds, reason=reason)
    issued = access.run(
        "operator",
        lambda staff: staff.call(LobbyAdminServiceStub(staff.channel).IssueToken, request),
    )
    if issued.expires_ms / 1000 < time.time() + seconds - 60:
        click.echo(f"It ends with your own token, at {local_time(issued.expires_ms)}.", err=True)
    return issued.token, issued.token_id, issued.expires_ms


def _from_keys(
    access: Access, keys: Path | None, role: str, name: str, seconds: int, reason: str
) -> tuple[str, str, int]:
    from paigow_runtime.admin.staff_tokens import issue_staff_token
    from paigow_tools.admin.key_holder import KeyHolder
    from paigow_tools.cli.options.access import token_keys

    holder = KeyHolder(access, keys)
    issued = issue_staff_token(token_keys(holder.folder), role, name, seconds)
    holder.record("token", issued.token_id, issued.described, reason)
    return issued.token, issued.token_id, issued.expires_ms
