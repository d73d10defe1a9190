"""`paigow admin sign-in`."""

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import TEXT
from paigow_tools.cli.options.password import read_password
from paigow_tools.output.message_fields import fields
from paigow_tools.output.terminal import show_result


@click.command("sign-in")
@click.argument("name", type=TEXT)
@json_option
@with_access
def command(name: str, as_json: bool, access: Access) -> None:
    """Print a token for a staff account, whose password is asked for or piped in.

    \b
    Example:
      export PAIGOW_ADDRESS=cards.example.org:443
      export PAIGOW_TOKEN=$(paigow admin sign-in "Night desk" --tls)
    """
    from paigow_tools.admin.tokens import issue_to_account

    password = read_password()
    issued = access.run(None, lambda anyone: issue_to_account(anyone, name, password))
    show_result(as_json, fields(issued, "token", "expires_in_ms"), issued.token)
