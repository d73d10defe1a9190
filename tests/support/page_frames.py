"""Reads what the gateway sends a page, so that a test need not mind how it was encoded."""

import json

from paigow_api.v1.play_pb2 import PlayResponse
from paigow_gateway.web import frames


def as_texts(frame):
    """The JSON frames that would say the same. A brief update stays brief."""
    if isinstance(frame, str):
        return [frame]
    response = PlayResponse.FromString(frame)
    return [
        *(frames.update(d.tags[0], frames.message_json(d.update)) for d in response.deliveries),
        *(frames.response(answer.tag, _result(answer)) for answer in response.answers),
    ]


def as_objects(frame):
    return [json.loads(text) for text in as_texts(frame)]


def _result(answer):
    kind = answer.WhichOneof("result")
    return frames.message_json(getattr(answer, kind)) if kind else "{}"
