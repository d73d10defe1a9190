"""Records what is done with the key files, which needs no service and so is seen by none."""

import asyncio
import contextlib
import os
from pathlib import Path

import asyncpg
import click

from paigow_api import Refusal
from paigow_api.v1.access_pb2 import ROLE_OPERATOR
from paigow_api.v1.admin_pb2 import RecordKeyUseRequest
from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub
from paigow_runtime.admin import key_journal
from paigow_runtime.admin.acts import NewAct, record
from paigow_runtime.outages import OUTAGES
from paigow_runtime.tokens import Caller
from paigow_tools.admin.survey import Survey, survey
from paigow_tools.cli.admin.acting import new_request_id
from paigow_tools.cli.options.access import Access, CannotRun, keys_folder, this_user
from paigow_tools.cli.options.access import staff_token as sign
from paigow_tools.stack import running_stack
from paigow_tools.staff.calls import Staff

PATIENCE_SECONDS = 5.0
OWN_TOKEN_SECONDS = 600


class KeyHolder:
    """Made before the keys are changed, while they can still sign a token that is accepted."""

    def __init__(self, access: Access, keys: Path | None) -> None:
        if access.data and access.address:
            raise click.UsageError("give --data or --address, not both")
        self.folder = keys_folder(access.data, keys)
        from_variable = not (access.data or keys) and bool(os.environ.get("PAIGOW_KEYS_DIR"))
        is_named = bool(keys) or from_variable
        if access.address and not is_named:
            raise click.UsageError("with --address, give the folder of its key files with --keys")
        self.is_remote = is_named and bool(access.remote_address())
        self._access = access
        self._name = access.operator or this_user()
        self._database_url = os.environ.get("PAIGOW_DATABASE_URL") if from_variable else None
        self._address, self._token = "", ""
        if self.is_remote:
            self._address, self._token = access.remote_address(), access.remote_token()
        elif (
            stack := running_stack(self.folder.parent)
        ) and stack.keys_dir == self.folder.resolve():
            self._address = stack.address
        if self._address and not self._token:
            self._token = sign(self.folder, "operator", self._name, OWN_TOKEN_SECONDS)

    def survey(self) -> Survey | None:
        """None if there is no service to ask, or the one on this machine will not say."""
        if not self._address:
            return None
        try:
            return self._access.run_at(self._address, self._token, "operator", survey)
        except CannotRun:
            if self.is_remote:
                raise
            return None

    def record(self, kind: str, subject: str, detail: str, reason: str) -> None:
        act = NewAct(kind, subject, detail, reason, new_request_id())
        if asyncio.run(self._tell_the_lobby(act)):
            return
        try:
            key_journal.note(self.folder, self._name, act)
        except OSError as error:
            warning = f"no service answers, and {self.folder} takes no note ({error.strerror})"
            click.echo(f"Warning: this is not recorded: {warning}.", err=True)

    async def _tell_the_lobby(self, act: NewAct) -> bool:
        if self._address:
            with contextlib.suppress(Refusal):
                async with Staff(self._address, self._token, tls=self._access.tls) as staff:
                    rpc = LobbyAdminServiceStub(staff.channel).RecordKeyUse
                    await staff.call(rpc, RecordKeyUseRequest(**act._asdict()), PATIENCE_SECONDS)
                return True
        if self._database_url:  # We are in the lobby's own container.
            with contextlib.suppress(ValueError, asyncpg.PostgresError, *OUTAGES):
                await self._write(self._database_url, act)
                return True
        return False

    async def _write(self, url: str, act: NewAct) -> None:
        async with (
            asyncio.timeout(PATIENCE_SECONDS),
            asyncpg.create_pool(
                url, min_size=1, max_size=1, server_settings={"search_path": "paigow_lobby"}
            ) as pool,
            pool.acquire() as connection,
        ):
            await record(connection, Caller(ROLE_OPERATOR, self._name), act)
