"""An invitation as a link that other devices can open, and as a QR code."""

import re

import segno

from paigow_api.errors import invalid
from paigow_gateway.web.frames import Call, Json

MAX_INVITATION_LENGTH = 64


def describe_invitation(call: Call, page_url: str) -> Json:
    code = call.text("invitation", MAX_INVITATION_LENGTH)
    if not re.fullmatch(r"[\w-]+", code):
        raise invalid("invitation", "is not an invitation's code")
    place = "tournament" if call.request.get("tournament") is True else "join"
    # After the `#`, it reaches no proxy's log.
    url = f"{page_url}/#/{place}/{code}"
    # A fixed mask spares trying all eight, on the loop that serves every browser.
    modules = segno.make_qr(url, error="m", mask=2).matrix
    return {"url": url, "qr": ["".join(map(str, row)) for row in modules]}
