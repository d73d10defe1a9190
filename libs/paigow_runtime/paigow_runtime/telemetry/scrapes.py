"""Serves /metrics. What must be looked up is looked up for a scrape, and costs nothing without."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from importlib.metadata import version

import prometheus_client
from aiohttp import web

from paigow_runtime.outages import OUTAGES
from paigow_runtime.settings import SettingsError
from paigow_runtime.telemetry import metrics

log = logging.getLogger(__name__)

# This is under Prometheus's default of 10 s, so that an outage does not hide the other metrics.
LOOK_UP_SECONDS = 4.0


async def serve_metrics(
    service: str, address: str, look_ups: Sequence[Callable[[], Awaitable[object]]]
) -> None:
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    metrics.SERVICE.labels(service, version("paigow")).set(1)
    one_at_a_time = asyncio.Lock()

    async def scrape(request: web.Request) -> web.Response:
        try:
            async with asyncio.timeout(LOOK_UP_SECONDS), one_at_a_time:
                for look_up in look_ups:
                    await look_up()
        except OUTAGES:
            metrics.STALE.set(1)
        else:
            metrics.STALE.set(0)
        headers = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
        return web.Response(body=prometheus_client.generate_latest(), headers=headers)

    app = web.Application()
    app.router.add_get("/metrics", scrape)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    host, _, port = address.rpartition(":")
    try:
        await web.TCPSite(runner, host.strip("[]"), int(port)).start()
    except OSError as error:
        raise SettingsError(f"cannot serve metrics on {address}: {error.strerror}") from None
    log.info("serving metrics", extra={"address": f"{host}:{runner.addresses[0][1]}"})
