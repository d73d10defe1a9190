"""Checks that Kafka answers, and has the topic."""

import asyncio
import contextlib
import logging

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from paigow_runtime.feed.broker import Broker, broker_of
from paigow_runtime.settings import SettingsError, StatefulSettings
from paigow_tools.doctor.findings import TIMEOUT_SECONDS, Finding, failed, ok, warning
from paigow_tools.stack.messages import one_line


async def check_kafka(settings: StatefulSettings) -> Finding:
    try:
        broker = broker_of(settings)
    except SettingsError as error:
        return failed("Kafka", str(error), "See the TLS section of docs/security.md.")
    if broker is None:
        return ok("Kafka", "none is named, so the direct feed is used")
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # It would repeat what we say.
    admin = AIOKafkaAdminClient(**broker.client_options)
    try:
        async with asyncio.timeout(2 * TIMEOUT_SECONDS):
            await admin.start()
            return await _check_topic(admin, broker)
    except (KafkaError, OSError) as error:
        fix = (
            "Start Kafka, or correct PAIGOW_KAFKA_BOOTSTRAP, the TLS and SASL settings, or the "
            "brokers' advertised listeners."
        )
        cause = "no answer in time" if isinstance(error, TimeoutError) else one_line(error)
        return failed("Kafka", f"cannot use {broker.bootstrap}: {cause}", fix)
    finally:
        with contextlib.suppress(KafkaError, OSError):
            await asyncio.wait_for(admin.close(), TIMEOUT_SECONDS)


async def _check_topic(admin: AIOKafkaAdminClient, broker: Broker) -> Finding:
    name = broker.topic
    # Asking for a topic by name can create it.
    if name not in await admin.list_topics():
        fix = "Run `paigow migrate`, or start a service, as a Kafka user who may create it."
        return warning("Kafka", f"{broker.bootstrap} has no topic {name} for this user", fix)
    (topic,) = await admin.describe_topics([name])
    partitions = topic["partitions"]
    if leaderless := sum(partition["leader"] < 0 for partition in partitions):
        detail = f"{leaderless} of the {len(partitions)} partitions of {name} have no leader"
        return failed("Kafka", detail, "Start the brokers that hold them.")
    return ok("Kafka", f"{broker.bootstrap} has {name}, in {len(partitions)} partitions")
