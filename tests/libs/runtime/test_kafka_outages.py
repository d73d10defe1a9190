"""Whose cancellation it is, when one comes out of Kafka's client."""

import asyncio

import pytest

from paigow_runtime.feed.topic import kafka_outages
from paigow_runtime.outages import Outage


async def test_a_client_that_cancels_its_own_request_is_an_outage():
    (request := asyncio.create_task(asyncio.Event().wait())).cancel()
    with pytest.raises(Outage), kafka_outages():
        await request


async def test_our_own_cancellation_passes_through():
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0):
            with kafka_outages():
                await asyncio.Event().wait()
