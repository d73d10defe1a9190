"""The options that bound a stretch of time."""

from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from paigow_tools.cli.options.dates import Span


class _SpanType(click.ParamType):
    name = "WHEN"

    def convert(self, value: Any, param: Any, ctx: Any) -> "Span":
        from paigow_tools.cli.options.dates import parse_span

        try:
            return parse_span(value)
        except ValueError as problem:
            self.fail(str(problem), param, ctx)


WHEN = _SpanType()

since_option = click.option(
    "--since", type=WHEN, help="From this day or moment, in local time unless it has a zone."
)
until_option = click.option(
    "--until", type=WHEN, help="To the end of this day, or up to this moment."
)


def window(since: "Span | None", until: "Span | None") -> tuple[int, int]:
    """Returns the start, and the end that is left out, in milliseconds. 0 means no limit."""
    since_ms, until_ms = since.start_ms if since else 0, until.end_ms if until else 0
    if 0 < until_ms <= since_ms:
        raise click.UsageError("--until must be later than --since")
    return since_ms, until_ms
