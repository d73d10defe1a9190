"""`paigow secrets`: keys and passwords for a new installation."""

from pathlib import Path

import click


@click.group("secrets")
def command() -> None:
    """Make an installation's keys, once. None that exists is changed."""


@command.command()
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
def folder(directory: Path) -> None:
    """Make the key files that are missing in DIR."""
    from paigow_runtime.keys import ensure_keys

    try:
        ensure_keys(directory)
    except OSError as error:
        raise click.ClickException(f"cannot write in {directory}: {error.strerror}") from None
    click.echo(f"The keys are in {directory}. Back them up with the database.")


@command.command("backup-key")
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
def backup_key(file: Path) -> None:
    """Make a secret key for backups in FILE, and print its public key."""
    from paigow_tools.backup.age_keys import make_identity

    try:
        click.echo(make_identity(file))
    except OSError as error:
        raise click.ClickException(f"cannot write {file}: {error.strerror}") from None
    click.echo(f"No backup can be read without {file}: keep it safe, off the server.", err=True)


@command.command()
@click.option("--keys", metavar="NAME", help="The Secret for the key files.")
@click.option("--passwords", metavar="NAME", help="The Secret for Postgres's passwords.")
@click.option(
    "--account",
    type=click.Path(path_type=Path),
    default="/var/run/secrets/kubernetes.io/serviceaccount",
    metavar="DIR",
    help="The pod's token, ca.crt and namespace.  [default: where Kubernetes puts them]",
)
def kubernetes(keys: str | None, passwords: str | None, account: Path) -> None:
    """From a pod, create the Secrets that are missing in its namespace."""
    from paigow_tools.install.cluster_secrets import create_secret, new_keys, new_passwords

    if not keys and not passwords:
        raise click.UsageError("give --keys, --passwords or both")
    for name, make in ((keys, new_keys), (passwords, new_passwords)):
        if name:
            created = create_secret(account, name, make())
            click.echo(f"Secret {name}: {'created' if created else 'exists, and is unchanged'}")
