"""`paigow restore`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.backup_site import chosen_site, site_options
from paigow_tools.cli.options.identity import identity_option

if TYPE_CHECKING:
    from paigow_tools.backup.recovery import Recovery

ROUNDS_NAMED = 10


@click.command("restore")
@click.argument("file", required=False)
@identity_option
@click.option("--list", "listing", is_flag=True, help="Only list the backups in a store.")
@click.option("--replace", is_flag=True, help="Discard the game that is there now.")
@click.option(
    "--no-repeat", is_flag=True, help="With --replace: undo the bans and erasures made since, too."
)
@click.option("--check", is_flag=True, help="Only check that FILE is whole.")
@click.option("--new-epoch", is_flag=True, help="No FILE: Postgres was taken back by other means.")
@click.option("--lost-dealer-key", is_flag=True, help="No FILE: void the rounds that need it.")
@site_options
@json_option
def command(
    file: str | None,
    identity_files: tuple[Path, ...],
    listing: bool,
    replace: bool,
    no_repeat: bool,
    check: bool,
    new_epoch: bool,
    lost_dealer_key: bool,
    data: Path | None,
    database_url: str | None,
    keys: Path | None,
    as_json: bool,
) -> None:
    """Bring a game back from a backup, with its services stopped.

    FILE may also be a store, for its newest backup, or the URL of one backup there.
    Open rounds are voided and every table gets a new seed, since the old ones may have been shown.

    \b
    Examples:
      paigow restore monday.zip                                 onto this machine
      paigow restore monday.zip --database-url URL --keys keys  anywhere else
      paigow restore s3://club/paigow --identity backup.key     the newest in a store
      paigow restore --new-epoch --database-url URL --keys keys
                            after a point-in-time recovery, or a failover that lost commits
    """
    if [file is not None, new_epoch, lost_dealer_key].count(True) != 1:
        raise click.UsageError("give one of FILE, --new-epoch and --lost-dealer-key")
    if file is None and (replace or check or listing):
        raise click.UsageError("--replace, --check and --list go with FILE")
    if no_repeat and not replace:
        raise click.UsageError("--no-repeat goes with --replace")
    if file is not None and listing:
        _list(file, as_json)
        return

    import asyncio

    from paigow_tools.backup import recovery, summary
    from paigow_tools.backup.age_keys import read_identities
    from paigow_tools.backup.sources import open_backup

    facts: dict[str, object] = {}
    lines: list[str] = []
    done = None
    if file is None:
        recover = recovery.draw_new_epoch if new_epoch else recovery.give_up_dealer_key
        done = asyncio.run(recover(chosen_site(data, database_url, keys)))
    else:
        with open_backup(file, partial(read_identities, identity_files)) as backup:
            if check:
                recovery.check(backup)
            else:
                site = chosen_site(data, database_url, keys)
                done = asyncio.run(
                    recovery.restore(site, backup, replace=replace, repeat=not no_repeat)
                )
        facts = summary.contents(backup.manifest)
        opening = "The backup is whole. It holds" if check else "Restored"
        lines = [f"{opening} {summary.describe(backup.manifest)}."]
        if backup.path != file:
            facts["url"] = backup.path
            lines.append(f"It is {backup.path}.")
    if done is not None:
        facts, lines = facts | _facts(done), lines + _lines(done)
    click.echo(json.dumps(facts) if as_json else "\n".join(lines))


def _list(url: str, as_json: bool) -> None:
    import asyncio

    from paigow_tools.backup import stored

    store, game = stored.store_and_game(url)
    with stored.using_a_store():
        found = asyncio.run(stored.list_backups(store, game))
    rows = [
        {
            "url": f"{store.url}/{each.path}",
            "taken_at": each.taken_at.isoformat(),
            "bytes": each.size,
            "checked": each.is_checked,
        }
        for each in found
    ]
    lines = [
        f"{row['url']}  {row['bytes']:,} bytes{'' if row['checked'] else ', never read back'}"
        for row in rows
    ]
    click.echo(json.dumps({"backups": rows}) if as_json else "\n".join(lines) or "There is none.")


def _facts(done: "Recovery") -> dict[str, object]:
    return {
        "epoch": done.resets.epoch,
        "tables_reset": len(done.resets.tables),
        "voided_rounds": done.resets.voided_rounds,
        "sessions_ended": done.sessions_ended,
        "repeated": done.repeated,
        "archive": done.segments.as_json(),
        "lost_keys": done.lost_keys,
        "keys_set_aside": done.keys_set_aside and str(done.keys_set_aside),
        "database_set_aside": done.database_set_aside and str(done.database_set_aside),
    }


def _lines(done: "Recovery") -> list[str]:
    from paigow_tools.output.text import counted

    epoch, tables, voided = done.resets
    lost = ", ".join(done.lost_keys)
    opening = f"Gave up the dealer key {lost}" if lost else f"Began epoch {epoch}"
    lines = [f"{opening}, with a new seed at {counted(len(tables), 'open table')}."]
    if voided:
        named = ", ".join(voided[:ROUNDS_NAMED]) + (", …" if voided[ROUNDS_NAMED:] else "")
        lines.append(f"Voided {counted(len(voided), 'round')}, moving no chips: {named}.")
    if done.sessions_ended:
        lines.append(f"Signed out {counted(done.sessions_ended, 'session')} of accounts.")
    if done.keys_set_aside:
        lines.append(f"The keys that were in the way are in {done.keys_set_aside}.")
    if done.database_set_aside:
        lines.append(f"The damaged database is in {done.database_set_aside}, until you delete it.")
    lines += done.segments.lines()
    lines.append("Now start the services, and run `paigow audit reconcile`.")
    if done.repeated is not None:
        acts = ", ".join(f"{count:,} {kind}" for kind, count in sorted(done.repeated.items()))
        lines.append(f"Erasures, bans and lost staff rights repeated: {acts or 'none was due'}.")
        lines.append("New passwords and other acts from the lost time must be made again.")
    elif not lost:
        lines.append("Bans, erasures and new passwords from the lost time must be made again.")
    return lines
