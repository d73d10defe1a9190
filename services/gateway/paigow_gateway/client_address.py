"""Finds a client's own address behind the operator's proxies, for gRPC and HTTP alike."""


def client_address(peer: str, forwarded_for: str, proxies: int) -> str:
    """Skips `proxies` hops from the right. A client can write anything to the left of those."""
    hops = [*filter(None, map(str.strip, forwarded_for.split(","))), peer]
    return hops[max(0, len(hops) - 1 - proxies)]
