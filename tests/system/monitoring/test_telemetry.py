"""A real Prometheus scrapes a stack, and an OTLP server gathers its spans."""

import asyncio
import json
import re
import subprocess
import sys

import aiohttp
import asyncpg
import grpc
import pytest
import yaml
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2, trace_service_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from paigow_api import Client, Reason
from paigow_api.channels import bearer
from paigow_api.v1.table_pb2 import SubmitRequest
from paigow_tools.stack.ports import free_port
from tests.support.checkout import ROOT
from tests.support.gullible_witness import GullibleWitness
from tests.support.playing import NO_SIGN_IN_LIMITS, deal, play_round, query, refused, seated
from tests.support.waiting import eventually
from tests.tools.audit.follow.test_running_service import running

MONITORING = ROOT / "deploy/helm/paigow/monitoring"
SERVICES = ("gateway", "lobby", "table", "settlement")


class Collector(trace_service_pb2_grpc.TraceServiceServicer):
    def __init__(self):
        self.spans = []

    async def Export(self, request, context):
        for batch in request.resource_spans:
            names = {each.key: each.value.string_value for each in batch.resource.attributes}
            for scope in batch.scope_spans:
                self.spans += [(names["service.name"], span) for span in scope.spans]
        return trace_service_pb2.ExportTraceServiceResponse()


@pytest.fixture(scope="module")
async def collector():
    server, collector = grpc.aio.server(), Collector()
    trace_service_pb2_grpc.add_TraceServiceServicer_to_server(collector, server)
    collector.url = f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    await server.start()
    yield collector
    await server.stop(None)


@pytest.fixture(scope="module")
async def witness():
    async with GullibleWitness() as witness:
        yield witness


@pytest.fixture(scope="module")
async def stack(start_stack, kafka_bootstrap, collector, witness):
    env = {
        **NO_SIGN_IN_LIMITS,
        "PAIGOW_METRICS_LISTEN": "127.0.0.1:0",
        "PAIGOW_LOG_LEVEL": "info",
        "PAIGOW_OTLP_ENDPOINT": collector.url,
        "PAIGOW_TRACE_RATIO": "1",
        "PAIGOW_SWEEP": "false",
        "OTEL_BSP_SCHEDULE_DELAY": "100",
    }
    async with start_stack(bus="kafka", env=env | witness.env) as stack:
        yield stack


@pytest.fixture
async def follower_address(stack, witness, tmp_path):
    options = "--data", stack.data, "--witness", witness.key, "--metrics", 0
    async with running(output := tmp_path / "output", tmp_path / "watch", *options):
        said = r"Metrics are on port (\d+)"
        (port,) = await eventually(lambda: re.findall(said, output.read_text()), timeout=120)
        yield f"127.0.0.1:{port}"


@pytest.fixture
async def client(stack):
    async with Client(stack.address) as client:
        yield client


def metrics_address(stack, service):
    lines = stack.log_path(service).read_text().splitlines()
    return [json.loads(line) for line in lines if '"serving metrics"' in line][-1]["address"]


async def exposition(stack, service):
    url = f"http://{metrics_address(stack, service)}/metrics"
    async with aiohttp.ClientSession() as http, http.get(url) as response:
        return await response.text()


async def value(stack, service, name, **labels):
    families = text_string_to_metric_families(await exposition(stack, service))
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


async def until_value(stack, service, name, holds):
    async def reached():
        return holds(await value(stack, service, name))

    await eventually(reached, timeout=60)


async def test_a_trace_follows_a_submit_into_the_ledger(client, collector):
    trace_id = "4bf92f3577b34da6a3ce929d0e0e4736"
    async with seated(client) as ((_, bao), (first, last)):
        number = await deal([first, last])
        await first.submit(first.hand.house_way_low)
        cards = list(last.hand.cards)
        request = SubmitRequest(table_id=last.id, round=number, low=last.hand.house_way_low)
        token = await bao.access_token()
        headers = (*bearer(token), ("traceparent", f"00-{trace_id}-{'1' * 16}-01"))
        answer = await client.tables.Submit(request, metadata=headers)

    def lineage(chosen):
        by_id = {span.span_id: (service, span) for service, span in collector.spans}
        for _, span in collector.spans:
            if span.name == "post to the ledger" and chosen(span):
                line, link = [], span.span_id
                while link in by_id:
                    line.insert(0, by_id[link])
                    link = by_id[link][1].parent_span_id
                return line if link in (b"", b"\x11" * 8) else None
        return None

    line = await eventually(lambda: lineage(lambda s: s.trace_id.hex() == trace_id), timeout=60)
    assert [(service, span.name) for service, span in line] == [
        ("paigow-gateway", "Submit"),
        ("paigow-table", "Submit"),
        ("paigow-table", "append to the log"),
        ("paigow-table", "publish to Kafka"),
        ("paigow-settlement", "post to the ledger"),
    ]
    posted = {each.key: each.value for each in line[-1][1].attributes}
    assert (posted["paigow.seq"].int_value, posted["paigow.applied"].bool_value) == (answer.seq, 1)
    texts = {each.value.string_value for _, span in collector.spans for each in span.attributes}
    assert not texts & {*cards, token}

    def is_the_first_submit(span):
        return any(each.value.int_value == answer.seq - 2 for each in span.attributes)

    on_the_stream = await eventually(lambda: lineage(is_the_first_submit))
    assert [span.name for _, span in on_the_stream] == [span.name for _, span in line[1:]]


