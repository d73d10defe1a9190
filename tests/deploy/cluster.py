"""Runs Kubernetes' real control plane on loopback, with Helm and kubectl to drive it."""

import asyncio
import json
import os
import secrets
import shutil
import ssl
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import aiohttp
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from paigow_tools.stack.ports import free_port
from tests.support.certificates import Authority
from tests.support.checkout import ROOT
from tests.support.needs import need
from tests.support.waiting import eventually

CHART = ROOT / "deploy/helm/paigow"
EXAMPLES = ROOT / "deploy/examples"
CONTROLLERS = "deployment,replicaset,statefulset,job,serviceaccount,root-ca-cert-publisher"
# By default they spend much of their start collecting garbage.
GO_SERVER_ENV = {"GOGC": "400"}


def program(name):
    return shutil.which(name) or need(f"{name} is not installed")


def helm_offline(*arguments):
    """Runs Helm with no way to the user's own cluster."""
    command = [program("helm"), *map(str, arguments)]
    env = {"PATH": os.environ["PATH"], "KUBECONFIG": os.devnull}
    return subprocess.run(command, env=env, capture_output=True, text=True)


def render(*arguments, release="paigow"):
    ended = helm_offline("template", release, CHART, *arguments)
    assert ended.returncode == 0, ended.stderr
    return [each for each in yaml.load_all(ended.stdout, yaml.CSafeLoader) if each]


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.authority = Authority(folder / "authority")
        self.token = secrets.token_hex(16)
        self.kubeconfig = folder / "kubeconfig"
        self.session = None

    async def run(self, name, *arguments, stdin="", check=True):
        """Returns the exit status of helm or kubectl, and all that it printed."""
        process = await asyncio.create_subprocess_exec(
            program(name),
            *map(str, arguments),
            env={"HOME": str(self.folder), "KUBECONFIG": str(self.kubeconfig)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            output = (await process.communicate(stdin.encode()))[0].decode()
        except asyncio.CancelledError:
            process.kill()
            raise
        assert not (check and process.returncode), output
        return process.returncode, output

    async def call(self, method, path, body=None):
        """Returns the API server's answer, or None if there is no such object."""
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        data = None if body is None else json.dumps(body)
        headers = {"Content-Type": kind}
        async with self.session.request(method, path, data=data, headers=headers) as response:
            assert response.ok or response.status == 404, await response.text()
            return await response.json() if response.ok else None

    async def restricted_namespace(self, name):
        labels = {
            f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")
        }
        await self.call(
            "POST", "/api/v1/namespaces", {"metadata": {"name": name, "labels": labels}}
        )
        return name

    async def is_ready(self):
        try:
            async with self.session.get("/readyz") as response:
                return response.ok
        except aiohttp.ClientConnectionError:
            return False


@asynccontextmanager
async def control_plane(folder):
    etcd, api_server, controllers = map(
        program, ("etcd", "kube-apiserver", "kube-controller-manager")
    )
    cluster = Cluster(folder)
    url = f"https://127.0.0.1:{cluster.port}"
    store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    certificate, key = cluster.authority.issue("kubernetes")
    _write_credentials(cluster, url)
    async with AsyncExitStack() as cleanup:

        def start(*command):
            log = cleanup.enter_context((folder / f"{Path(command[0]).name}.log").open("w"))
            process = subprocess.Popen(
                command, cwd=folder, env=GO_SERVER_ENV, stdout=log, stderr=log
            )
            cleanup.callback(process.wait)
            cleanup.callback(process.kill)

        start(
            etcd,
            "--unsafe-no-fsync",
            f"--listen-peer-urls={peer}",
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
        )
        start(
            api_server,
            f"--etcd-servers={store}",
            f"--secure-port={cluster.port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--tls-cert-file={certificate}",
            f"--tls-private-key-file={key}",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-key-file=accounts.key",
            f"--service-account-issuer={url}",
            "--service-account-signing-key-file=accounts.key",
        )
        tls = ssl.create_default_context(cafile=cluster.authority.path)
        cluster.session = await cleanup.enter_async_context(
            aiohttp.ClientSession(
                url,
                headers={"Authorization": f"Bearer {cluster.token}"},
                connector=aiohttp.TCPConnector(ssl=tls),
            )
        )
        await eventually(cluster.is_ready, timeout=120)
        start(
            controllers,
            f"--kubeconfig={cluster.kubeconfig}",
            f"--controllers={CONTROLLERS}",
            "--leader-elect=false",
            "--secure-port=0",
            f"--root-ca-file={cluster.authority.path}",
        )
        yield cluster


def _write_credentials(cluster, url):
    (cluster.folder / "tokens.csv").write_text(f"{cluster.token},admin,admin,system:masters\n")
    (cluster.folder / "accounts.key").write_bytes(
        ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
    )
    server = {"server": url, "certificate-authority": str(cluster.authority.path)}
    config = {
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "test", "user": {"token": cluster.token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    cluster.kubeconfig.touch(0o600)
    cluster.kubeconfig.write_text(json.dumps(config))
