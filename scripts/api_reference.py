"""Writes the API reference, in Markdown, from the compiled protos and their comments."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from google.protobuf import descriptor_pb2 as pb
from google.protobuf import descriptor_pool, message_factory

PACKAGE = "paigow.v1"

INTRODUCTION = """\
# API reference

Generated from `proto/paigow/v1` by `scripts/generate.py`. Do not edit.

The package is `paigow.v1`. [protocol.md](protocol.md) says what holds for all calls, and
[clients.md](clients.md) has examples.

A card is text: a rank of `23456789TJQKA` and a suit of `cdhs`, as in `Td`, or `Jk` for the joker.
Chips are whole numbers. Seats count from 1. A field ending in `_ms` is a length of time, or a
moment since 1970 (UTC), in milliseconds."""

# Where something is in its file: field numbers and indexes, as in `SourceCodeInfo`.
Place = tuple[int, ...]


class CustomOptions:
    """Reads our own options, without importing the code that is being generated."""

    def __init__(self, image: pb.FileDescriptorSet) -> None:
        self.pool = descriptor_pool.DescriptorPool()
        for file in image.file:
            self.pool.Add(file)

    def read(self, options: pb.MethodOptions | pb.EnumValueOptions, name: str) -> Any:
        extension = self.pool.FindExtensionByName(f"{PACKAGE}.{name}")
        descriptor = self.pool.FindMessageTypeByName(options.DESCRIPTOR.full_name)
        kind = message_factory.GetMessageClass(descriptor)
        extensions: Any = kind.FromString(options.SerializeToString()).Extensions
        return extensions[extension]

    def roles(self, method: pb.MethodDescriptorProto) -> list[str]:
        names = self.pool.FindEnumTypeByName(f"{PACKAGE}.Role").values_by_number
        roles = self.read(method.options, "allow")
        return [names[role].name.removeprefix("ROLE_").lower() for role in roles]


class ProtoFile:
    def __init__(self, file: pb.FileDescriptorProto, options: CustomOptions) -> None:
        self.name = file.name.rpartition("/")[2]
        self._file = file
        self._options = options
        self._comments = {
            tuple(location.path): location.leading_comments
            for location in file.source_code_info.location
        }

    def services(self) -> Iterator[str]:
        for place, service in _placed((), self._file.SERVICE_FIELD_NUMBER, self._file.service):
            rows = [
                (
                    f"`{method.name}`",
                    f"{'stream of ' * method.client_streaming}{_link(method.input_type)} → "
                    f"{'stream of ' * method.server_streaming}{_link(method.output_type)}",
                    ", ".join(self._options.roles(method)),
                    self._comment(at),
                )
                for at, method in _placed(place, service.METHOD_FIELD_NUMBER, service.method)
            ]
            yield self._section(service.name, place, ("RPC", "messages", "who", "meaning"), rows)

    def types(self) -> Iterator[str]:
        file = self._file
        for place, enum in _placed((), file.ENUM_TYPE_FIELD_NUMBER, file.enum_type):
            yield self._enum(enum.name, enum, place)
        for place, message in _placed((), file.MESSAGE_TYPE_FIELD_NUMBER, file.message_type):
            yield from self._message(message.name, message, place)

    def _enum(self, name: str, enum: pb.EnumDescriptorProto, place: Place) -> str:
        values = list(_placed(place, enum.VALUE_FIELD_NUMBER, enum.value))
        if name != "Reason":
            rows = [
                (f"`{value.name}`", str(value.number), self._comment(at)) for at, value in values
            ]
            return self._section(name, place, ("value", "number", "meaning"), rows)
        reasons = [
            (
                f"`{value.name}`",
                f"`{self._options.read(value.options, 'status')}`",
                "yes" if self._options.read(value.options, "retry") else "no",
                self._comment(at),
            )
            for at, value in values[1:]
        ]
        return self._section(name, place, ("reason", "status", "retry", "meaning"), reasons)

    def _message(self, name: str, message: pb.DescriptorProto, place: Place) -> Iterator[str]:
        rows = [
            (f"`{field.name}`", _field_type(field, message), self._comment(at))
            for at, field in _placed(place, message.FIELD_FIELD_NUMBER, message.field)
        ]
        yield self._section(name, place, ("field", "type", "meaning"), rows)
        for at, enum in _placed(place, message.ENUM_TYPE_FIELD_NUMBER, message.enum_type):
            yield self._enum(f"{name}.{enum.name}", enum, at)
        for at, nested in _placed(place, message.NESTED_TYPE_FIELD_NUMBER, message.nested_type):
            if not nested.options.map_entry:
                yield from self._message(f"{name}.{nested.name}", nested, at)

    def _section(
        self, title: str, place: Place, columns: Sequence[str], rows: Sequence[Sequence[str]]
    ) -> str:
        parts = [f"### {title}", self._comment(place), _table(columns, rows)]
        return "\n\n".join(filter(None, parts))

    def _comment(self, place: Place) -> str:
        paragraphs = self._comments.get(place, "").split("\n\n")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs).strip()


def _placed(parent: Place, field: int, items: Iterable[Any]) -> Iterator[tuple[Place, Any]]:
    return (((*parent, field, index), item) for index, item in enumerate(items))


def _link(type_name: str) -> str:
    if not type_name.startswith(f".{PACKAGE}."):
        return f"`{type_name[1:]}`"
    name = type_name.removeprefix(f".{PACKAGE}.")
    return f"[{name}](#{name.replace('.', '').lower()})"


def _field_type(field: pb.FieldDescriptorProto, message: pb.DescriptorProto) -> str:
    for entry in message.nested_type:
        if entry.options.map_entry and field.type_name.endswith(f".{entry.name}"):
            key, value = (_field_type(part, entry) for part in entry.field)
            return f"map of {key} to {value}"
    scalar = field.Type.Name(field.type).removeprefix("TYPE_").lower()
    name = _link(field.type_name) if field.type_name else scalar
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{message.oneof_decl[field.oneof_index].name}`"
    return f"repeated {name}" if field.label == field.LABEL_REPEATED else name


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    filled = [index for index in range(len(columns)) if any(row[index] for row in rows)]
    return "\n".join(
        "| " + " | ".join(" ".join(row[i].replace("|", "\\|").split()) for i in filled) + " |"
        for row in (columns, ["---"] * len(columns), *rows)
    )


def _is_for_players(file: pb.FileDescriptorProto, options: CustomOptions) -> bool:
    methods = (method for service in file.service for method in service.method)
    return any({"anyone", "player"} & {*options.roles(method)} for method in methods)


def api_reference(image: pb.FileDescriptorSet) -> str:
    options = CustomOptions(image)
    ours = [file for file in image.file if file.package == PACKAGE]
    # What players call comes before what only staff and services do.
    ours.sort(key=lambda file: (not _is_for_players(file, options), file.name))
    public: list[str] = []
    internal: list[str] = []
    links = []
    for file in ours:
        for service, section in zip(file.service, ProtoFile(file, options).services(), strict=True):
            if all("service" in options.roles(method) for method in service.method):
                internal.append(section)
            else:
                public.append(section)
                links.append(_link(f".{PACKAGE}.{service.name}"))
    parts = [
        INTRODUCTION,
        f"Services: {', '.join(links)}. Refusals: [Reason](#reason).",
        "## Public services",
        *public,
        "## Internal services",
        "The gateway does not pass these on.",
        *internal,
    ]
    for proto in (ProtoFile(file, options) for file in ours):
        parts += [f"## Types in {proto.name}", *proto.types()]
    return "\n\n".join(parts) + "\n"
