"""A bare client of the Connect protocol and gRPC-Web, which shares no code with the gateway's."""

import json
import struct
from base64 import b64decode
from urllib.parse import unquote

from google.rpc import error_details_pb2, status_pb2

END_OF_CONNECT, END_OF_GRPC_WEB = 2, 128


def enveloped(message):
    return struct.pack(">BI", 0, len(message)) + message


def post(http, stack, rpc, body, content_type="application/json", token="", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers["content-type"] = content_type
    if token:
        headers["authorization"] = f"Bearer {token}"
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    return http.post(f"{stack.url}/paigow.v1.{rpc}", data=data, headers=headers)


def watch(http, stack, rpc, request, token, **headers):
    body = enveloped(json.dumps(request).encode())
    return post(http, stack, rpc, body, "application/connect+json", token, **headers)


async def next_envelope(answer):
    flags, size = struct.unpack(">BI", await answer.content.readexactly(5))
    return flags, await answer.content.readexactly(size)


async def next_json(answer):
    return json.loads((await next_envelope(answer))[1])


def info_of(connect_error):
    (detail,) = connect_error["details"]
    assert detail["type"] == "google.rpc.ErrorInfo"
    return error_details_pb2.ErrorInfo.FromString(b64decode(detail["value"] + "=="))


async def grpc_web_trailers(answer):
    flags, text = await next_envelope(answer)
    assert flags == END_OF_GRPC_WEB
    return dict(unquote(line).split(": ", 1) for line in text.decode().splitlines())


def info_in_trailers(trailers):
    status = status_pb2.Status.FromString(b64decode(trailers["grpc-status-details-bin"] + "=="))
    return error_details_pb2.ErrorInfo.FromString(status.details[0].value)
