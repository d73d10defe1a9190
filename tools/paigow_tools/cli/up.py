"""`paigow up`."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from paigow_tools.schedules.settings import Schedule
    from paigow_tools.stack import Stack

MAX_PORT = 65535


@click.command("up")
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder for tables, accounts, keys and logs.  [default: this user's data folder]",
)
@click.option(
    "--port",
    type=click.IntRange(0, MAX_PORT),
    default=8700,
    show_default=True,
    metavar="N",
    help="The page's port; 0 is any free one.",
)
@click.option(
    "--grpc-port",
    type=click.IntRange(0, MAX_PORT),
    metavar="N",
    help="The gRPC port.  [default: the page's port + 1]",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Where the gateway listens; 0.0.0.0 lets other machines play.",
)
@click.option(
    "--bus",
    type=click.Choice(["auto", "kafka", "direct"]),
    default="auto",
    show_default=True,
    help="How events reach their consumers; auto is Kafka if it can be had.",
)
@click.option(
    "--replicas",
    type=int,
    default=1,
    show_default=True,
    metavar="N",
    help="How many each of lobby, table and settlement.",
)
def command(
    data: Path | None, port: int, grpc_port: int | None, host: str, bus: str, replicas: int
) -> None:
    """Start Postgres, Kafka and the four services, until Ctrl-C.

    Missing programs are fetched once. PAIGOW_DATABASE_URL and PAIGOW_KAFKA_BOOTSTRAP name existing
    servers to use instead. PAIGOW_BACKUP_URL and PAIGOW_ARCHIVE_OLDER_THAN turn on schedules.

    \b
    Examples:
      paigow up                      play on this machine
      paigow up --host 0.0.0.0       play with others on your network
      paigow up --bus direct         without Kafka and Java
    """
    import asyncio

    from paigow_tools.archive.at_start import warn_if_out_of_reach
    from paigow_tools.schedules.keeping import keep_schedule
    from paigow_tools.schedules.settings import periods_for_services, read_schedules
    from paigow_tools.stack import Stack, default_data_dir
    from paigow_tools.stack.foreground import run_until_signalled

    if grpc_port is None:
        if port == MAX_PORT:
            raise click.UsageError(f"no port follows {port}: give --grpc-port too")
        grpc_port = port + 1 if port else 0
    schedules = read_schedules()
    stack = Stack(
        data or default_data_dir(),
        bus=bus,
        host=host,
        port=port,
        grpc_port=grpc_port,
        replicas=replicas,
        env=periods_for_services(schedules),
        database_url=os.environ.get("PAIGOW_DATABASE_URL"),
        kafka_bootstrap=os.environ.get("PAIGOW_KAFKA_BOOTSTRAP"),
    )
    beside = [partial(keep_schedule, stack, each) for each in schedules]
    beside.append(partial(warn_if_out_of_reach, stack))
    asyncio.run(run_until_signalled(stack, partial(_print_addresses, schedules), beside))


def _print_addresses(schedules: list["Schedule"], stack: "Stack") -> None:
    from paigow_tools.output.chore_status import about

    rows = {
        "others": stack.public_url,
        "gRPC": stack.address,
        "bus": f"kafka at {stack.kafka_bootstrap}" if stack.kafka_bootstrap else "direct",
        "topic": stack.kafka_topic if stack.kafka_bootstrap else None,
        "data": click.format_filename(stack.data),
        "logs": click.format_filename(stack.log_path("gateway").parent),
        **{str(each.chore): f"to {each.store}, every {about(each.period)}" for each in schedules},
    }
    page = click.style(stack.url, fg="green", bold=True)
    details = "".join(f"  {label:<6} {value}\n" for label, value in rows.items() if value)
    click.echo(f"\nPai Gow is ready. Play at {page}\n\n{details}\nCtrl-C stops it.")
    _warn_of_stakes()


def _warn_of_stakes() -> None:
    # With neither, the default stake is covered, and the imports would only cost time.
    if os.environ.get("PAIGOW_GAME_FILE") or os.environ.get("PAIGOW_STARTING_CHIPS"):
        from paigow_tools.doctor.variables import check_stakes

        for finding in check_stakes():
            click.echo(f"Warning: {finding.detail}. {finding.fix}", err=True)
