"""`paigow migrate`: the step before a new release's services start."""

import click


@click.command("migrate")
@click.option(
    "--wait",
    type=click.IntRange(0, 86_400),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for Postgres, and then for Kafka.",
)
def command(wait: int) -> None:
    """Create or update the roles, schemas and topic.

    It reads PAIGOW_DATABASE_URL, as the database's owner, and the services' PAIGOW_KAFKA_*
    variables. It is safe to repeat, and to run while the previous release serves.

    \b
    With these three it also makes each service a role that can read only its own schema:
      PAIGOW_LOBBY_ROLE_PASSWORD        for paigow_lobby
      PAIGOW_TABLE_ROLE_PASSWORD        for paigow_table
      PAIGOW_SETTLEMENT_ROLE_PASSWORD   for paigow_settlement
    """
    import asyncio
    import logging

    from paigow_tools.install.migration import migrate_all

    # It would log every failed attempt, which we report once.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    asyncio.run(migrate_all(wait, click.echo))
