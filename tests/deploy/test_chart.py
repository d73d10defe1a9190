"""What the chart and the compose file say, checked with no server."""

import base64
import json
import re
import tomllib
from importlib.metadata import requires

import pytest
import yaml
from pyrage import x25519

from paigow_gateway.settings import GatewaySettings
from paigow_lobby.settings import LobbySettings
from paigow_runtime.settings import PREFIX, load_settings
from paigow_settlement.settings import SettlementSettings
from paigow_table.settings import TableSettings
from paigow_tools import cli
from paigow_tools.cli.audit import follow
from paigow_tools.install.migration import PASSWORD_VARIABLES
from paigow_tools.install.servers import ServerSettings
from tests.deploy.cluster import CHART, EXAMPLES, ROOT, helm_offline, render
from tests.tools.audit.made_proofs import Witness

TRIAL = "--set=trial.enabled=true"
EXTERNAL = f"--values={EXAMPLES / 'values.yaml'}"
SETTINGS = {
    "lobby": LobbySettings,
    "table": TableSettings,
    "settlement": SettlementSettings,
    "gateway": GatewaySettings,
    "migrate": ServerSettings,
}


def of_kind(objects, kind):
    return {
        each["metadata"]["name"].removeprefix("paigow-"): each
        for each in objects
        if each["kind"] == kind
    }


def container_of(workload):
    return workload["spec"]["template"]["spec"]["containers"][0]


def variables_of(workload):
    return {
        each["name"]: each.get("value", "hidden").replace("$(POD_IP)", "10.0.0.1")
        for each in container_of(workload)["env"]
    }


def settings_from(variables, name):
    """Reads settings as the service would, but refuses a misspelt one, which it would ignore."""
    known = {PREFIX + field.upper() for field in SETTINGS[name].model_fields}
    others = {"PAIGOW_ADDRESS", "PGPASSWORD", "POD_IP", *PASSWORD_VARIABLES.values()}
    assert variables.keys() <= known | others
    with pytest.MonkeyPatch.context() as patch:
        for variable, value in variables.items():
            patch.setenv(variable, value)
        return load_settings(SETTINGS[name])


@pytest.mark.parametrize("values", [TRIAL, EXTERNAL])
def test_helm_finds_no_fault(values):
    ended = helm_offline("lint", "--strict", CHART, values)
    assert ended.returncode == 0, ended.stdout


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ("trial.enabled=false", "set postgres.host, or trial.enabled=true"),
        ("trial.enabled=false,postgres.host=db", "set postgres.passwordSecret.name"),
        ("postgres.host=db", "trial.enabled brings its own"),
        ("table.replica=3", "replica"),
        ("table.replicas=-1", "table.replicas"),
        ("kafka.bootstrap=broker", "kafka.bootstrap"),
        ("mail.url=smtp://mail.test,mail.from=a@b.test", "set publicUrl"),
        ("tracing.ratio=1.5", "tracing.ratio"),
        ("lobby.settings.LOG_LEVEL=debug", "LOG_LEVEL"),
        ("defaults.settings.PAIGOW_LISTEN=a:1", "the chart sets PAIGOW_LISTEN itself"),
        ("follow.enabled=true", "needs follow.tokenSecret.name"),
        ("witnesses[0].key=nobody,witnesses[0].url=https://w.test", "witnesses"),
        ("archive.olderThan=30d", "needs archive.url or archive.claim"),
        ("archive.url=/a/folder", "archive.url"),
        ("archive.url=s3://a,archive.claim=b", "not both"),
        ("archive.url=s3://a,archive.schedule=@daily", "needs archive.every"),
        ("backup.url=s3://a", "always encrypted"),
        (
            "backup.claim=a,backup.recipients={AGE-SECRET-KEY-1X}",
            r"^(?!.*KEY-1X).*only public keys",
        ),
        ("ingress.enabled=true", "needs ingress.page.host"),
        ("gatewayApi.enabled=true,gatewayApi.pageHost=a", "gatewayApi.parentRefs"),
        ("gatewayApi.pageTimeout=never", "gatewayApi.pageTimeout"),
        ("table.autoscaling.enabled=true,table.autoscaling.maxReplicas=1", "above its maxReplicas"),
    ],
)
def test_a_wrong_value_is_refused_by_name(values, complaint):
    ended = helm_offline("template", "paigow", CHART, TRIAL, f"--set={values}")
    assert ended.returncode != 0
    assert re.search(complaint, ended.stderr), ended.stderr


