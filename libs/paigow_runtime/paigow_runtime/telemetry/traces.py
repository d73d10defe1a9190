"""Turns traces on. While they are off, OpenTelemetry is not imported and no handler is wrapped.

A span is known outside this package only by its W3C `traceparent`, which is "" for none.
"""

from contextvars import ContextVar
from typing import TYPE_CHECKING

from paigow_runtime.settings import Settings

if TYPE_CHECKING:
    from paigow_runtime.telemetry.tracer import Tracer

HEADER = "traceparent"

current: ContextVar[str] = ContextVar("traceparent", default="")
"""This is the span of the call that is being handled."""


def tracer_of(service: str, settings: Settings) -> "Tracer | None":
    if not settings.otlp_endpoint:
        return None
    from paigow_runtime.telemetry.tracer import Tracer

    return Tracer(service, settings.instance, settings.otlp_endpoint, settings.trace_ratio)


def headers() -> tuple[tuple[str, str], ...]:
    """Returns the headers for a call that passes on the one being handled."""
    parent = current.get()
    return ((HEADER, parent),) if parent else ()


def is_sampled(traceparent: str) -> bool:
    return bool(traceparent) and bool(int(traceparent[-2:], 16) & 1)