def test_traces_that_are_off_load_nothing():
    mains = ", ".join(f"paigow_{service}.main" for service in SERVICES)
    code = f"import sys, {mains}; sys.exit('opentelemetry.sdk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


async def test_metrics_count_what_happens_under_bounded_labels(stack, client):
    submits = await value(stack, "table", "paigow_call_seconds_count", method="Submit")
    async with seated(client, 3) as (players, tables):
        await play_round(tables)
        with refused(Reason.STALE_ROUND):
            await tables[0].submit("As Kd")
        assert await value(stack, "table", "paigow_watchers") >= 3
    assert await value(stack, "table", "paigow_call_seconds_count", method="Submit") == submits + 4
    assert await value(stack, "table", "paigow_refusals_total", reason="STALE_ROUND") == 1
    assert await value(stack, "table", "paigow_shards_held") == 64
    assert await value(stack, "settlement", "paigow_ledger_chips", account="mint") < 0
    assert await value(stack, "settlement", "paigow_ledger_total_chips") == 0
    manual = (ROOT / "docs/monitoring.md").read_text()
    for service in SERVICES:
        text = await exposition(stack, service)
        assert tables[0].id not in text and players[0].id not in text
        ours = re.findall(r"^# TYPE (paigow_\w+)", text, re.MULTILINE)
        assert ours and not [name for name in ours if f"`{name}`" not in manual]


async def test_every_dashboard_query_and_alert_finds_data(
    prometheus_installed, stack, client, follower_address, tmp_path
):
    targets = [follower_address, *(metrics_address(stack, service) for service in SERVICES)]
    job = {"job_name": "paigow", "scrape_interval": "1s", "static_configs": [{"targets": targets}]}
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump({"scrape_configs": [job]}))
    address = f"127.0.0.1:{free_port()}"
    panels = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    shown = [target["expr"] for panel in panels for target in panel.get("targets", [])]
    wanting = {e.replace("$__rate_interval", "1m").replace("$job", "paigow") for e in shown}
    wanting |= set(re.findall(r"paigow_\w+(?:{.*?})?", (MONITORING / "alerts.yml").read_text()))
    flags = "--config.file=prometheus.yml", "--storage.tsdb.path=data"
    prometheus = await asyncio.create_subprocess_exec(
        "prometheus", *flags, f"--web.listen-address={address}", "--log.level=error", cwd=tmp_path
    )

    async def has_data(expression):
        async with http.get(f"http://{address}/api/v1/query", params={"query": expression}) as got:
            if got.status == 503:
                return False
            assert got.status == 200, await got.text()
            return any(row["value"][1] != "NaN" for row in (await got.json())["data"]["result"])

    async def all_found():
        await play_round(tables)
        try:
            wanting.difference_update([each for each in list(wanting) if await has_data(each)])
        except aiohttp.ClientConnectionError:
            return False
        return not wanting

    try:
        async with aiohttp.ClientSession() as http, seated(client) as (_, tables):
            await eventually(all_found, timeout=60)
            assert not await has_data("paigow_no_such_metric")
    finally:
        print("Without data:", wanting)
        prometheus.kill()
        await prometheus.wait()


async def test_gauges_show_a_stalled_ledger_and_an_unbalanced_one(stack, client):
    async with seated(client) as (_, tables):
        await until_value(stack, "settlement", "paigow_feed_lag_events", lambda lag: lag == 0)
        blocker = await asyncpg.connect(stack.admin_database_url)
        await blocker.execute("BEGIN; LOCK paigow_settlement.cursors IN EXCLUSIVE MODE")
        await play_round(tables)
        assert await value(stack, "settlement", "paigow_feed_lag_events") == 5
        assert await value(stack, "settlement", "paigow_feed_lag_seconds") > 0
        await blocker.close()
        await until_value(stack, "settlement", "paigow_feed_lag_seconds", lambda lag: lag == 0)
    await until_value(stack, "table", "paigow_relay_lag_seconds", lambda lag: lag == 0)
    forge = "UPDATE paigow_settlement.balances SET chips = chips + 7 WHERE account = 'mint'"
    await query(stack.admin_database_url, forge)
    assert await value(stack, "settlement", "paigow_ledger_total_chips") == 7