@pytest.mark.parametrize("values", [TRIAL, EXTERNAL])
def test_rendering_makes_no_secret_and_is_the_same_each_time(values):
    objects = render(values)
    assert not of_kind(objects, "Secret")
    assert objects == render(values, "--is-upgrade")


def test_the_secrets_job_may_only_create_and_is_left_out_when_there_is_nothing_to_make():
    objects = render(EXTERNAL, "--set=keys.existingSecret=mine")
    assert [rule["verbs"] for rule in of_kind(objects, "Role")["secrets"]["rules"]] == [["create"]]
    command = container_of(of_kind(objects, "Job")["secrets"])["command"]
    assert command[-2:] == ["--account=/etc/paigow/account", "--passwords=paigow-passwords"]

    objects = render(EXTERNAL, "--set=keys.existingSecret=mine,postgres.rolesSecret=roles")
    assert list(of_kind(objects, "Job")) == ["migrate"]
    assert not re.search("paigow-(keys|passwords|secrets)", json.dumps(objects))


def test_every_variable_is_a_setting_and_every_file_that_one_names_is_mounted():
    objects = render(
        EXTERNAL,
        "--set=internalTls.secret=tls,kafka.clientSecret.name=me,game=seats=4",
        "--set=tracing.endpoint=http://collector:4317,tracing.ratio=0.5",
        '--set-json=settlement.settings={"PAIGOW_STARTING_CHIPS": 5000000, "PAIGOW_REFILL_TO": 0}',
        '--set-json=webOrigins=["https://app.test", "http://[::1]:8000"]',
        "--set=signOn.issuer=https://id.test,signOn.clientId=club,signOn.clientSecret.name=oidc",
        "--set=mail.url=smtps://mail.test,mail.from=a@b.test",
        "--set=mail.username=club,mail.passwordSecret.name=mail",
    )
    workloads = of_kind(objects, "Deployment") | of_kind(objects, "Job")
    read = {name: settings_from(variables_of(workloads[name]), name) for name in SETTINGS}
    assert (read["settlement"].starting_chips, read["settlement"].refill_to) == (5_000_000, 0)
    assert read["table"].trace_ratio == 0.5
    assert (read["lobby"].sign_on_name, read["lobby"].smtp_username) == ("id.test", "club")
    assert (read["gateway"].public_url, read["gateway"].proxies) == ("https://cards.example.org", 1)
    assert read["gateway"].listed_origins == {"https://app.test", "http://[::1]:8000"}
    assert "sslmode=verify-full" in read["lobby"].database_url.get_secret_value()
    for name in SETTINGS:
        mounts = {mount["mountPath"] for mount in container_of(workloads[name])["volumeMounts"]}
        named = re.findall(r"/etc/paigow/\w+", json.dumps(variables_of(workloads[name])))
        assert set(named) == mounts - {"/tmp"}


def test_a_service_overrides_the_defaults_even_with_zero_or_false():
    objects = render(
        TRIAL,
        "--set=defaults.replicas=3,table.replicas=0,lobby.disruptionBudget.enabled=false",
        "--set=gateway.autoscaling.enabled=true",
    )
    replicas = {n: d["spec"].get("replicas") for n, d in of_kind(objects, "Deployment").items()}
    assert replicas == {"lobby": 3, "table": 0, "settlement": 3, "gateway": None}
    assert set(of_kind(objects, "PodDisruptionBudget")) == {"table", "settlement", "gateway"}
    assert set(of_kind(objects, "HorizontalPodAutoscaler")) == {"gateway"}


