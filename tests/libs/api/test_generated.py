import re
import shutil
import subprocess
import sys
import tomllib

from paigow_api import Reason
from paigow_api.v1.reasons import RETRYABLE, STATUS
from tests.support.checkout import ROOT

GENERATED = "libs/paigow_api/paigow_api/v1"
PAGE_TYPES = "services/gateway/paigow_gateway/page/messages.d.ts"
REFERENCE = (ROOT / "docs/api.md").read_text("utf-8")


def generate(root, *options):
    command = [sys.executable, root / "scripts/generate.py", *options]
    return subprocess.run(command, capture_output=True, text=True)


def test_what_is_committed_is_what_the_protos_generate():
    checked = generate(ROOT, "--check")
    assert checked.returncode == 0, checked.stderr


def test_a_new_proto_file_fails_the_check_until_it_is_generated(tmp_path):
    for folder in ("proto", "scripts", "docs", GENERATED):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / PAGE_TYPES).parent.mkdir(parents=True)
    shutil.copy(ROOT / PAGE_TYPES, tmp_path / PAGE_TYPES)
    for proto in tmp_path.glob("proto/paigow/v1/*.proto"):
        # The rest would only take time.
        if proto.stem not in ("access", "errors", "events", "game", "play", "table"):
            proto.unlink()
    (tmp_path / "proto/paigow/v1/tea.proto").write_text(
        'syntax = "proto3";\npackage paigow.v1;\n// Green | black.\nmessage Tea {}\n'
    )
    checked = generate(tmp_path, "--check")
    assert checked.returncode == 1
    assert "api.md" in checked.stderr
    assert "messages.d.ts" in checked.stderr
    assert "tea_pb2.py" in checked.stderr
    assert not (tmp_path / GENERATED / "tea_pb2.py").exists()
    assert generate(tmp_path).returncode == 0
    assert "### Tea\n\nGreen | black.\n" in (tmp_path / "docs/api.md").read_text("utf-8")
    assert (tmp_path / GENERATED / "tea_pb2.py").exists()


def test_the_reference_explains_every_reason_with_its_status_and_retry():
    for reason in Reason:
        retry = "yes" if reason in RETRYABLE else "no"
        assert re.search(rf"\| `{reason}` \| `{STATUS[reason]}` \| {retry} \| \w", REFERENCE)


def test_every_link_in_the_reference_leads_to_one_heading():
    headings = [title.replace(".", "").lower() for title in re.findall(r"### (.+)", REFERENCE)]
    assert len(headings) == len(set(headings))
    links = set(re.findall(r"\]\(#(\w+)\)", REFERENCE))
    assert "submitrequest" in links
    assert links <= set(headings)


def test_the_declared_minimums_are_enough_for_the_generated_code():
    def version(pattern, text):
        return (*map(int, re.search(pattern + r"([0-9.]+)", text)[1].split(".")), 0, 0)[:3]

    declared = " ".join(
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    )
    messages = (ROOT / GENERATED / "table_pb2.py").read_text()
    stubs = (ROOT / GENERATED / "table_pb2_grpc.py").read_text()
    assert version("protobuf>=", declared) >= version("Protobuf Python Version: ", messages)
    assert version("grpcio>=", declared) >= version("GRPC_GENERATED_VERSION = '", stubs)
