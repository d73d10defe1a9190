"""The chart, installed by Helm into a real control plane whose pods run as local processes."""

import codecs
import sys

import aiohttp
import pytest
import yaml

from paigow_api import Client
from paigow_tools.stack import StackError
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.ports import claim_port
from tests.deploy.cluster import CHART, EXAMPLES, control_plane, render
from tests.deploy.images import kafka_image, paigow_image, postgres_image
from tests.deploy.node import Node
from tests.support.needs import need
from tests.support.playing import cashed_out, deal, play_round, seated
from tests.support.waiting import eventually

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs more loopback addresses than one"),
    pytest.mark.timeout(600),
]

SERVICES = ("lobby", "table", "settlement", "gateway")
PORTS = (5432, 8700, 8701, 8702, 8703, 9092, 9093)
TRIAL = (
    "--set=trial.enabled=true,defaults.replicas=1,defaults.minReadySeconds=0,"
    # So that a round is paid only if the trial's Kafka carries it.
    "settlement.settings.PAIGOW_SWEEP=false"
)


@pytest.fixture(scope="module")
async def cluster(tmp_path_factory):
    async with control_plane(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return paigow_image(tmp_path_factory.mktemp("image"))


@pytest.fixture
async def node(cluster, wheel, request):
    for port in PORTS:
        try:
            claim_port("127.0.0.2", port, "")
        except StackError:
            need(f"something listens on port {port} of every address, and the pods need it")
    images = {"paigow": wheel, "postgres": await postgres_image()}
    images["apache/kafka"] = await kafka_image()
    namespace = await cluster.restricted_namespace(request.param)
    async with DataFolder() as folder, Node(cluster, namespace, folder.path, images) as node:
        yield node
        print(node.logs())


async def helm(node, verb, *values, check=True):
    where = f"--namespace={node.api.rpartition('/')[2]}"
    command = ("helm", verb, "paigow", CHART, where, "--wait", "--timeout=240s", *values)
    return (await node.beside(node.cluster.run(*command, check=check)))[1]


async def secrets_of(node):
    names = ("paigow-keys", "paigow-passwords")
    return [await node.cluster.call("GET", f"{node.api}/secrets/{name}") for name in names]


async def fetch(url):
    async with aiohttp.ClientSession(raise_for_status=True) as browser:
        return await (await browser.get(url)).text()


async def test_the_api_server_accepts_every_object_and_would_refuse_a_bad_pod(cluster):
    namespace = await cluster.restricted_namespace("dry")
    apply = f"kubectl apply -n {namespace} --dry-run=server --warnings-as-errors -f -".split()
    extras = "--set=internalTls.secret=tls,kafka.clientSecret.name=me,service.type=LoadBalancer"
    # This API server lacks the Gateway API.
    extras += ",gatewayApi.enabled=false,ingress.enabled=true,ingress.className=nginx"
    extras += ",ingress.page.host=cards.test,ingress.page.tlsSecret=tls,ingress.grpc.host=grpc.test"
    extras += ",follow.enabled=true,follow.tokenSecret.name=auditor"
    extras += ",archive.claim=old,archive.olderThan=30d,archive.serviceAccountAnnotations.a=b"
    extras += ",backup.url=s3://club,backup.credentialsSecret=s3,backup.recipients={ssh-rsa AAAA}"
    for values in (
        [TRIAL],
        ["-f", EXAMPLES / "values.yaml", extras, "--set=game=seats=4,toolbox.enabled=true"],
    ):
        objects = render("-n", namespace, *values)
        await cluster.run(*apply, stdin=yaml.safe_dump_all(objects))

    job = yaml.safe_dump(next(each for each in objects if each["kind"] == "Job"))
    for right, wrong, complaint in (
        ("runAsNonRoot: true", "runAsNonRoot: false", "violate PodSecurity"),
        ("readOnlyRootFilesystem", "readOnlyRootFileSystem", "unknown field"),
    ):
        status, output = await cluster.run(*apply, stdin=job.replace(right, wrong), check=False)
        assert status != 0
        assert complaint in output


@pytest.mark.parametrize("node", ["trial"], indirect=True)
async def test_one_install_is_playable_and_an_upgrade_keeps_the_keys_and_the_round(node, tmp_path):
    notes = await helm(node, "install", TRIAL)
    assert "port-forward service/paigow-gateway 8700 8701" in notes
    (lobby,), (table,), (settlement,), (gateway,) = pods = [node.running(s) for s in SERVICES]
    keys = {
        pod.component: sorted(p.stem for p in (pod.folder / "keys").iterdir()) for (pod,) in pods
    }
    assert keys == {
        "lobby": ["service", "token", "token-public"],
        "table": ["dealer", "receipt", "service", "token-public"],
        "settlement": ["service", "token-public"],
        "gateway": ["service", "token-public"],
    }
    assert "<title>Pai Gow</title>" in await fetch(f"http://{gateway.address}:8700")
    for (pod,) in pods:
        (port,) = (p["containerPort"] for p in pod.container["ports"] if p["name"] == "metrics")
        assert f'service="{pod.component}"' in await fetch(f"http://{pod.address}:{port}/metrics")
    secrets = await secrets_of(node)

    game = tmp_path / "game.toml"
    game.write_bytes(codecs.BOM_UTF16_LE + "# Bàn nhỏ\r\nseats = 3\r\n".encode("utf-16-le"))
    async with Client(f"{gateway.address}:8701") as client:
        async with seated(client, time_limit=600) as (players, tables):
            first = await play_round(tables)
            await deal(tables)
            await tables[0].submit(tables[0].hand.house_way_low)

            change = "--set=table.settings.PAIGOW_SNAPSHOT_EVERY=1000000"
            await helm(node, "upgrade", TRIAL, change, f"--set-file=game={game}")
            await eventually(lambda: lobby.ended and table.ended)
            assert (lobby.exit_status, table.exit_status) == (0, 0)
            assert await secrets_of(node) == secrets
            jobs = [pod.output() for pod in node.pods.values() if pod.component == "secrets"]
            assert [(log.count("created"), log.count("unchanged")) for log in jobs] == [
                (2, 0),
                (0, 2),
            ]

            await tables[1].submit(tables[1].hand.house_way_low)
            for reference in (first, f"{tables[0].id}-2"):
                assert len((await players[0].round(reference)).hands) == 2
            for each in tables:
                await each.stand()
        assert sum([(await cashed_out(player)).wallet for player in players]) == 200_000
        assert (await players[0].create_table()).rules.seats == 3

    (lobby,) = node.running("lobby")
    token = await lobby.execute("paigow", "admin", "token", "auditor")
    await lobby.execute("paigow", "audit", "reconcile", f"--token={token.strip()}")
    assert await settlement.passes_probes()
    migrations = [pod for pod in node.pods.values() if pod.component == "migrate"]
    assert [pod.exit_status for pod in migrations] == [0]
    assert "topic paigow.table-events.v1: ready" in migrations[0].output()
