"""`paigow audit follow`."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.access import Access, with_access
from paigow_tools.cli.options.keys_and_receipts import key_option, trusted_keys, witness_keys
from paigow_tools.errors import CannotRun
from paigow_tools.output.text import counted

if TYPE_CHECKING:
    from paigow_tools.audit.follow.folder import Folder
    from paigow_tools.audit.follow.standing import Standing

Address = tuple[str, int]


def _address(context: click.Context, option: click.Parameter, text: str | None) -> Address | None:
    if text is None:
        return None
    match = re.fullmatch(r"(?:\[?([\w.:-]+?)\]?:)?([0-9]{1,5})", text)
    if match is None or int(match[2]) > 65535:
        raise click.BadParameter("it must be a port, or HOST:PORT")
    return match[1] or "127.0.0.1", int(match[2])


@click.command("follow")
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False))
@click.option("--once", is_flag=True, help="Catch up, report, and exit with the verdict.")
@click.option("--report", is_flag=True, help="Only report what FOLDER holds, and exit likewise.")
@click.option(
    "--acknowledge",
    type=click.IntRange(1),
    metavar="N",
    help="Only close the notices up to number N, so that they raise no more alarm.",
)
@key_option
@click.option(
    "--witness",
    "given_witnesses",
    multiple=True,
    metavar="KEY",
    help="Demand this witness's cosignature: its verifier key, or a file of keys. Repeatable.",
)
@click.option("--copy", is_flag=True, help="Keep every event and minted entry in FOLDER too.")
@click.option(
    "--patience",
    type=click.IntRange(0, 10**6),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="How long a round may lack its leaf, and how old a cosignature may be.",
)
@click.option(
    "--metrics", callback=_address, metavar="[HOST:]PORT", help="Serve Prometheus's /metrics."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, one object to a line.")
@with_access
def command(
    folder: Path,
    once: bool,
    report: bool,
    acknowledge: int | None,
    given_keys: tuple[str, ...],
    given_witnesses: tuple[str, ...],
    copy: bool,
    patience: int,
    metrics: Address | None,
    as_json: bool,
    access: Access,
) -> None:
    """Verify a running service as its log grows.

    FOLDER keeps its place and what it has found. --once and --report exit with 0 if all is sound,
    1 if not, 2 if they cannot tell, and 3 if there is a restore or a suspect to look at.

    \b
    Examples:
      paigow audit follow watch --key operator.keys --copy --metrics 9100
      paigow audit follow watch --once --address play.example.org:443 --tls --token-file token
      paigow audit follow watch --acknowledge 3
    """
    if sum(map(bool, (once, report, acknowledge, metrics))) > 1:
        raise click.UsageError("give only one of --once, --report, --acknowledge and --metrics")
    # The matrices are too small for numpy's threads, which would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from functools import partial

    from paigow_tools.audit.findings import Unreadable
    from paigow_tools.audit.follow.folder import open_folder
    from paigow_tools.audit.follow.follower import Follower, settle_options
    from paigow_tools.audit.follow.notices import Notices
    from paigow_tools.audit.follow.standing import standing_of
    from paigow_tools.audit.follow.terminal import show_standing

    keys, witnesses = trusted_keys(given_keys), witness_keys(given_witnesses)
    patience_ms = patience * 1000
    with open_folder(folder, to_follow=not (report or acknowledge)) as opened:
        standing = partial(standing_of, opened, witnesses, patience_ms)
        if acknowledge:
            closed = Notices(opened).acknowledge(acknowledge)
            said = f"Acknowledged {counted(closed, 'notice')}."
            click.echo(json.dumps({"acknowledged": closed}) if as_json else said)
            return
        try:
            if not report:
                settle_options(opened, keys, copy)
            if once:
                access.run("auditor", lambda staff: Follower(opened, staff, patience_ms).catch_up())
            elif not report:
                _keep_following(opened, access, standing, patience_ms, metrics, as_json)
                return
        except Unreadable as problem:
            raise CannotRun(str(problem)) from None
        result = standing()
    if as_json:
        click.echo(json.dumps(result.as_json()))
    else:
        show_standing(result)
    click.get_current_context().exit(result.exit_code)


def _keep_following(
    folder: "Folder",
    access: Access,
    standing: Callable[[], "Standing"],
    patience_ms: int,
    metrics: Address | None,
    as_json: bool,
) -> None:
    import asyncio
    import signal
    from contextlib import ExitStack, suppress
    from functools import partial

    from paigow_tools.audit.follow.commentary import Commentary
    from paigow_tools.audit.follow.follower import Follower, follow_for_good
    from paigow_tools.audit.follow.notices import Notices
    from paigow_tools.staff.calls import Staff

    news = Commentary(Notices(folder), standing, as_json)

    async def until_stopped(staff: Staff) -> None:
        follower, login = Follower(folder, staff, patience_ms), partial(access.login, "auditor")
        following = asyncio.create_task(follow_for_good(follower, login, news.update, news.say))
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, following.cancel)
        with suppress(asyncio.CancelledError):
            await following

    with ExitStack() as cleanup:
        news.update()
        if metrics:
            port = cleanup.enter_context(news.metrics.served(*metrics))
            news.say(f"Metrics are on port {port}.")
        access.run("auditor", until_stopped)
