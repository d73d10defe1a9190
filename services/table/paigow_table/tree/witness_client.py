"""Asks one witness for its cosignature, by C2SP's tlog-witness."""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable
from http import HTTPStatus

import aiohttp

from paigow_api.tree.notes import BadNote, Note, Signature, parse_signatures
from paigow_table.settings import WitnessAddress

GIVE_UP_SECONDS = 10.0
MAX_ANSWER_BYTES = 16 << 10
# Another replica may have moved the witness on in between.
ATTEMPTS = 3

_REFUSALS: dict[int, str] = {
    HTTPStatus.NOT_FOUND: "does not know this log: give it the origin and the keys",
    HTTPStatus.FORBIDDEN: "does not know this log or its key: give it the origin and the keys",
}


class NoCosignature(Exception):
    """The message completes the sentence "it ..."."""


class Forked(NoCosignature):
    def __init__(self) -> None:
        super().__init__("has cosigned a tree that this one does not extend")


class Ahead(NoCosignature):
    def __init__(self, size: int) -> None:
        super().__init__(f"has cosigned {size:,} leaves, which is more than the tree has")
        self.size = size


class WitnessClient:
    def __init__(self, address: WitnessAddress) -> None:
        self._address = address
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=GIVE_UP_SECONDS))
        self._size = 0

    async def cosign(self, note: Note, prove: Callable[[int], Awaitable[list[bytes]]]) -> Signature:
        """Takes in `prove` what makes the consistency proof from a size up to the note's."""
        for _ in range(ATTEMPTS):
            old = min(self._size, note.checkpoint.size)
            proof = "".join(f"{b64encode(each).decode()}\n" for each in await prove(old))
            status, answer = await self._post(f"old {old}\n{proof}\n{note}")
            if status == HTTPStatus.OK:
                self._size = note.checkpoint.size
                return self._cosignature(note, answer)
            if status == HTTPStatus.UNPROCESSABLE_ENTITY:
                raise Forked
            if status != HTTPStatus.CONFLICT:
                raise NoCosignature(_REFUSALS.get(status, f"answers HTTP {status}"))
            if not (answer := answer.strip()).isdecimal() or len(answer) > 18:
                raise NoCosignature("answers HTTP 409 without a size")
            self._size = int(answer)
            if self._size > note.checkpoint.size:
                raise Ahead(self._size)
            if self._size == old == note.checkpoint.size:
                raise Forked
        raise NoCosignature("keeps answering that it has another size")

    async def close(self) -> None:
        await self._session.close()

    async def _post(self, body: str) -> tuple[int, str]:
        url = f"{self._address.url}/add-checkpoint"
        try:
            async with self._session.post(url, data=body, allow_redirects=False) as response:
                try:
                    await response.content.readexactly(MAX_ANSWER_BYTES + 1)
                except asyncio.IncompleteReadError as ended:
                    return response.status, ended.partial.decode(errors="replace")
        except TimeoutError:
            raise NoCosignature(f"does not answer within {GIVE_UP_SECONDS:g} s") from None
        except aiohttp.ClientError as error:
            # The error's own words may have the URL, and so a password.
            raise NoCosignature(f"cannot be reached ({type(error).__name__})") from None
        raise NoCosignature(f"answers with over {MAX_ANSWER_BYTES:,} bytes")

    def _cosignature(self, note: Note, answer: str) -> Signature:
        try:
            offered = note._replace(signatures=parse_signatures(answer))
        except BadNote:
            raise NoCosignature("answers with something other than a cosignature") from None
        if (signature := offered.signature_by(self._address.key)) is None:
            raise NoCosignature("does not cosign with the key that PAIGOW_WITNESSES has for it")
        return signature
