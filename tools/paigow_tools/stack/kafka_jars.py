"""Fetches Kafka's jars with Maven."""

import re
import ssl
import warnings
from contextlib import suppress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, pkcs12

from paigow_tools.stack.download_progress import MEGABYTE, DownloadProgress
from paigow_tools.stack.fetching import DownloadFailed, download, fetch_once
from paigow_tools.stack.programs import Java, find_maven

KAFKA_VERSION = "4.4.0"
# This covers the jars and Maven's plugin. Maven learns the size only as it goes.
EXPECTED_BYTES = 63 * MEGABYTE
COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
# Java wants a password even for a store of public certificates.
TRUST_STORE_PASSWORD = "changeit"
UNITS = {"B": 1, "kB": 1000, "MB": MEGABYTE}

POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>paigow</groupId>
  <artifactId>local-kafka</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>{KAFKA_VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>1.7.36</version>
    </dependency>
  </dependencies>
</project>
"""


async def kafka_jars(java: Java) -> Path:
    title = f"Kafka {KAFKA_VERSION}"

    async def fill(folder: Path, scratch: Path) -> None:
        maven = await find_maven()
        (scratch / "pom.xml").write_text(POM)
        env = java.environment()
        env["MAVEN_OPTS"] = f"{_trust_options(scratch)} {env.get('MAVEN_OPTS', '')}"
        arguments = [str(maven), "--batch-mode", "--strict-checksums", "--update-snapshots"]
        arguments += ["-Dmaven.repo.local=repository", f"-DoutputDirectory={folder}"]
        with DownloadProgress(title, folder) as progress:
            progress.begin(EXPECTED_BYTES)
            output = _MavenOutput(progress)
            if not await download([*arguments, COPY_DEPENDENCIES], scratch, env, output.read):
                raise DownloadFailed(f"Maven says: {output.first_error or output.last_line}")
            progress.reach(EXPECTED_BYTES)

    return await fetch_once(title, f"kafka-{KAFKA_VERSION}", fill)


class _MavenOutput:
    def __init__(self, progress: DownloadProgress) -> None:
        self.first_error = ""
        self.last_line = "nothing"
        self._progress = progress
        self._bytes = 0.0

    def read(self, line: str) -> None:
        line = re.sub(r"\x1b\[\d*m", "", line)
        self.last_line = line or self.last_line
        if size := re.search(r"Downloaded from .*\(([\d.]+) (B|kB|MB)", line):
            self._bytes += float(size[1]) * UNITS[size[2]]
            self._progress.reach(int(self._bytes))
        elif line.startswith("[ERROR]") and not self.first_error:
            # Maven names the file that it wanted several times over before it gives the cause.
            cause = re.split(r"\.(?:pom|jar): ", line.removeprefix("[ERROR]"))[-1]
            self.first_error = cause.removesuffix("-> [Help 1]")


def _trust_options(scratch: Path) -> str:
    """Has Java trust what Python does. It ignores SSL_CERT_FILE, and so a private authority."""
    bundle = ssl.get_default_verify_paths().cafile
    if bundle is None:
        return ""
    pattern = rb"-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----"
    authorities = []
    for number, pem in enumerate(re.findall(pattern, Path(bundle).read_bytes(), re.DOTALL)):
        # Common bundles hold old roots that break today's rules for certificates.
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            certificate = x509.load_pem_x509_certificate(pem)
            authorities.append(pkcs12.PKCS12Certificate(certificate, b"%d" % number))
    if not authorities:
        return ""
    encryption = BestAvailableEncryption(TRUST_STORE_PASSWORD.encode())
    (scratch / "trust.p12").write_bytes(pkcs12.serialize_java_truststore(authorities, encryption))
    # The path is relative, because Maven splits these options on spaces.
    return (
        "-Djavax.net.ssl.trustStore=trust.p12 "
        f"-Djavax.net.ssl.trustStorePassword={TRUST_STORE_PASSWORD}"
    )
