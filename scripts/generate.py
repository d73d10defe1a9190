"""Generate the Python API, docs/api.md and the page's messages.d.ts from `proto/`."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from api_reference import CustomOptions, api_reference
from google.protobuf import descriptor_pb2
from page_schema import page_schema
from page_types import page_types

ROOT = Path(__file__).resolve().parent.parent
GENERATED = ROOT / "libs/paigow_api/paigow_api/v1"
PAGE_TYPES = ROOT / "services/gateway/paigow_gateway/page/messages.d.ts"
HEADER = '"""Generated from proto/paigow/v1 by scripts/generate.py. Do not edit."""\n'


def protoc(*options: str) -> None:
    protos = sorted(f"paigow/v1/{path.name}" for path in ROOT.glob("proto/paigow/v1/*.proto"))
    command = [sys.executable, "-m", "grpc_tools.protoc", *options, *protos]
    if subprocess.run(command, cwd=ROOT).returncode != 0:
        sys.exit("The protos do not compile.")


def compile_protos(into: Path) -> descriptor_pb2.FileDescriptorSet:
    plugins = Path(sys.executable).parent
    image = into / "image.binpb"
    protoc(
        "--proto_path=proto",
        f"--descriptor_set_out={image}",
        "--include_imports",
        "--include_source_info",
    )
    # Only code made from an image keeps the fields' JSON names, which reflection must tell grpcurl.
    protoc(
        f"--descriptor_set_in={image}",
        f"--plugin=protoc-gen-mypy={plugins / 'protoc-gen-mypy'}",
        f"--plugin=protoc-gen-mypy_grpc={plugins / 'protoc-gen-mypy_grpc'}",
        f"--python_out={into}",
        f"--grpc_python_out={into}",
        f"--mypy_out=quiet:{into}",
        f"--mypy_grpc_out=quiet:{into}",
    )
    return descriptor_pb2.FileDescriptorSet.FromString(image.read_bytes())


def relocated(source: str) -> str:
    """Points imports at `paigow_api`, since protoc names modules after the proto package."""
    return source.replace("from paigow.v1 import", "from paigow_api.v1 import").replace(
        "DESCRIPTOR, 'paigow.v1.", "DESCRIPTOR, 'paigow_api.v1."
    )


def reasons(image: descriptor_pb2.FileDescriptorSet) -> list[tuple[str, str, bool]]:
    """Returns each reason's name, its gRPC status, and whether to retry."""
    options = CustomOptions(image)
    rows = []
    for value in options.pool.FindEnumTypeByName("paigow.v1.Reason").values[1:]:
        status, retry = (options.read(value.GetOptions(), name) for name in ("status", "retry"))
        if not status:
            sys.exit(f"errors.proto: the reason {value.name} has no (status).")
        rows.append((value.name, status, retry))
    return rows


def reasons_module(rows: list[tuple[str, str, bool]]) -> str:
    members = "".join(f'    {name} = "{name}"\n' for name, _, _ in rows)
    statuses = "".join(f'    Reason.{name}: "{status}",\n' for name, status, _ in rows)
    retryable = "".join(f"    Reason.{name},\n" for name, _, retry in rows if retry)
    return (
        f"{HEADER}\nfrom enum import StrEnum\n\n\nclass Reason(StrEnum):\n{members}\n\n"
        f"STATUS = {{\n{statuses}}}\n\nRETRYABLE = {{\n{retryable}}}\n"
    )


def refusals_module(rows: list[tuple[str, str, bool]]) -> str:
    classes = "".join(
        f"\n\nclass {name.title().replace('_', '')}(Refusal):\n    reason = Reason.{name}\n"
        for name, _, _ in rows
    )
    return f"{HEADER}\nfrom paigow_api.errors import Reason, Refusal\n{classes}"


def generate() -> dict[Path, str]:
    with tempfile.TemporaryDirectory() as scratch:
        image = compile_protos(Path(scratch))
        sources = {path.name: path.read_text("utf-8") for path in Path(scratch).glob("paigow/v1/*")}
    files = {
        ROOT / "docs/api.md": api_reference(image),
        PAGE_TYPES: page_types(image),
        PAGE_TYPES.parent / "net/schema.js": page_schema(image),
        GENERATED / "__init__.py": HEADER,
        GENERATED / "reasons.py": reasons_module(reasons(image)),
        GENERATED / "refusals.py": refusals_module(reasons(image)),
    }
    for name, source in sources.items():
        if "_grpc." not in name or "Stub" in source:
            files[GENERATED / name] = relocated(source)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    check = parser.parse_args().check
    files = generate()
    committed = {
        path: path.read_text("utf-8")
        for path in {*GENERATED.glob("*.py*"), *files}
        if path.exists()
    }
    stale = sorted(path for path in {*files, *committed} if files.get(path) != committed.get(path))
    if check and stale:
        names = ", ".join(path.name for path in stale)
        sys.exit(f"Out of date: {names}. Run scripts/generate.py.")
    for path in stale:
        if path in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(files[path], "utf-8")
        else:
            path.unlink()


if __name__ == "__main__":
    main()
