"""Reads from the settings how to reach Kafka."""

import ssl
from dataclasses import dataclass, field
from typing import Any

from paigow_runtime.settings import SettingsError, StatefulSettings
from paigow_runtime.tls import checked_context

REQUEST_TIMEOUT_MS = 10_000


@dataclass(frozen=True)
class Broker:
    bootstrap: str
    topic: str
    tls: ssl.SSLContext | None = None
    mechanism: str = ""
    username: str = ""
    password: str = field(default="", repr=False)

    @property
    def client_options(self) -> dict[str, Any]:
        """Returns the options that any of aiokafka's clients takes."""
        transport = "SSL" if self.tls else "PLAINTEXT"
        options = {
            "bootstrap_servers": self.bootstrap,
            "request_timeout_ms": REQUEST_TIMEOUT_MS,
            "security_protocol": f"SASL_{transport}" if self.mechanism else transport,
            "ssl_context": self.tls,
        }
        if self.mechanism:
            options["sasl_mechanism"] = self.mechanism
            options["sasl_plain_username"] = self.username
            options["sasl_plain_password"] = self.password
        return options


def broker_of(settings: StatefulSettings) -> Broker | None:
    """Returns the broker that the settings name, or None for the direct feed."""
    if not settings.kafka_bootstrap:
        return None
    files = settings.kafka_tls_ca, settings.kafka_tls_cert, settings.kafka_tls_key
    tls = checked_context("PAIGOW_KAFKA_TLS", *files) if settings.kafka_tls or any(files) else None
    username, password = settings.kafka_username, settings.kafka_password.get_secret_value()
    if bool(username) != bool(password):
        raise SettingsError("PAIGOW_KAFKA_USERNAME and PAIGOW_KAFKA_PASSWORD go together")
    mechanism = settings.kafka_sasl_mechanism if username else ""
    return Broker(
        settings.kafka_bootstrap, settings.kafka_topic, tls, mechanism, username, password
    )
