"""Refusals as they travel: a gRPC status with `ErrorInfo`, or an `Error` on the Play stream."""

from collections.abc import Mapping

import grpc
from google.rpc import error_details_pb2, status_pb2

from paigow_api.errors import Reason, Refusal
from paigow_api.v1 import errors_pb2
from paigow_api.v1.reasons import STATUS

DOMAIN = "paigow"
DETAILS = "grpc-status-details-bin"

# These are for failures that gRPC itself reports.
_REASON_OF_BARE_STATUS = {
    grpc.StatusCode.UNAVAILABLE: Reason.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED: Reason.UNAVAILABLE,
    grpc.StatusCode.CANCELLED: Reason.UNAVAILABLE,
    grpc.StatusCode.RESOURCE_EXHAUSTED: Reason.OVERLOADED,
    grpc.StatusCode.UNIMPLEMENTED: Reason.NOT_ALLOWED,
}


def status_code(refusal: Refusal) -> grpc.StatusCode:
    return grpc.StatusCode[STATUS[refusal.reason]]


def trailers(refusal: Refusal) -> tuple[tuple[str, str | bytes], ...]:
    status = status_pb2.Status(code=status_code(refusal).value[0], message=refusal.message)
    info = error_details_pb2.ErrorInfo(
        reason=refusal.reason, domain=DOMAIN, metadata=refusal.metadata
    )
    status.details.add().Pack(info)
    return (DETAILS, status.SerializeToString()), ("paigow-reason", refusal.reason.value)


def from_rpc_error(error: grpc.aio.AioRpcError) -> Refusal:
    details = dict(tuple(error.trailing_metadata() or ())).get(DETAILS)
    if isinstance(details, bytes):
        status, info = status_pb2.Status.FromString(details), error_details_pb2.ErrorInfo()
        if any(detail.Unpack(info) for detail in status.details):
            return _refusal(info.reason, status.message, info.metadata)
    reason = _REASON_OF_BARE_STATUS.get(error.code(), Reason.INTERNAL)
    if reason is Reason.UNAVAILABLE:
        # gRPC's own text names internal addresses.
        return Refusal(reason, "the service did not answer; try again in a moment")
    if "larger than max" in (error.details() or ""):
        return Refusal(Reason.INVALID_REQUEST, "the message is too large", field="message")
    return Refusal(reason, error.details() or error.code().name)


def to_message(refusal: Refusal) -> errors_pb2.Error:
    return errors_pb2.Error(
        code=status_code(refusal).value[0],
        reason=errors_pb2.Reason.Value(refusal.reason),
        message=refusal.message,
        metadata=refusal.metadata,
    )


def from_message(error: errors_pb2.Error) -> Refusal:
    known = error.reason in errors_pb2.Reason.values()
    name = errors_pb2.Reason.Name(error.reason) if known else str(error.reason)
    return _refusal(name, error.message, error.metadata)


def _refusal(name: str, message: str, metadata: Mapping[str, str]) -> Refusal:
    if name in Reason.__members__:
        return Refusal(Reason(name), message, **metadata)
    # A newer service may have reasons that this client has not heard of.
    return Refusal(Reason.INTERNAL, message, **{**metadata, "reason": name})
