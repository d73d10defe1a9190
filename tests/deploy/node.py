"""Stands in for a kubelet: runs a namespace's pods as local processes, and reports on them.

A pod's command, environment and files are the API server's, with three substitutions: a mount's
path becomes a folder, the pod's own address a loopback address, and a Service's name the addresses
of the pods that it selects. No container restarts, so a crash fails the test.
"""

import asyncio
import base64
import ipaddress
import os
import random
import re
import shutil
import signal
import subprocess
from contextlib import suppress

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from paigow_tools.stack.accounts import popen_as
from paigow_tools.stack.service import PROBE_OPTIONS

POLL_SECONDS = 0.1
COMPONENT = "app.kubernetes.io/component"


class Node:
    def __init__(self, cluster, namespace, folder, images):
        self.cluster, self.folder, self.images = cluster, folder, images
        self.api = f"/api/v1/namespaces/{namespace}"
        self.pods = {}
        self._next_address = ipaddress.ip_address(f"127.{random.randint(2, 250)}.0.1")
        self._next_address += 256 * random.randint(0, 250)
        self._addresses = {}

    def addresses(self, component):
        """Returns two addresses, for a pod and its successor: no DNS announces one later."""
        if component not in self._addresses:
            self._addresses[component] = [str(self._next_address + n) for n in range(2)]
            self._next_address += 2
        return self._addresses[component]

    def running(self, component):
        return [pod for pod in self.pods.values() if pod.component == component and not pod.ended]

    def logs(self):
        return "\n".join(f"--- {pod.name}\n{pod.output()[-3000:]}" for pod in self.pods.values())

    async def run(self):
        async with asyncio.TaskGroup() as tasks:
            while True:
                listed = (await self.cluster.call("GET", f"{self.api}/pods"))["items"]
                live = {p["metadata"]["uid"]: p for p in listed}
                for uid in live.keys() - self.pods.keys():
                    self.pods[uid] = Pod(self, live[uid])
                    tasks.create_task(self.pods[uid].run())
                for uid in self.pods.keys() - live.keys():
                    self.pods[uid].deleted = True
                await asyncio.sleep(POLL_SECONDS)

    async def beside(self, work):
        """Awaits `work`, unless a pod fails first."""
        work = asyncio.ensure_future(work)
        await asyncio.wait([work, self._task], return_when=asyncio.FIRST_COMPLETED)
        if self._task.done():
            work.cancel()
            self._task.result()
        return work.result()

    async def __aenter__(self):
        self._task = asyncio.create_task(self.run())
        return self

    async def __aexit__(self, *_):
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task


