"""Makes spans with OpenTelemetry, and sends them to a collector over OTLP."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator, Mapping

from opentelemetry.exporter.otlp.proto.grpc.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.sampling import ParentBasedTraceIdRatio
from opentelemetry.trace import Span, SpanKind, StatusCode, set_span_in_context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from paigow_api.errors import Refusal
from paigow_runtime.telemetry.traces import HEADER, current

Attributes = Mapping[str, str | int]

_W3C = TraceContextTextMapPropagator()


class Tracer:
    def __init__(self, service: str, instance: str, endpoint: str, ratio: float) -> None:
        # A collector that is away is no fault of this service.
        logging.getLogger("opentelemetry.exporter.otlp.proto.grpc.exporter").addFilter(
            _demote_to_warning
        )
        names = {"service.name": f"paigow-{service}", "service.instance.id": instance}
        self._provider = TracerProvider(ParentBasedTraceIdRatio(ratio), Resource.create(names))
        self._provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint)))
        self._tracer = self._provider.get_tracer("paigow")

    @contextlib.contextmanager
    def call(self, method: str, parent: str) -> Iterator[None]:
        """Opens a span for a call being handled. Its request stays out: it may hold cards."""
        attributes = {"rpc.system": "grpc", "rpc.method": method}
        with self.span(method, parent, "server", attributes) as traceparent:
            token = current.set(traceparent)
            try:
                yield
            finally:
                current.reset(token)

    @contextlib.contextmanager
    def span(
        self, name: str, parent: str, kind: str, attributes: Attributes, began_ns: int | None = None
    ) -> Iterator[str]:
        context = _W3C.extract({HEADER: parent})
        span = self._tracer.start_span(
            name, context, SpanKind[kind.upper()], attributes, start_time=began_ns
        )
        try:
            yield _traceparent(span)
        except Exception as error:
            cause = error.reason.name if isinstance(error, Refusal) else type(error).__name__
            span.set_status(StatusCode.ERROR, cause)
            raise
        finally:
            span.end()

    def record(
        self, name: str, parent: str, kind: str, began_ns: int, attributes: Attributes
    ) -> str:
        """Records a span that ends now. Each trace that a commit or record serves gets one."""
        with self.span(name, parent, kind, attributes, began_ns) as traceparent:
            return traceparent

    async def flush(self) -> None:
        await asyncio.to_thread(self._provider.force_flush)


def _traceparent(span: Span) -> str:
    carrier: dict[str, str] = {}
    _W3C.inject(carrier, set_span_in_context(span))
    return carrier.get(HEADER, "")


def _demote_to_warning(record: logging.LogRecord) -> bool:
    record.levelno, record.levelname = logging.WARNING, "WARNING"
    return True
