"""`paigow bench`."""

import json
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from paigow_tools.bench.steps import Result

# Each of these names the options that make no sense in one kind of run, and says why.
_AT_AN_ADDRESS = (
    ("bus", "replicas", "skip_gateway", "restart_gateway"),
    "does not go with --address",
)
_ON_A_THROWAWAY_STACK = ("tls", "url"), "needs --address"
_WITH_PAGES = (
    ("streams", "rate", "observers", "connections", "skip_gateway"),
    "does not go with --clients page",
)
_WITH_GRPC = ("round_seconds", "restart_gateway", "url"), "needs --clients page"
DEFAULT_SECONDS = 10


@click.command("bench", context_settings={"show_default": True})
@click.option("--tables", type=click.IntRange(1, 10_000), default=50, metavar="N", help="Of six.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 3600),
    metavar="N",
    help=f"How long to measure.  [default: {DEFAULT_SECONDS}, or with pages one round]",
)
@click.option(
    "--clients",
    type=click.Choice(["grpc", "page"]),
    default="grpc",
    help="Bots on gRPC, or guests who send what the page sends, at a human pace.",
)
@click.option(
    "--round-seconds",
    type=click.IntRange(1, 60),
    default=30,
    metavar="N",
    help="How long pages take over a round.",
)
@click.option(
    "--restart-gateway",
    is_flag=True,
    help="Then kill the gateway, start it again, and time the pages' return.",
)
@click.option(
    "--streams",
    type=click.Choice(["shared", "player", "unary"]),
    default="shared",
    help="One Play stream for all, one for each player, or unary calls and WatchTable.",
)
@click.option(
    "--rate",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="Moves a second, sent on schedule.  [default: as many as are answered]",
)
@click.option(
    "--observers", type=click.IntRange(0, 10_000), default=0, metavar="N", help="At one table."
)
@click.option(
    "--connections",
    type=click.IntRange(1, 20_000),
    default=300,
    metavar="N",
    help="The most that the streams are spread over.",
)
@click.option("--bus", type=click.Choice(["auto", "kafka", "direct"]), default="auto")
@click.option("--replicas", type=click.IntRange(1, 8), default=1, metavar="N")
@click.option("--skip-gateway", is_flag=True, help="Play straight at the table service.")
@click.option("--address", metavar="HOST:PORT", help="A running gateway instead.")
@click.option("--url", metavar="URL", help="That gateway's page, for --clients page.")
@click.option("--token", envvar="PAIGOW_TOKEN", default="", help="An auditor's, for --address.")
@click.option("--tls", is_flag=True, help="Reach --address over TLS.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
@click.pass_context
def command(
    context: click.Context,
    tables: int,
    seconds: int | None,
    clients: str,
    round_seconds: int,
    restart_gateway: bool,
    streams: str,
    rate: int | None,
    observers: int,
    connections: int,
    bus: str,
    replicas: int,
    skip_gateway: bool,
    address: str | None,
    url: str | None,
    token: str,
    tls: bool,
    as_json: bool,
) -> None:
    """Measure moves a second, latency and each process's cost.

    It plays on a throwaway stack, or at --address, where its players and rounds stay in the log.
    A move is a Deal or a Submit, counted once it is acknowledged and all at its table have seen it.
    The run ends as `audit reconcile` does, and exits with 1 if that fails or a move is refused.

    \b
    Examples:
      paigow bench
      paigow bench --streams player --rate 300 --json
      paigow bench --clients page --tables 1667 --restart-gateway
      paigow bench --address cards.example.org:443 --tls --tables 10
    """
    import uvloop

    from paigow_runtime.open_files import raise_open_file_limit
    from paigow_tools.bench import display, run
    from paigow_tools.bench.pages import run as pages
    from paigow_tools.bench.plan import PagePlan, Plan
    from paigow_tools.bench.steps import Progress
    from paigow_tools.bench.target import Target, local_target

    for names, problem in (
        _AT_AN_ADDRESS if address else _ON_A_THROWAWAY_STACK,
        _WITH_PAGES if clients == "page" else _WITH_GRPC,
    ):
        for name in names:
            if context.get_parameter_source(name) is not click.core.ParameterSource.DEFAULT:
                raise click.UsageError(f"--{name.replace('_', '-')} {problem}")
    if clients == "page" and address and not (url or "").startswith(("http://", "https://")):
        raise click.UsageError("pages at --address need a --url such as https://cards.example.org")

    async def play(target: Target, progress: Progress) -> "Result":
        if clients == "page":
            paced = PagePlan(tables, seconds or round_seconds, round_seconds, restart_gateway)
            return await pages.run(target, paced, progress)
        length = seconds or DEFAULT_SECONDS
        warm_up = min(2, length / 2)
        plan = Plan(tables, length, warm_up, streams, rate or 0, observers, connections)
        return await run.run(target, plan, progress)

    async def measure() -> "Result":
        with display.progress_bar() as progress:
            if address:
                return await play(Target(address, token.strip(), tls, url=url or ""), progress)
            async with local_target(bus, replicas, skip_gateway=skip_gateway) as target:
                return await play(target, progress)

    raise_open_file_limit()
    result = uvloop.run(measure())
    if as_json:
        click.echo(json.dumps(result))
    elif clients == "page":
        display.show_pages(result)
    else:
        display.show(result)
    if (books := result["reconcile"]) and not (books["sound"] and books["caught_up"]):
        raise click.ClickException("the ledger does not match the log: --json has the findings")
    if not result["moves"]:
        raise click.ClickException("no move was completed in that time")
