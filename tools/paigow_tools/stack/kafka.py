"""Runs a private one-node Kafka in the data folder, from Kafka's own jars."""

import asyncio
import base64
import shutil
import struct
import uuid
from contextlib import closing
from pathlib import Path

from paigow_runtime.files import make_folder
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.kafka_jars import kafka_jars
from paigow_tools.stack.messages import StackError
from paigow_tools.stack.ports import LOOPBACK, free_port
from paigow_tools.stack.programs import Java, find_java
from paigow_tools.stack.server import PROBE_SECONDS, Command, Server

JAVA_OPTIONS = ("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
LOG_OPTIONS = (
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
)
# This is the smallest request: its length, ApiVersions, version 0, a correlation id, no client id.
API_VERSIONS_REQUEST = struct.pack(">ihhih", 10, 18, 0, 1, -1)
METADATA_LOG = "__cluster_metadata-0"

PROPERTIES = """\
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@{controller}
listeners=PLAINTEXT://{broker},CONTROLLER://{controller}
controller.listener.names=CONTROLLER
# Relative, because this file is read as Latin-1 and this value is split on commas.
log.dirs=data
# The event log in Postgres is the record; Kafka only carries it.
log.retention.hours=24
log.roll.hours=6
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
share.coordinator.state.topic.replication.factor=1
share.coordinator.state.topic.min.isr=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=2097152
# By default, an idle controller writes and syncs an empty record twice a second.
metadata.max.idle.interval.ms=0
# After kill -9, a broker waits for its own earlier session to expire.
broker.session.timeout.ms=2000
broker.heartbeat.interval.ms=500
"""


class Kafka(Server):
    failure_marks = ("Exception", "Error")

    def __init__(self, folder: DataFolder, java: Java, jars: Path, port: int) -> None:
        super().__init__("kafka", folder, port)
        self._home = folder.path / "kafka"
        self._controller = f"{LOOPBACK}:{free_port()}"
        self._java = java
        self._jars = jars

    @classmethod
    async def obtain(cls, folder: DataFolder, port: int = 0) -> "Kafka":
        """Finds or fetches its programs, and starts nothing. Port 0 is any free port."""
        java = await find_java()
        return cls(folder, java, await kafka_jars(java), port or free_port())

    async def prepare(self) -> Command:
        make_folder(self._home, 0o700)
        properties = PROPERTIES.format(broker=self.address, controller=self._controller)
        (self._home / "server.properties").write_text(properties)
        if not self._has_topics():
            # Nothing is lost. On a full disk, a format can report success and leave empty files.
            shutil.rmtree(self._home / "data", ignore_errors=True)
            cluster_id = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
            storage_tool = self._command(
                "kafka.tools.StorageTool",
                "format",
                f"--cluster-id={cluster_id}",
                "-c",
                "server.properties",
            )
            await self.run_step("format its folder", storage_tool)
        return self._command("kafka.Kafka", "server.properties")

    async def answers(self) -> bool:
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                reader, writer = await asyncio.open_connection(LOOPBACK, self.port)
                with closing(writer):
                    writer.write(API_VERSIONS_REQUEST)
                    return bool(await reader.read(1))
        except OSError:
            return False

    def _has_topics(self) -> bool:
        folders = (path for path in self._home.glob("data/*") if path.is_dir())
        return any(folder.name != METADATA_LOG for folder in folders)

    def _command(self, *arguments: str) -> Command:
        java = [str(self._java.program), *JAVA_OPTIONS, *LOG_OPTIONS, "-cp", f"{self._jars}/*"]
        return Command([*java, *arguments], self._java.environment(), self._home)


async def require_reachable(bootstrap: str) -> None:
    """Checks that one broker of an existing Kafka takes connections."""
    for broker in bootstrap.split(","):
        host, _, port = broker.strip().rpartition(":")
        if not host or not port.isdecimal() or int(port) > 65535:
            raise StackError(f"PAIGOW_KAFKA_BOOTSTRAP needs host:port, not {broker!r}")
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                _, writer = await asyncio.open_connection(host.strip("[]"), int(port))
        except (OSError, UnicodeError):
            continue
        writer.close()
        return
    raise StackError(f"no broker answers at {bootstrap} (PAIGOW_KAFKA_BOOTSTRAP)")
