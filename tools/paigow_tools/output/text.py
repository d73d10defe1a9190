"""Turns untrusted text, counts and times into words for people."""

from datetime import UTC, datetime

MAX_QUOTED = 80


def printable(text: str, limit: int = MAX_QUOTED) -> str:
    """Shortens text from a file or a server, and escapes whatever a terminal would act on."""
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def counted(number: int, thing: str, things: str = "") -> str:
    """Writes a number with its noun, which is in the plural unless the number is 1."""
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def local_time(at_ms: int) -> str:
    """Writes a moment in local time, with its offset from UTC."""
    try:
        return datetime.fromtimestamp(at_ms // 1000, UTC).astimezone().isoformat(" ")
    except (OverflowError, ValueError, OSError):
        return f"{at_ms} ms"
