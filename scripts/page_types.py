"""Writes the page's TypeScript types for what the gateway sends it, from the compiled protos."""

from collections.abc import Iterator

from api_reference import PACKAGE, CustomOptions
from google.protobuf import descriptor_pb2 as pb

HEADER = """\
// Generated from proto/paigow/v1 by scripts/generate.py. Do not edit.
// These are messages as the gateway sends them: proto3 JSON with defaults present, 64-bit integers
// as numbers and bytes as base64.
"""

# Proto3 cannot say that a message field is always set. The types assume so, except for members of
# a oneof and for these.
OPTIONAL_FIELDS = {
    "WatchTableResponse.view",
    "WatchTableResponse.hand",
    "WatchTableResponse.lock",
    "WatchTableResponse.view_changes",
    "WatchTableResponse.review",
    "RoundDealt.cut",
    "GetRoundResponse.review",
    "GetLeaderboardResponse.own",
    "GetBoardResponse.own",
    "GetTournamentResponse.own",
    "WatchTournamentResponse.own",
    "WatchTournamentResponse.tournament",
    "TableRules.tournament",
    "Club.announcement",
    "UseLinkResponse.session",
    "FinishSignOnResponse.session",
}

Field = pb.FieldDescriptorProto
_SCALARS = {Field.TYPE_BOOL: "boolean", Field.TYPE_STRING: "string", Field.TYPE_BYTES: "string"}


def page_types(image: pb.FileDescriptorSet) -> str:
    types = _Declarations(CustomOptions(image))

    def answers(*roles: str) -> str:
        calls = _calls_for(image, set(roles))
        return "".join(f'  "{call}": pb.{types.message(answer)};\n' for call, answer in calls)

    for_players, for_staff = answers("player", "anyone"), answers("operator", "moderator")
    declarations = "".join(text for _, text in sorted(types.by_name.items()))
    return (
        f"{HEADER}\ndeclare namespace pb {{\n{declarations}}}\n\n"
        "/** What each call answers, or for a watch, what each update is. */\n"
        f"interface Answers {{\n{for_players}}}\n\n"
        "/** The same for the console. */\n"
        f"interface StaffAnswers extends Answers {{\n{for_staff}}}\n"
    )


def _calls_for(image: pb.FileDescriptorSet, wanted: set[str]) -> Iterator[tuple[str, str]]:
    """Yields the name and the response type of each call that a browser may make in those roles."""
    options = CustomOptions(image)
    for service in (service for file in image.file for service in file.service):
        for method in service.method:
            roles = set(options.roles(method))
            if roles & wanted and "service" not in roles and not method.client_streaming:
                yield f"{service.name}/{method.name}", method.output_type


class _Declarations:
    """Collects a declaration for each type that is asked for, and for the types that it holds."""

    def __init__(self, options: CustomOptions) -> None:
        self.by_name: dict[str, str] = {}
        self._pool = options.pool

    def message(self, proto_name: str) -> str:
        name = _typescript_name(proto_name)
        if name not in self.by_name:
            self.by_name[name] = ""  # A message may hold itself.
            fields = "".join(self._field(name, field) for field in self._read(proto_name).field)
            self.by_name[name] = f"  interface {name} {{\n{fields}  }}\n"
        return name

    def _enum(self, proto_name: str) -> str:
        name = _typescript_name(proto_name)
        values = self._pool.FindEnumTypeByName(proto_name.lstrip(".")).values
        choices = "".join(f'\n    | "{value.name}"' for value in values)
        self.by_name[name] = f"  type {name} ={choices};\n"
        return name

    def _field(self, owner: str, field: Field) -> str:
        optional = field.HasField("oneof_index") or f"{owner}.{field.name}" in OPTIONAL_FIELDS
        return f"    {field.json_name}{'?' if optional else ''}: {self._type(field)};\n"

    def _type(self, field: Field) -> str:
        if field.type == Field.TYPE_MESSAGE:
            if (entry := self._read(field.type_name)).options.map_entry:
                return f"Record<string, {self._type(entry.field[1])}>"
            single = self.message(field.type_name)
        elif field.type == Field.TYPE_ENUM:
            single = self._enum(field.type_name)
        else:
            single = _SCALARS.get(field.type, "number")
        return f"{single}[]" if field.label == Field.LABEL_REPEATED else single

    def _read(self, proto_name: str) -> pb.DescriptorProto:
        message = pb.DescriptorProto()
        self._pool.FindMessageTypeByName(proto_name.lstrip(".")).CopyToProto(message)
        return message


def _typescript_name(proto_name: str) -> str:
    """Joins the parts of a nested name, so that `.paigow.v1.PayTable.Row` is `PayTableRow`."""
    return proto_name.removeprefix(f".{PACKAGE}.").replace(".", "")
