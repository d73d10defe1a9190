"""Finds free ports, and the addresses at which a listener is reached."""

import errno
import ipaddress
import random
import re
import socket
from collections.abc import Collection
from pathlib import Path

import psutil

from paigow_tools.stack.locations import write_private
from paigow_tools.stack.messages import StackError, say

LOOPBACK = "127.0.0.1"
# These are below the range that systems give to outgoing connections, one of which could otherwise
# take a port while its process restarts.
PRIVATE_PORTS = range(15000, 32000)
UNPRIVILEGED = range(1024, 65536)
MAX_PORT_TRIES = 1000
VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "bridge", "vmnet", "utun", "tun")

_recently_given: list[int] = []
_random = random.SystemRandom()


def free_port(host: str = LOOPBACK) -> int:
    for _ in range(MAX_PORT_TRIES):
        port = _random.choice(PRIVATE_PORTS)
        if port not in _recently_given and _is_free(host, port):
            return _give(port)
    raise StackError(f"found no free port on {host}")


def claim_port(host: str, port: int, option: str) -> int:
    """Returns `port` if it is free, or any free port for 0."""
    if port == 0:
        return free_port(host)
    if not _is_free(host, port):
        raise StackError(
            f"port {port} is in use: stop what uses it, or choose another with {option}"
        )
    return port


def kept_port(file: Path, name: str, taken: Collection[int]) -> int:
    """Returns the loopback port that `file` names. If it cannot, it writes a free one there."""
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        text = ""
    kept = int(text) if re.fullmatch("[0-9]{1,5}", text) and int(text) in UNPRIVILEGED else None
    if kept and kept not in taken and _is_free(LOOPBACK, kept):
        return _give(kept)
    while (port := free_port()) in taken:
        pass
    if text:
        why = f"port {kept} is in use" if kept else f"{file} names no port from 1024 to 65535"
        say(f"{name} moves to port {port}, because {why}")
    write_private(file, f"{port}\n")
    return port


def _give(port: int) -> int:
    # Its process has not bound it yet, so it would still look free.
    _recently_given[:] = [*_recently_given[-MAX_PORT_TRIES:], port]
    return port


def _is_free(host: str, port: int) -> bool:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except (OSError, OverflowError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            return False
        reason = getattr(error, "strerror", None) or error
        raise StackError(f"cannot listen on {join(host, port)}: {reason}") from error
    return True


def join(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def host_for_this_machine(listening_on: str) -> str:
    return {"0.0.0.0": LOOPBACK, "::": "::1"}.get(listening_on, listening_on)


def host_for_others(listening_on: str) -> str | None:
    """Returns the address at which other machines reach a listener, or None if they cannot."""
    try:
        address = ipaddress.ip_address(listening_on)
    except ValueError:
        return None if listening_on == "localhost" else listening_on
    if address.is_loopback:
        return None
    return _network_address() if address.is_unspecified else listening_on


def _network_address() -> str | None:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    candidates = [
        (name.startswith(VIRTUAL_INTERFACES), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up
        and entry.family == socket.AF_INET
        and not entry.address.startswith(("127.", "169.254."))
    ]
    return min(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def nth_from(address: str, index: int) -> str:
    """Adds `index` to the port. Port 0 stays, and what is no address is left to be refused."""
    host, _, port = address.rpartition(":")
    return f"{host}:{int(port) + index}" if port.isdecimal() and int(port) else address
