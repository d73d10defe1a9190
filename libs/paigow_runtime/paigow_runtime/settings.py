"""Reads settings from `PAIGOW_*` variables, and checks them before a service starts."""

import re
import socket
from pathlib import Path
from typing import Annotated, ClassVar, Literal, TypeVar, get_args
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from paigow_runtime.objects import store_url

PREFIX = "PAIGOW_"
_HOST_AND_PORT = re.compile(r"(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})")
_GROUPED_DIGITS = re.compile(r"\+?[1-9][0-9]*(?:[.,][0-9]{3})+")


class SettingsError(ValueError):
    """The service cannot start as it is set up. The message is one line, for the operator."""


def require_unambiguous(number: str) -> None:
    """Refuses a number such as 100.000, which is a hundred to some readers and 100000 to others."""
    if _GROUPED_DIGITS.fullmatch(number := number.strip()):
        raise ValueError(
            f"{number} is ambiguous, since a point or a comma may mark thousands; "
            f"write {re.sub('[.,]', '', number)}, or a fraction with more or fewer than 3 decimals"
        )


def _addresses(text: str, lowest_port: int = 1) -> str:
    addresses = [part.strip() for part in text.split(",")]
    for address in addresses:
        match = _HOST_AND_PORT.fullmatch(address)
        if match is None or not lowest_port <= int(match[1]) < 65536:
            raise ValueError(f"{address!r} is not host:port")
    return ",".join(addresses)


def _address_or_any_port(text: str) -> str:
    if "," in text:
        raise ValueError("must be one host:port")
    return _addresses(text, lowest_port=0)


def _collector_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("must be a URL, such as http://collector:4317")
    return url


def _postgres_url(url: SecretStr) -> SecretStr:
    if urlsplit(url.get_secret_value()).scheme not in ("postgres", "postgresql"):
        raise ValueError("must start with postgresql://")
    return url


def _default_instance(listen: str) -> str:
    return f"{socket.gethostname()}-{listen.rpartition(':')[2]}"


Address = Annotated[str, AfterValidator(_addresses)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)
    faces_players: ClassVar[bool] = False

    listen: Address = Field(description="The host and port of this service's gRPC server.")
    keys_dir: Path = Field(description="The folder with this service's key files.")
    lobby_address: Address = Field(description="Where the lobby is.")
    table_address: Address = Field(description="Where the table service is.")
    settlement_address: Address = Field(description="Where settlement is.")
    instance: str = Field(
        default_factory=lambda known: _default_instance(known.get("listen", "")),
        # A counted \w would take 80 ms to compile, at every start.
        pattern=r"^[\w.-]+$",
        max_length=200,
        description="This replica's name, unique and best kept across restarts. "
        "By default the host's name and the port.",
    )
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(lambda text: text.lower())
    ] = Field("info", description="The least that is logged.")
    calls_per_second: float = Field(
        1000, gt=0, description="A player's calls to one replica, in bursts of twice as many."
    )
    calls_at_once: int = Field(
        1000, ge=1, description="Calls that a replica works on at once. It sheds the rest."
    )
    streams_at_once: int = Field(20_000, ge=1, description="Streams that a replica keeps open.")
    health_listen: Address | None = Field(
        None, description="A second port, with health checks only and no TLS, for probes."
    )
    metrics_listen: Annotated[str, AfterValidator(_address_or_any_port)] | None = Field(
        None, description="The host and port of `/metrics`. Port 0 takes a free one, and logs it."
    )
    otlp_endpoint: Annotated[str, AfterValidator(_collector_url)] | None = Field(
        None, description="The URL of a collector's OTLP gRPC port. Turns on traces."
    )
    trace_ratio: float = Field(
        0.01, ge=0, le=1, description="The share of calls traced, if the caller has not decided."
    )
    tls_ca: Path | None = Field(
        None, description="The authority that signs services' certificates. Turns on mutual TLS."
    )
    tls_cert: Path | None = Field(None, description="This service's certificate, for both roles.")
    tls_key: Path | None = Field(None, description="Its key.")
    tls_name: str | None = Field(
        None, description="A name to require in services' certificates, in place of their address."
    )
    public_tls_cert: Path | None = Field(
        None, description="The certificate of the gateway's gRPC port. Turns on TLS there."
    )
    public_tls_key: Path | None = Field(None, description="Its key.")

    @property
    def serves_page(self) -> bool:
        return False

    @field_validator("*", mode="before")
    @classmethod
    def _numbers_are_unambiguous(cls, value: object, info: ValidationInfo) -> object:
        kind = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, str) and {kind, *get_args(kind)} & {int, float}:
            require_unambiguous(value)
        return value


class StatefulSettings(Settings):
    database_url: Annotated[SecretStr, AfterValidator(_postgres_url)] = Field(
        description="Postgres, as this service's role."
    )
    kafka_bootstrap: Address | None = Field(
        None, description="Kafka's brokers. Without them the direct feed is used."
    )
    kafka_topic: str = Field(
        "paigow.table-events.v1",
        pattern=r"^[A-Za-z0-9._-]{1,200}$",
        description="The topic of table events. Consumer groups are named after it.",
    )
    kafka_tls: bool = Field(False, description="TLS to Kafka. Any of the next three implies it.")
    kafka_tls_ca: Path | None = Field(None, description="Kafka's authority, if not a public one.")
    kafka_tls_cert: Path | None = Field(None, description="A client certificate for Kafka.")
    kafka_tls_key: Path | None = Field(None, description="Its key.")
    kafka_username: str = Field("", description="Turns on SASL.")
    kafka_password: SecretStr = Field(SecretStr(""), description="That user's password.")
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = Field(
        "SCRAM-SHA-512", description="Or `SCRAM-SHA-256`, or `PLAIN`."
    )
    archive_url: Annotated[str, AfterValidator(store_url)] | None = Field(
        None,
        description="The folder or bucket that old rounds move to. "
        "The table service and settlement read it.",
    )
    tables_per_player: int = Field(
        20, ge=1, description="Open tables that a player created, and tables that they sit at."
    )
    sweep: bool = Field(
        True, description="Beside Kafka, also fetch overdue events from the log. Off only to test."
    )


S = TypeVar("S", bound=Settings)
AnyKind = TypeVar("AnyKind", bound=BaseSettings)


def load_settings(kind: type[AnyKind]) -> AnyKind:
    try:
        return kind()
    except ValidationError as error:
        problems = (
            f"{PREFIX}{str(problem['loc'][0]).upper()} "
            + (
                "is not set"
                if problem["type"] == "missing"
                else f"is wrong: {cause(problem['msg'])}"
            )
            for problem in error.errors()
            if problem["type"] != "default_factory_not_called"
        )
        raise SettingsError("; ".join(problems)) from None


def cause(message: str) -> str:
    """Rewords one of pydantic's messages as the end of a sentence."""
    message = message.removeprefix("Value error, ")
    return message[:1].lower() + message[1:]
