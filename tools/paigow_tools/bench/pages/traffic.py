"""Counts the bytes that reach a page."""

import socket
import struct
import sys
from typing import NamedTuple

# IPv4 and TCP with timestamps.
HEADER_BYTES = 52
# These are `tcpi_bytes_received` and `tcpi_segs_in` of Linux's `struct tcp_info`.
_TCP_INFO = struct.Struct("=128xQ4xI")


class Traffic(NamedTuple):
    frames: int
    """The bytes of WebSocket messages, with their framing."""
    packets: int | None
    """The bytes of all packets, with their TCP and IP headers, where the system tells."""


def frame_bytes(payload: int) -> int:
    return payload + (2 if payload < 126 else 4 if payload < 1 << 16 else 10)


def tcp_received(connection: socket.socket) -> int | None:
    if sys.platform != "linux":
        return None
    info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size)
    data, segments = _TCP_INFO.unpack(info)
    return int(data + segments * HEADER_BYTES)