def test_a_stopped_release_runs_only_the_toolbox():
    archiver = "--set=archive.claim=old,archive.olderThan=30d"
    objects = render(EXTERNAL, archiver, "--set=stopped=true,toolbox.enabled=true,lobby.replicas=5")
    assert of_kind(objects, "CronJob")["archive"]["spec"]["suspend"]
    deployments = of_kind(objects, "Deployment")
    assert [name for name, each in deployments.items() if each["spec"]["replicas"]] == ["toolbox"]
    assert not of_kind(objects, "HorizontalPodAutoscaler")


def test_the_alerts_and_the_dashboard_arrive_unchanged_with_the_operators_labels():
    objects = render(
        TRIAL,
        "--set=monitoring.podMonitor.enabled=true,monitoring.dashboard.enabled=true",
        "--set=monitoring.rules.enabled=true,monitoring.rules.labels.release=prometheus",
    )
    rules = of_kind(objects, "PrometheusRule")["alerts"]
    assert rules["spec"] == yaml.safe_load((CHART / "monitoring/alerts.yml").read_text())
    assert rules["metadata"]["labels"]["release"] == "prometheus"
    dashboard = of_kind(objects, "ConfigMap")["dashboard"]["data"]["paigow.json"]
    assert dashboard == (CHART / "monitoring/dashboard.json").read_text()
    monitor = of_kind(objects, "PodMonitor")["metrics"]["spec"]
    for deployment in of_kind(objects, "Deployment").values():
        labels = deployment["spec"]["template"]["metadata"]["labels"]
        assert monitor["selector"]["matchLabels"].items() <= labels.items()
        assert labels[monitor["jobLabel"]] == "paigow"
        ports = [port["name"] for port in container_of(deployment)["ports"]]
        assert monitor["podMetricsEndpoints"][0]["port"] in ports


def test_the_follower_has_only_a_token_and_demands_the_witnesses_that_the_table_service_asks():
    witnesses = [{"key": Witness(name).key, "url": f"https://{name}"} for name in ("a.io", "b.io")]
    objects = render(
        TRIAL,
        "--set=follow.enabled=true,follow.tokenSecret.name=auditor,toolbox.enabled=true",
        f"--set=follow.copy=true,follow.keys={{{'ab' * 32}}}",
        f"--set-json=witnesses={json.dumps(witnesses)}",
    )
    deployments = of_kind(objects, "Deployment")
    table = settings_from(variables_of(deployments["table"]), "table")
    assert [{"key": str(key), "url": url} for key, url in table.listed_witnesses] == witnesses
    assert variables_of(deployments["toolbox"])["PAIGOW_WITNESSES"] == table.witnesses

    container = container_of(follower := deployments["follow"])
    assert container["command"][:3] == ["paigow", "audit", "follow"]
    given = follow.command.make_context("follow", container["command"][3:]).params
    assert given["given_witnesses"] == tuple(each["key"] for each in witnesses)
    assert (given["given_keys"], given["copy"]) == (("ab" * 32,), True)
    assert container["ports"] == [{"name": "metrics", "containerPort": given["metrics"][1]}]
    volumes = {each["name"]: each for each in follower["spec"]["template"]["spec"]["volumes"]}
    mounted = {each["mountPath"]: volumes[each["name"]] for each in container["volumeMounts"]}
    (claim,) = of_kind(objects, "PersistentVolumeClaim").values()
    held = mounted[str(given["folder"].parent)]["persistentVolumeClaim"]
    assert held == {"claimName": claim["metadata"]["name"]}
    assert mounted[str(given["token_file"].parent)]["secret"]["secretName"] == "auditor"
    assert not re.search("paigow-(keys|passwords)", json.dumps(follower))

    policies = {name: each["spec"] for name, each in of_kind(objects, "NetworkPolicy").items()}
    assert [rule["ports"] for rule in policies.pop("follow")["ingress"]] == [[{"port": 8703}]]
    assert [name for name, each in policies.items() if "follow" in json.dumps(each)] == ["gateway"]


