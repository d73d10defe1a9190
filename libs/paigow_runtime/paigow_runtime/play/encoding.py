"""Joins encoded updates and answers into `PlayResponse`s, without encoding them again."""

from collections.abc import Callable

from paigow_api.v1.play_pb2 import Answer, Delivery, PlayResponse

MESSAGE_BYTES = 1 << 20

_ANSWERS, _DELIVERIES = PlayResponse.ANSWERS_FIELD_NUMBER, PlayResponse.DELIVERIES_FIELD_NUMBER
_UPDATE = Delivery.UPDATE_FIELD_NUMBER


def answer_part(answer: Answer) -> bytes:
    return nested(_ANSWERS, answer.SerializeToString())


def delivery_part(tags: list[int], update: bytes) -> bytes:
    return nested(_DELIVERIES, Delivery(tags=tags).SerializeToString() + nested(_UPDATE, update))


def deliverer(tag: int) -> Callable[[bytes], bytes]:
    """Returns `delivery_part` for one watch, whose tag is then encoded only once."""
    tags = Delivery(tags=[tag]).SerializeToString()
    return lambda update: nested(_DELIVERIES, tags + nested(_UPDATE, update))


def packed(parts: list[bytes]) -> list[bytes]:
    """Joins the parts, in their order, into messages of bounded size."""
    messages: list[list[bytes]] = []
    room = 0
    for part in parts:
        if len(part) > room:
            messages.append([])
            room = MESSAGE_BYTES
        messages[-1].append(part)
        room -= len(part)
    return [b"".join(message) for message in messages]


def nested(number: int, payload: bytes) -> bytes:
    """Encodes a nested message as protobuf does: a key, a varint length, and the bytes."""
    key, length = number << 3 | 2, len(payload)
    if length < 0x80:
        return b"%c%c%b" % (key, length, payload)
    if length < 0x4000:
        return b"%c%c%c%b" % (key, length & 0x7F | 0x80, length >> 7, payload)
    head = bytearray([key])
    while length >= 0x80:
        head.append(length & 0x7F | 0x80)
        length >>= 7
    head.append(length)
    return bytes(head) + payload
