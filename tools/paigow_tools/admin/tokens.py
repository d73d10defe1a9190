"""Issues a token to an operator or an auditor, and records that it was issued."""

from paigow_api.v1.admin_pb2 import IssueTokenRequest, IssueTokenResponse
from paigow_api.v1.admin_pb2_grpc import LobbyAdminServiceStub
from paigow_runtime.tokens import ROLES
from paigow_tools.admin.key_holder import KeyHolder
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.tokens import sign_token


async def issue_by_lobby(
    operator: Staff, role: str, name: str, seconds: int, reason: str
) -> IssueTokenResponse:
    """Asks the lobby for a token, which lasts no longer than the operator's own."""
    request = IssueTokenRequest(role=ROLES[role], name=name, seconds=seconds, reason=reason)
    return await operator.call(LobbyAdminServiceStub(operator.channel).IssueToken, request)


def issue_by_keys(
    holder: KeyHolder, role: str, name: str, seconds: int, reason: str
) -> IssueTokenResponse:
    """Signs a token with the key files, which needs no running service."""
    signed = sign_token(holder.folder, role, name, seconds)
    holder.record("token", signed.token_id, signed.described, reason)
    return IssueTokenResponse(
        token=signed.token, token_id=signed.token_id, expires_ms=signed.expires_ms
    )