def pod_of(workload):
    return workload["spec"].get("jobTemplate", workload)["spec"]["template"]["spec"]


def test_the_chores_run_on_their_schedules_and_the_services_get_only_the_readers_credentials():
    key = str(x25519.Identity.generate().to_public())
    objects = render(
        TRIAL,
        "--set=toolbox.enabled=true,archive.url=s3://club/old,archive.olderThan=30d",
        "--set=archive.serviceAccountAnnotations.role=writer,archive.readers.credentialsSecret=read",
        f"--set=backup.claim=disk,backup.recipients={{{key}}},backup.keep=5",
        "--set=backup.schedule=@weekly,backup.every=1w",
    )
    jobs, deployments = of_kind(objects, "CronJob"), of_kind(objects, "Deployment")
    timing = {n: (j["spec"]["schedule"], j["spec"]["concurrencyPolicy"]) for n, j in jobs.items()}
    assert timing == {"archive": ("7 * * * *", "Forbid"), "backup": ("@weekly", "Forbid")}
    table = settings_from(variables_of(deployments["table"]), "table")
    assert table.chore_periods == {"archive": 3600, "backup": 7 * 86_400}

    def access(workload):
        pod = pod_of(workload)
        [container] = pod["containers"]
        assert {v["name"] for v in pod["volumes"]} == {m["name"] for m in container["volumeMounts"]}
        urls = [e["value"] for e in container["env"] if re.search("(IVE|KUP)_URL", e["name"])]
        secrets = [each["secretRef"]["name"] for each in container.get("envFrom", [])]
        return urls, secrets, pod.get("serviceAccountName")

    archive, disk = "s3://club/old", "/var/lib/paigow/backup"
    assert {name: access(each) for name, each in (jobs | deployments).items()} == {
        "archive": ([archive], [], "paigow-archive"),
        "backup": ([disk], [], None),
        "table": ([archive], ["read"], None),
        "settlement": ([archive], ["read"], None),
        "toolbox": ([archive, disk], ["read"], None),
        "lobby": ([], [], None),
        "gateway": ([], [], None),
    }
    account = of_kind(objects, "ServiceAccount")["archive"]
    assert account["metadata"]["annotations"] == {"role": "writer"}
    assert "paigow-keys" not in json.dumps(jobs["archive"])
    backup = jobs["backup"]["spec"]["jobTemplate"]
    mount = {"name": "backup", "mountPath": disk, "readOnly": False}
    assert mount in container_of(backup)["volumeMounts"]
    given = variables_of(backup)
    assert (given["PAIGOW_BACKUP_RECIPIENTS"], given["PAIGOW_BACKUP_KEEP"]) == (key, "5")
    [rule] = of_kind(objects, "NetworkPolicy")["postgres"]["spec"]["ingress"]
    assert jobs.keys() <= set(rule["from"][0]["podSelector"]["matchExpressions"][0]["values"])


def test_a_release_from_before_the_stores_renders_as_one_that_leaves_them_unset():
    toolbox = "--set=toolbox.enabled=true"
    objects = render(TRIAL, toolbox, "--set=archive=null,backup=null,jobs.podLabels=null")
    assert objects == render(TRIAL, toolbox)
    assert not re.search("archive|backup", json.dumps(objects), re.IGNORECASE)


def test_only_the_gateway_is_open_to_all():
    policies = of_kind(render(TRIAL), "NetworkPolicy")
    assert set(policies) == {"lobby", "table", "settlement", "gateway", "postgres", "kafka"}
    open_ports = [
        (name, port["port"])
        for name, policy in policies.items()
        for rule in policy["spec"]["ingress"]
        for port in rule["ports"]
        if not rule.get("from")
    ]
    assert open_ports == [("gateway", 8700), ("gateway", 8701)]


