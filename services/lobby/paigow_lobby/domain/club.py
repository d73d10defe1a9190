"""What a club's face may be, and how a change is worded for the record."""

import re
from collections.abc import Callable
from hashlib import sha256

from paigow_api.errors import invalid
from paigow_api.v1.club_pb2 import Admission, Club, UpdateClubRequest
from paigow_runtime.text import tidy, tidy_lines
from paigow_runtime.time_zones import time_zone

MAX_NAME_LENGTH = 60
MAX_RULES_LENGTH = 4000
MAX_LOGO_BYTES = 200 << 10
LANGUAGES = ("en", "vi")

_COLOUR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})")
# SVG is left out, since it can hold scripts.
_IMAGES = {
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.S),
}


def image_type(image: bytes) -> str:
    return next((name for name, start in _IMAGES.items() if start.match(image)), "")


def apply_changes(club: Club, request: UpdateClubRequest) -> str:
    """Changes the club, and returns what the record should say of it."""
    changed = []
    for field, check in _TEXTS.items():
        if request.HasField(field):  # type: ignore[arg-type]
            text = getattr(request, field)
            try:
                setattr(club, field, check(text) if text.strip() else "")
            except ValueError as problem:
                raise invalid(field, str(problem)) from None
            changed.append(field.replace("_", " "))
    if request.HasField("logo"):
        club.logo_id = _logo_id(request.logo) if request.logo else ""
        changed.append("logo")
    if request.HasField("admission"):
        if request.admission not in Admission.values()[1:]:
            raise invalid("admission", "must be open, accounts, approval or invitation")
        club.admission = request.admission
        changed.append(Admission.Name(club.admission).lower().replace("_", ": "))
    if request.HasField("reserves_names"):
        club.reserves_names = request.reserves_names
        changed.append(f"names {'reserved' if club.reserves_names else 'not reserved'}")
    if not changed:
        raise invalid("request", "changes nothing")
    return ", ".join(changed)


def language_code(text: str) -> str:
    """Reads "vi" or "vi-VN". A `ValueError` completes the sentence "it ..."."""
    if (code := re.split("[-_]", text.strip().lower())[0]) not in LANGUAGES:
        raise ValueError(f"must be {' or '.join(LANGUAGES)}")
    return code


def _colour(text: str) -> str:
    if not (found := _COLOUR.fullmatch(text.strip().lower())):
        raise ValueError("must be a colour such as #b3261e")
    return "#" + (found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1]))


def _logo_id(image: bytes) -> str:
    if len(image) > MAX_LOGO_BYTES:
        raise invalid("logo", f"is larger than {MAX_LOGO_BYTES >> 10} KiB")
    if not image_type(image):
        raise invalid("logo", "is not a PNG, JPEG or WebP image")
    return sha256(image).hexdigest()[:16]


_TEXTS: dict[str, Callable[[str], str]] = {
    "name": lambda text: tidy(text, MAX_NAME_LENGTH),
    "colour": _colour,
    "house_rules": lambda text: tidy_lines(text, MAX_RULES_LENGTH),
    "language": language_code,
    "time_zone": lambda text: time_zone(text).key,
}
