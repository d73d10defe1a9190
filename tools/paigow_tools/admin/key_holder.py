"""Records what is done with the key files. Using them needs no service, so none would see it."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import asyncpg

from paigow_api import Refusal
from paigow_api.retries import new_request_id
from paigow_api.v1.access_pb2 import ROLE_OPERATOR
from paigow_api.v1.admin_pb2 import RecordKeyUseRequest
from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub
from paigow_lobby.ops import record_act
from paigow_runtime.admin import key_journal
from paigow_runtime.admin.acts import NewAct
from paigow_runtime.outages import OUTAGES
from paigow_runtime.tokens import Caller
from paigow_tools.admin.survey import Survey, survey
from paigow_tools.errors import CannotRun
from paigow_tools.staff.login import Login

RECORD_SECONDS = 5.0


@dataclass(frozen=True)
class KeyHolder:
    """An operator with a folder of key files, and the ways they have to reach its service."""

    folder: Path
    name: str
    login: Login | None
    is_remote: bool
    lobby_database_url: str | None
    """It is set in the lobby's own container."""
    warn: Callable[[str], None]

    def survey(self) -> Survey | None:
        """Asks the services how they stand. It returns None if a local stack does not answer."""
        if self.login is None:
            return None
        try:
            return self.login.run("operator", survey)
        except CannotRun:
            if self.is_remote:
                raise
            return None

    def record(self, kind: str, subject: str, detail: str, reason: str) -> None:
        """Records an act with the lobby, or else in a journal that the next lobby will read."""
        act = NewAct(kind, subject, detail, reason, new_request_id())
        if asyncio.run(self._tell_the_lobby(act)):
            return
        try:
            key_journal.note(self.folder, self.name, act)
        except OSError as error:
            cause = f"no service answers, and {self.folder} takes no note ({error.strerror})"
            self.warn(f"this is not recorded: {cause}")

    async def _tell_the_lobby(self, act: NewAct) -> bool:
        if self.login is not None:
            with contextlib.suppress(Refusal):
                async with self.login.connect() as staff:
                    rpc = LobbyAdminServiceStub(staff.channel).RecordKeyUse
                    await staff.call(rpc, RecordKeyUseRequest(**act._asdict()), RECORD_SECONDS)
                return True
        if self.lobby_database_url:
            with contextlib.suppress(ValueError, asyncpg.PostgresError, *OUTAGES):
                await record_act(self.lobby_database_url, Caller(ROLE_OPERATOR, self.name), act)
                return True
        return False
