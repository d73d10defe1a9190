"""The lobby's settings."""

import ipaddress
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, ValidationInfo, field_validator

from paigow_lobby.domain.emails import as_email
from paigow_runtime.settings import PREFIX, StatefulSettings
from paigow_runtime.web_addresses import page_url

_NEEDS = {"oidc_issuer": ("public_url", "oidc_client_id"), "smtp_url": ("public_url", "mail_from")}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _issuer(text: str) -> str:
    url = text.strip().removesuffix("/.well-known/openid-configuration")
    parts = urlsplit(url)
    host = parts.hostname or ""
    if not (host and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host)))):
        raise ValueError("must be an https address, such as https://accounts.google.com")
    return url


def _smtp_url(text: str) -> str:
    parts = urlsplit(url := text.strip())
    if parts.scheme not in ("smtp", "smtps") or not parts.hostname or parts.port == 0:
        raise ValueError("must be smtp://host:587 or smtps://host:465")
    if "@" in parts.netloc:
        raise ValueError("must have no user; set PAIGOW_SMTP_USERNAME and PAIGOW_SMTP_PASSWORD")
    return url


def _sender(text: str) -> str:
    if not (email := as_email(text)):
        raise ValueError("must be an address alone, such as club@example.org")
    return email


class LobbySettings(StatefulSettings):
    game_file: Path | None = Field(
        None, description="The TOML file of stake levels, pay tables, seats and time limits."
    )
    token_seconds: int = Field(3600, ge=2, le=86_400, description="An access token's life.")
    new_players_per_minute: float = Field(
        300, gt=0, description="Guests and sign-ups from one address, also as one burst."
    )
    passwords_per_minute: float = Field(
        60, gt=0, description="Passwords tried or set from one address, also as one burst."
    )
    wrong_passwords_per_hour: int = Field(
        10,
        ge=1,
        le=1_000_000,
        description="Wrong passwords for one account from one address or device, also as one "
        "burst. All strangers together get ten times as many.",
    )
    tournaments: bool = Field(
        True, description="Whether new tournaments may be opened. Those that are open play on."
    )
    report_days: int = Field(
        30, ge=1, le=365, description="How long a report, and the chat in it, is kept."
    )
    public_url: Annotated[str, AfterValidator(page_url)] | None = Field(
        None, description="The page's address, for links and for the way back from single sign-on."
    )
    oidc_client_id: str = Field("", description="This club's client at the provider.")
    oidc_client_secret: SecretStr = Field(
        SecretStr(""), description="That client's secret, unless it is a public client."
    )
    oidc_name: str = Field(
        "", max_length=40, description="What the page calls the provider. By default, its host."
    )
    oidc_issuer: Annotated[str, AfterValidator(_issuer)] | None = Field(
        None, description="The URL of an OpenID Connect provider. Turns on single sign-on."
    )
    mail_from: Annotated[str, AfterValidator(_sender)] | None = Field(
        None, description="The address that emails come from."
    )
    smtp_username: str = Field("", description="Signs in to the mail server, and so requires TLS.")
    smtp_password: SecretStr = Field(SecretStr(""), description="That user's password.")
    smtp_url: Annotated[str, AfterValidator(_smtp_url)] | None = Field(
        None, description="`smtp://host:587`, or `smtps://host:465`. Turns on email."
    )

    @field_validator(*_NEEDS)
    @classmethod
    def _has_what_it_needs(cls, value: str | None, info: ValidationInfo) -> str | None:
        for needed in _NEEDS[info.field_name or ""]:
            # A field that is wrong is left out of `data`, and has its own message.
            if value and not info.data.get(needed, True):
                raise ValueError(f"it needs {PREFIX}{needed.upper()} too")
        return value

    @property
    def sign_on_name(self) -> str:
        return (
            (self.oidc_name or urlsplit(self.oidc_issuer).hostname or "")
            if self.oidc_issuer
            else ""
        )