def test_the_routes_lead_to_the_page_and_to_grpc():
    objects = render(
        TRIAL,
        "--set=gatewayApi.enabled=true,gatewayApi.parentRefs[0].name=front",
        "--set=gatewayApi.pageHost=cards.test,gatewayApi.grpcHost=grpc.test",
        # An upgrade with --reuse-values has no value that is newer than its release.
        "--set=gatewayApi.pageTimeout=null,gatewayApi.envoyGateway=null",
    )
    assert not of_kind(objects, "BackendTrafficPolicy")
    ports = {p["name"]: p["port"] for p in of_kind(objects, "Service")["gateway"]["spec"]["ports"]}
    for kind, name in (("HTTPRoute", "page"), ("GRPCRoute", "grpc")):
        (rule,) = of_kind(objects, kind)[name]["spec"]["rules"]
        assert rule == {"backendRefs": [{"name": "paigow-gateway", "port": ports[name]}]}
    variables = variables_of(of_kind(objects, "Deployment")["gateway"])
    assert variables["PAIGOW_PUBLIC_URL"] == "https://cards.test"


def test_the_example_lifts_the_time_limit_of_both_routes():
    objects = render(EXTERNAL)
    (rule,) = of_kind(objects, "HTTPRoute")["page"]["spec"]["rules"]
    assert rule["timeouts"] == {"request": "0s"}
    policy = of_kind(objects, "BackendTrafficPolicy")["grpc"]["spec"]
    route = of_kind(objects, "GRPCRoute")["grpc"]
    group, name = route["apiVersion"].partition("/")[0], route["metadata"]["name"]
    assert policy == {
        "targetRefs": [{"group": group, "kind": "GRPCRoute", "name": name}],
        "timeout": {"http": {"requestTimeout": "0s"}},
    }
    way_in = list(yaml.safe_load_all((EXAMPLES / "envoy-gateway.yaml").read_text()))
    (gateway,) = of_kind(way_in, "Gateway").values()
    assert route["spec"]["parentRefs"] == [{"name": gateway["metadata"]["name"]}]


def test_another_controller_gets_only_the_standard_time_limit():
    objects = render(EXTERNAL, "--set=gatewayApi.envoyGateway=false,gatewayApi.pageTimeout=24h")
    (rule,) = of_kind(objects, "HTTPRoute")["page"]["spec"]["rules"]
    assert rule["timeouts"] == {"request": "24h"}
    assert not of_kind(objects, "BackendTrafficPolicy")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_game_file_arrives_byte_for_byte(encoding, tmp_path):
    game = tmp_path / "game.toml"
    game.write_bytes("# Bàn {{ nhỏ }}\r\nseats = 3\r\n".encode(encoding))
    (config,) = of_kind(render(TRIAL, f"--set-file=game={game}"), "ConfigMap").values()
    assert base64.b64decode(config["binaryData"]["game.toml"]) == game.read_bytes()


def test_the_longest_release_name_gives_names_that_fit():
    names = [each["metadata"]["name"] for each in render(TRIAL, release="a" * 53)]
    assert max(map(len, names)) <= 63


def test_the_compose_file_runs_real_commands_with_real_settings():
    text = (ROOT / "deploy/compose.yaml").read_text()
    text = text.replace("${PAIGOW_WEB_ORIGINS:-}", "https://app.test")
    services = yaml.safe_load(re.sub(r"\$\{PAIGOW_\w+:-\}", '""', text))["services"]
    for name in (*SETTINGS, "keys"):
        command, arguments = cli.main, services[name]["command"]
        while hasattr(command, "get_command"):
            command, arguments = command.get_command(None, arguments[0]), arguments[1:]
        command.make_context(name, arguments)
    for name in SETTINGS:
        settings_from(services[name]["environment"], name)


def test_the_image_installs_all_that_the_build_backend_needs():
    listed = re.search(r"\((hatchling\|.*)\)==", (ROOT / "deploy/Dockerfile").read_text())[1]
    needed = {re.match(r"[\w-]+", line)[0] for line in requires("hatchling") if ";" not in line}
    assert set(listed.split("|")) == {"hatchling", *needed}


def test_the_chart_and_the_compose_file_name_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version
    assert f"image: paigow:{version}\n" in (ROOT / "deploy/compose.yaml").read_text()
