"""Makes the Kafka topic, in whichever service needs it first."""

import asyncio
import contextlib
from collections.abc import Iterator

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import KafkaError, TopicAlreadyExistsError, for_code

from paigow_runtime.feed.broker import Broker
from paigow_runtime.outages import Outage

PARTITIONS = 8
MAX_REPLICATION = 3
# A consumer that was killed holds its partitions this long.
SESSION_SECONDS = 6


@contextlib.contextmanager
def kafka_outages() -> Iterator[None]:
    try:
        yield
    except KafkaError as error:
        raise Outage(f"Kafka: {error!r}") from error
    except asyncio.CancelledError as error:
        # A client that stops cancels its own tasks and awaits them, which can raise this at us.
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise Outage("Kafka: its client gave up a request") from error


async def ensure_topic(broker: Broker) -> None:
    admin, topic = AIOKafkaAdminClient(**broker.client_options), broker.topic
    with kafka_outages():
        try:
            await admin.start()
            if topic in await admin.list_topics():
                return
            brokers = len((await admin.describe_cluster())["brokers"])
            replication = max(1, min(brokers, MAX_REPLICATION))
            response = await admin.create_topics([NewTopic(topic, PARTITIONS, replication)])
        finally:
            await admin.close()
        # A refusal is in the response; it is not raised.
        for _, code, *_ in response.topic_errors:
            if code not in (0, TopicAlreadyExistsError.errno):
                raise for_code(code)(topic)
