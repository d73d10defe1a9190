"""Reads the name of a time zone as people type it."""

from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo


def time_zone(name: str) -> ZoneInfo:
    """Finds an IANA zone in any case, with spaces for underscores. An empty name is UTC.

    Its `key` is the name to store. A `ValueError` completes the sentence "it ...".

    >>> time_zone(" asia/ho chi minh ").key
    'Asia/Ho_Chi_Minh'
    """
    if (key := _keys().get("_".join(name.lower().split()) or "utc")) is None:
        raise ValueError("must be a time zone such as Asia/Ho_Chi_Minh or UTC")
    return ZoneInfo(key)


@cache
def _keys() -> dict[str, str]:
    # The package's list is the same on every replica, and lacks a host's own, such as "localtime".
    return {key.lower(): key for key in (files("tzdata") / "zones").read_text().split()}
