"""`paigow drill`."""

import json
from pathlib import Path

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.identity import identity_option
from paigow_tools.cli.options.keys_and_receipts import key_option, trusted_keys
from paigow_tools.errors import CannotRun


@click.command("drill")
@click.argument("source", metavar="[BACKUP]", required=False, envvar="PAIGOW_BACKUP_URL")
@identity_option
@key_option
@json_option
def command(
    source: str | None, identity_files: tuple[Path, ...], given_keys: tuple[str, ...], as_json: bool
) -> None:
    """Restore the newest backup into a scratch stack, and audit it.

    BACKUP is a store, by default PAIGOW_BACKUP_URL, or one backup. The real game is not touched.
    Exits with 0 if the backup is sound, 1 if it is not, 2 if the drill could not be run, and 3 if
    it is right so far, but settlement did not catch up.

    \b
    Examples:
      paigow drill s3://club/paigow --identity backup.key
      paigow drill monday.zip
    """
    if not source:
        raise click.UsageError("give BACKUP, or a store in PAIGOW_BACKUP_URL")

    from paigow_tools.backup import drill_report
    from paigow_tools.backup.drill import drill

    try:
        drilled = drill(source, identity_files, trusted_keys(given_keys))
    except CannotRun as problem:
        if as_json:
            click.echo(json.dumps({"sound": False, "unreadable": str(problem)}))
        raise
    if as_json:
        click.echo(json.dumps(drill_report.as_json(drilled)))
    else:
        drill_report.show(drilled)
    click.get_current_context().exit(1 if not drilled.is_sound else 3 if drilled.is_behind else 0)
