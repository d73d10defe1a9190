"""`paigow admin club`."""

from pathlib import Path
from typing import Any

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import TEXT, who_and_why
from paigow_tools.cli.options.files import FILE, reading
from paigow_tools.errors import CannotRun
from paigow_tools.output.message_fields import fields
from paigow_tools.output.terminal import show_result
from paigow_tools.output.text import printable

ADMISSIONS = ("open", "accounts", "approval", "invitation")
MAX_RULES_CHARACTERS = 32_000


@click.command("club")
@click.option("--name", type=TEXT, help='The name that the page shows. "" removes it.')
@click.option("--logo", type=FILE, metavar="FILE", help="A PNG, JPEG or WebP of up to 200 KiB.")
@click.option("--no-logo", is_flag=True, help="Remove the logo.")
@click.option("--colour", "--color", type=TEXT, metavar="HEX", help="Such as b3261e.")
@click.option("--rules", type=FILE, metavar="FILE", help="The house rules, as plain text.")
@click.option("--language", type=TEXT, metavar="en|vi", help="For players who have not chosen.")
@click.option("--time-zone", type=TEXT, metavar="ZONE", help="Such as Asia/Ho_Chi_Minh.")
@click.option(
    "--admission",
    type=click.Choice(ADMISSIONS, case_sensitive=False),
    help="Who may play: anyone, any account, or members by approval or by invitation alone.",
)
@click.option(
    "--reserve-names/--no-reserve-names",
    "reserves_names",
    default=None,
    help="Whether guests are kept from taking accounts' names.",
)
@who_and_why
@json_option
@with_access
def command(
    logo: Path | None,
    no_logo: bool,
    rules: Path | None,
    admission: str | None,
    reason: str,
    as_json: bool,
    access: Access,
    **given: Any,
) -> None:
    """Show or change the club's face, and who may play.

    \b
    Examples:
      paigow admin club --name "CLB Hoa Sen" --logo logo.png --language vi
      paigow admin club --admission approval
    """
    from paigow_api.v1.club_pb2 import Admission
    from paigow_tools.admin.club import update_club
    from paigow_tools.audit.format.text_file import read_text

    changes = {field: value for field, value in given.items() if value is not None}
    if logo and no_logo:
        raise click.UsageError("give --logo or --no-logo, not both")
    if logo or no_logo:
        changes["logo"] = _image(logo) if logo else b""
    if rules:
        with reading(rules):
            changes["house_rules"] = read_text(rules, MAX_RULES_CHARACTERS)
    if admission:
        changes["admission"] = f"ADMISSION_{admission.upper()}"
    club = access.run("operator", lambda staff: update_club(staff, changes, reason))
    described = fields(club, "name", "colour", "language", "time_zone", "logo_id", "reserves_names")
    described["admission"] = Admission.Name(club.admission).removeprefix("ADMISSION_").lower()
    described |= fields(club, "sign_on_name", "sends_email", "page_url", "house_rules")
    described["announcement"] = club.announcement.text
    lines = (f"{key.replace('_', ' '):16}{_shown(value)}" for key, value in described.items())
    show_result(as_json, described, "\n".join(lines))


def _shown(value: str | bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return printable(" ".join(value.split())) or "-"


def _image(path: Path) -> bytes:
    from paigow_lobby.domain.club import MAX_LOGO_BYTES

    try:
        with path.open("rb") as file:
            # One byte more lets the lobby say that it is too large.
            return file.read(MAX_LOGO_BYTES + 1)
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {(error.strerror or str(error)).lower()}") from None
