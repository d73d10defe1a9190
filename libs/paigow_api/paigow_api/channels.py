"""gRPC channels that notice a dead peer and find it again quickly."""

import grpc

KEEPALIVE_MS = 10_000
MAX_RESPONSE_BYTES = 16 << 20

_OPTIONS = (
    ("grpc.keepalive_time_ms", KEEPALIVE_MS),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    # By default a replica that replaces another could stay unknown for 30 s.
    ("grpc.dns_min_time_between_resolutions_ms", 1_000),
    ("grpc.max_receive_message_length", MAX_RESPONSE_BYTES),
    ("grpc.lb_policy_name", "round_robin"),
)


def open_channel(
    address: str,
    credentials: grpc.ChannelCredentials | None = None,
    *,
    use_proxy: bool = True,
    certified_name: str | None = None,
) -> grpc.aio.Channel:
    """Opens a channel to host:port, or to several IPv4 addresses with commas between them."""
    target = f"ipv4:{address}" if "," in address else address
    local = address.startswith(("127.", "localhost:", "[::1]"))
    options = (*_OPTIONS, ("grpc.enable_http_proxy", int(use_proxy and not local)))
    if credentials is None:
        return grpc.aio.insecure_channel(target, options)
    named = [("grpc.ssl_target_name_override", certified_name)] if certified_name else []
    return grpc.aio.secure_channel(target, credentials, (*options, *named))


def bearer(token: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),)
