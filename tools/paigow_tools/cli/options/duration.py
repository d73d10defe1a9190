"""The type of an option that takes a length of time, such as 30m or 7d."""

from typing import Any

import click


class _Duration(click.ParamType):
    name = "TIME"

    def convert(self, value: Any, param: Any, ctx: Any) -> int:
        from paigow_runtime.durations import seconds_in

        try:
            return seconds_in(value)
        except ValueError as problem:
            self.fail(str(problem), param, ctx)


DURATION = _Duration()
