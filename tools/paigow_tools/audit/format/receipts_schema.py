"""Validates the JSON of a receipts file, and says where its first fault is."""

from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.records import from_base64
from paigow_tools.output.text import printable

# No object of the format has this many, so one that is cut here is still refused.
MAX_MEMBERS = 10

_ITEM_NAMES = {"receipts": "receipt", "witnessed": "witnessed round", "tree": "checkpoint"}


def _ascii(value: object) -> str:
    """Takes null as empty, as proto3 JSON does."""
    text = value or ""
    if not isinstance(text, str) or not text.isascii():
        raise ValueError("is not ASCII text")
    return text


def _base64(value: object) -> bytes:
    text = _ascii(value)
    try:
        return from_base64(text)
    except ValueError:
        raise ValueError("is not base64") from None


_Ascii = Annotated[str, BeforeValidator(_ascii)]
_Base64 = Annotated[bytes, BeforeValidator(_base64)]
_NULL_IS_EMPTY = BeforeValidator(lambda items: items or [])


class _Object(BaseModel):
    # Any other member would be read by a person, and checked by nothing.
    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _bound_the_faults(cls, members: Any) -> Any:
        """Cuts short an object with far too many members, each of which would cost an error."""
        return dict(islice(members.items(), MAX_MEMBERS)) if isinstance(members, dict) else members


class ReceiptJson(_Object):
    event: _Base64 = b""
    epoch: _Ascii = ""
    key_id: _Ascii = Field("", alias="keyId")
    signature: _Base64 = b""

    @model_validator(mode="before")
    @classmethod
    def _accept_the_protos_name(cls, members: Any) -> Any:
        """Lets `key_id` stand for `keyId`, as proto3 JSON does. If both are there, `keyId` wins."""
        if isinstance(members, dict) and "key_id" in members:
            members = dict(members)
            key_id = members.pop("key_id")
            members["keyId"] = members.get("keyId") or key_id
        return members


class WitnessedJson(_Object):
    reference: _Ascii = ""
    seed_hash: _Base64 = Field(b"", alias="seedHash")
    entropy: _Base64 = b""


class ProofJson(_Object):
    index: int = 0
    leaf: _Base64 = b""
    hashes: Annotated[list[_Base64], Field(fail_fast=True), _NULL_IS_EMPTY] = []


class CheckpointJson(_Object):
    checkpoint: str = ""
    proofs: Annotated[list[ProofJson], Field(fail_fast=True), _NULL_IS_EMPTY] = []


class ReceiptsJson(_Object):
    """The members of the file besides its format and version."""

    receipts: Annotated[list[ReceiptJson], Field(fail_fast=True), _NULL_IS_EMPTY] = []
    witnessed: Annotated[list[WitnessedJson], Field(fail_fast=True), _NULL_IS_EMPTY] = []
    tree: Annotated[list[CheckpointJson], Field(fail_fast=True), _NULL_IS_EMPTY] = []


def validate(members: dict[str, Any]) -> ReceiptsJson:
    try:
        return ReceiptsJson.model_validate(members)
    except ValidationError as error:
        raise Unreadable(_explain(error.errors(include_url=False)[0])) from None


def _explain(fault: Any) -> str:
    match fault["type"], fault["loc"]:
        case _, ("tree", int(index), "proofs", *_):
            return f"{_item('tree', index)} has a proof that is not an index, a leaf and its hashes"
        case _, ("tree", int(index), "checkpoint"):
            return f"{_item('tree', index)} is not text"
        case "extra_forbidden", (*place, name):
            return f'{_item(*place)} has "{printable(name)}", which is not part of the format'
        case "value_error", (*place, name):
            return f'the "{name}" of {_item(*place)} {fault["ctx"]["error"]}'
        case "list_type" | "model_type", (name, *_):
            return f'its "{name}" is not a list of objects'
    return f"{_item(*fault['loc'][:2])} has a member whose name is not text"


def _item(list_name: str = "", index: int = 0) -> str:
    return f"{_ITEM_NAMES[list_name]} {index + 1}" if list_name else "it"
