"""The archive's files, as docs/archive-format.md specifies them."""

import re
import secrets
import struct
from collections.abc import Iterator

import cramjam
from google.protobuf import json_format
from google.protobuf.message import DecodeError

from paigow_api.v1.archive_pb2 import ArchiveBlock, Seal

VERSION = 1
SEGMENTS, SEALS = "segments", "seals"
MAX_BLOCK_BYTES = 4 << 20
MAX_SEAL_BYTES = 64 << 10
SEGMENT_NAME = re.compile(r"[0-9]{10}-[0-9a-f]{12}")
# Most of a round is hashes and seeds, so a higher level gains little.
ZSTD_LEVEL = 3

_SIZE = struct.Struct(">I")


class Damaged(ValueError):
    """These are not bytes that an archiver wrote."""


def new_segment_name(number: int) -> str:
    """A number is used again after a crash or a restore, and a name never is."""
    return f"{number:010}-{secrets.token_hex(6)}"


def segment_path(name: str) -> str:
    return f"{SEGMENTS}/{name}"


def seal_path(name: str) -> str:
    return f"{SEALS}/{name}.json"


def encode_seal(seal: Seal) -> bytes:
    return json_format.MessageToJson(seal, preserving_proto_field_name=True).encode() + b"\n"


def decode_seal(data: bytes) -> Seal:
    try:
        return json_format.Parse(data.decode("utf-8-sig"), Seal(), ignore_unknown_fields=True)
    except (json_format.ParseError, UnicodeError):
        raise Damaged("it is not a seal") from None


def pack(encoded_block: bytes) -> bytes:
    return _SIZE.pack(len(encoded_block)) + bytes(cramjam.zstd.compress(encoded_block, ZSTD_LEVEL))


def unpack(packed: bytes) -> bytearray:
    size = int.from_bytes(packed[: _SIZE.size])
    if size > MAX_BLOCK_BYTES:
        raise Damaged(f"a block claims more than {MAX_BLOCK_BYTES >> 20} MB")
    encoded = bytearray(size)
    try:
        if cramjam.zstd.decompress_into(packed[_SIZE.size :], encoded) == size:
            return encoded
    except cramjam.DecompressionError:
        pass
    raise Damaged("a block does not decompress")


def decode_block(packed: bytes) -> ArchiveBlock:
    try:
        return ArchiveBlock.FromString(bytes(unpack(packed)))
    except DecodeError:
        raise Damaged("a block does not decode") from None


def append_block(segment: bytearray, packed: bytes) -> int:
    """Returns the block's offset."""
    segment += _SIZE.pack(len(packed)) + packed
    return len(segment) - len(packed)


def packed_blocks(segment: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields each block's offset and bytes."""
    at = 0
    while at < len(segment):
        start = at + _SIZE.size
        if (at := start + int.from_bytes(segment[at:start])) > len(segment):
            raise Damaged("it is cut short")
        yield start, segment[start:at]
