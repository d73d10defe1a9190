"""The type of an option that takes a length of time, such as 30m or 7d."""

from typing import Any

import click


class _Duration(click.ParamType):
    name = "TIME"

    def __init__(self, *, is_period: bool = False) -> None:
        self._is_period = is_period

    def convert(self, value: Any, param: Any, ctx: Any) -> int:
        from paigow_runtime.durations import period_in, seconds_in

        try:
            return period_in(value) if self._is_period else seconds_in(value)
        except ValueError as problem:
            self.fail(str(problem), param, ctx)


DURATION = _Duration()
PERIOD = _Duration(is_period=True)
