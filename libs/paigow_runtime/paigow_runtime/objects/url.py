"""Reads the name of a store, as an operator writes it."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

BUCKET_SCHEMES = ("s3", "s3a", "gs", "az", "azure", "abfs", "abfss")
FORMS = "a folder, s3://BUCKET/PATH, gs://BUCKET/PATH or az://CONTAINER/PATH"

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+]*):/")


def store_url(text: str) -> str:
    """Returns a bucket's URL or a folder's absolute path, in one spelling, or raises ValueError."""
    if not (text := text.strip()):
        raise ValueError(f"must be {FORMS}")
    if not _SCHEME.match(text):
        return os.path.normpath(Path(text).expanduser().absolute())
    parts = urlsplit(text)
    if parts.scheme == "file" and parts.netloc in ("", "localhost"):
        return os.path.normpath(unquote(parts.path))
    if parts.scheme in ("http", "https"):
        raise ValueError(f"must be {FORMS}; a server's address goes in AWS_ENDPOINT_URL")
    if parts.scheme not in BUCKET_SCHEMES or not parts.netloc:
        raise ValueError(f"must be {FORMS}")
    if ":" in parts.netloc or parts.query or parts.fragment:
        raise ValueError(
            "takes no password, port or options; those go in variables such as "
            "AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL"
        )
    return f"{parts.scheme}://{parts.netloc}{re.sub('/+', '/', parts.path).rstrip('/')}"