class Pod:
    def __init__(self, node, manifest):
        self.node, self.metadata, self.spec = node, manifest["metadata"], manifest["spec"]
        (self.container,) = self.spec["containers"]
        self.name, self.component = self.metadata["name"], self.metadata["labels"][COMPONENT]
        self.image = node.images[self.container["image"].partition(":")[0]]
        taken = {pod.address for pod in node.running(self.component)}
        self.address = next(a for a in node.addresses(self.component) if a not in taken)
        self.folder = node.folder / self.metadata["uid"]
        self.paths = dict(self.image.paths)
        self.deleted = self.ended = False
        self.exit_status = None

    def output(self):
        log = self.folder / "log"
        return log.read_text() if log.exists() else ""

    async def run(self):
        await self._prepare()
        with (self.folder / "log").open("w") as log:
            process = subprocess.Popen(self.command, stdout=log, stderr=log, **self._options())
        try:
            await self._tend(process)
        finally:
            self.ended = True
            # SIGQUIT is how Postgres ends at once, with its children.
            process.send_signal(signal.SIGQUIT if self.component == "postgres" else signal.SIGKILL)
            process.wait()

    async def execute(self, *command):
        """Runs a command as `kubectl exec` would."""
        ended = await asyncio.to_thread(
            subprocess.run, command, capture_output=True, text=True, **self._options()
        )
        assert ended.returncode == 0, ended.stdout + ended.stderr
        return ended.stdout

    def _options(self):
        return {"env": self.env, "cwd": self.folder, **popen_as(self.image.account)}

    async def _tend(self, process):
        is_job, ready = self.spec["restartPolicy"] == "Never", False
        while process.poll() is None and not self.deleted:
            if not is_job and not ready and (ready := await self.passes_probes()):
                await self._report("Running", [{"type": "Ready", "status": "True"}])
            await asyncio.sleep(POLL_SECONDS)
        assert is_job or self.deleted, f"{self.name} ended by itself:\n{self.output()}"
        process.terminate()
        async with asyncio.timeout(self.spec["terminationGracePeriodSeconds"]):
            while process.poll() is None:
                await asyncio.sleep(POLL_SECONDS)
        self.exit_status = process.returncode
        if is_job:
            await self._report("Failed" if self.exit_status else "Succeeded", [])

    async def _report(self, phase, conditions):
        status = {"status": {"phase": phase, "conditions": conditions}}
        await self.node.cluster.call("PATCH", f"{self.node.api}/pods/{self.name}/status", status)

    async def passes_probes(self):
        probes = [probe for name, probe in self.container.items() if name.endswith("Probe")]
        assert probes or self.component == "toolbox", f"{self.name} has no probe"
        try:
            for probe in probes:
                if "tcpSocket" in probe:
                    port = probe["tcpSocket"]["port"]
                    (await asyncio.open_connection(self.address, port))[1].close()
                elif not await self._is_serving(probe["grpc"], probe["timeoutSeconds"]):
                    return False
        except (OSError, grpc.RpcError):
            return False
        return True

    async def _is_serving(self, probe, seconds):
        request = health_pb2.HealthCheckRequest(service=probe["service"])
        async with grpc.aio.insecure_channel(
            f"{self.address}:{probe['port']}", PROBE_OPTIONS
        ) as to:
            answer = await health_pb2_grpc.HealthStub(to).Check(request, timeout=seconds)
        return answer.status == answer.SERVING

    async def _prepare(self):
        self.folder.mkdir()
        volumes = {volume["name"]: volume for volume in self.spec["volumes"]}
        for mount in self.container["volumeMounts"]:
            folder = self.folder / mount["name"]
            folder.mkdir()
            self.paths[mount["mountPath"]] = str(folder)
            for name, content in (await self._files(volumes[mount["name"]])).items():
                (folder / name).write_bytes(content)
        if account := self.image.account:
            for path in (self.folder, *self.folder.rglob("*")):
                shutil.chown(path, account.uid, account.gid)
        env = {}
        for variable in self.container.get("env", ()):
            env[variable["name"]] = await self._value(variable, env)
        localize = await self._localizer()
        self.command = [localize(_expand(word, env)) for word in self.container["command"]]
        self.env = {name: localize(value) for name, value in env.items()} | {
            "PATH": f"{self.image.programs}:{os.defpath}",
            "TMPDIR": self.paths["/tmp"],
            "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": str(self.node.cluster.port),
        }

    async def _localizer(self):
        words = self.paths | {"0.0.0.0": self.address, "localhost": self.address}
        # Helm creates Services before the workloads, whose pods come later still.
        for service in (await self.node.cluster.call("GET", f"{self.node.api}/services"))["items"]:
            hosts = self.node.addresses(service["spec"]["selector"][COMPONENT])
            hosts = hosts if service["spec"]["clusterIP"] == "None" else hosts[:1]
            for port in (each["port"] for each in service["spec"]["ports"]):
                words[f"{service['metadata']['name']}:{port}"] = ",".join(
                    f"{host}:{port}" for host in hosts
                )
        pattern = re.compile(rf"(?<![\w.-])({'|'.join(map(re.escape, words))})(?![\w.-])")
        return lambda text: pattern.sub(lambda found: words[found[0]], text)

    async def _value(self, variable, earlier):
        match variable.get("valueFrom"):
            case {"secretKeyRef": {"name": name, "key": key}}:
                return (await self._content("secrets", name))[key].decode()
            case {"fieldRef": {"fieldPath": path}}:
                return self._field(path)
        return _expand(variable["value"], earlier)

    def _field(self, path):
        return self.address if path == "status.podIP" else self.metadata[path.partition(".")[2]]

    async def _files(self, volume):
        match volume:
            case {"emptyDir": _} | {"persistentVolumeClaim": _}:
                return {}
            case {"projected": {"sources": sources}}:
                parts = [await self._files(source) for source in sources]
                return {name: content for part in parts for name, content in part.items()}
            case {"downwardAPI": {"items": items}}:
                return {i["path"]: self._field(i["fieldRef"]["fieldPath"]).encode() for i in items}
            case {"serviceAccountToken": {"path": path}}:
                account = f"{self.node.api}/serviceaccounts/{self.spec['serviceAccountName']}"
                issued = await self.node.cluster.call("POST", f"{account}/token", {"spec": {}})
                return {path: issued["status"]["token"].encode()}
            case {"secret": source}:
                files = await self._content("secrets", source.get("secretName") or source["name"])
            case {"configMap": source}:
                files = await self._content("configmaps", source["name"])
        return {i["path"]: files[i["key"]] for i in source.get("items", ())} or files

    async def _content(self, kind, name):
        while not (found := await self.node.cluster.call("GET", f"{self.node.api}/{kind}/{name}")):
            assert name == "kube-root-ca.crt", f"{self.name} needs {kind}/{name}, which is missing"
            await asyncio.sleep(POLL_SECONDS)
        text = found.get("data", {}) if kind == "configmaps" else {}
        encoded = found.get("binaryData" if kind == "configmaps" else "data", {})
        return {key: value.encode() for key, value in text.items()} | {
            key: base64.b64decode(value) for key, value in encoded.items()
        }


def _expand(text, env):
    """Expands Kubernetes' $(NAME), and $$ for a plain $."""
    return re.sub(r"\$\$|\$\((\w+)\)", lambda m: env.get(m[1], m[0]) if m[1] else "$", text)
