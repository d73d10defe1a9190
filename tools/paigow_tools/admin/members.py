"""Lists members, admits them, hands out links, and makes staff."""

import asyncio
from collections.abc import Sequence

from paigow_api.retries import new_request_id
from paigow_api.v1 import members_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_UNSPECIFIED
from paigow_api.v1.account_pb2 import Account
from paigow_api.v1.members_pb2_grpc import MemberServiceStub
from paigow_api.v1.settlement_pb2 import GetBalanceRequest
from paigow_api.v1.settlement_pb2_grpc import SettlementServiceStub
from paigow_runtime.tokens import STAFF_ROLES
from paigow_tools.errors import CannotRun
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.players import find_one_player, name_and_id

PAGE_SIZE = 100
BALANCES_AT_ONCE = 16


async def list_members(staff: Staff, query: str, only: str, most: float) -> list[Account]:
    """Returns at least `most` members, if there are so many. `only` names a filter."""
    wanted = pb.MemberFilter.Value(f"MEMBER_FILTER_{only.upper() or 'UNSPECIFIED'}")
    request = pb.ListMembersRequest(query=query, filter=wanted, page_size=PAGE_SIZE)
    rpc = MemberServiceStub(staff.channel).ListMembers
    members, _ = await staff.at_least(rpc, request, "members", most)
    return members


async def chips_of(staff: Staff, members: Sequence[Account]) -> list[int]:
    rpc, chips = SettlementServiceStub(staff.channel).GetBalance, []
    for start in range(0, len(members), BALANCES_AT_ONCE):
        batch = members[start : start + BALANCES_AT_ONCE]
        calls = (staff.call(rpc, GetBalanceRequest(player_id=m.player.player_id)) for m in batch)
        chips += [answer.balance.total for answer in await asyncio.gather(*calls)]
    return chips


async def find_account(staff: Staff, name_or_id: str) -> str:
    """Returns the id of the account that is meant."""
    player = await find_one_player(staff, name_or_id, prefer_account=True)
    if player.guest:
        raise CannotRun(f"{name_and_id(player)} has no account")
    return player.player_id


async def set_membership(
    operator: Staff, names_or_ids: Sequence[str], reason: str, *, member: bool
) -> list[Account]:
    """Changes these accounts, or with none named, every account that is not yet so."""
    ids = [await find_account(operator, each) for each in names_or_ids]
    if not ids:
        accounts = await list_members(operator, "", "", float("inf"))
        ids = [each.player.player_id for each in accounts if each.member != member]
    changed = []
    for player_id in ids:
        request = pb.SetMembershipRequest(
            player_id=player_id, member=member, reason=reason, request_id=new_request_id()
        )
        rpc = MemberServiceStub(operator.channel).SetMembership
        changed.append((await operator.call(rpc, request)).member)
    return changed


async def issue_link(
    operator: Staff, name_or_id: str | None, uses: int, seconds: int, reason: str
) -> pb.IssueLinkResponse:
    """Issues a link for an account, or with none, an invitation."""
    player_id = "" if name_or_id is None else await find_account(operator, name_or_id)
    request = pb.IssueLinkRequest(player_id=player_id, uses=uses, seconds=seconds, reason=reason)
    return await operator.call(MemberServiceStub(operator.channel).IssueLink, request)


async def cancel_link(operator: Staff, link_id: str, reason: str) -> None:
    request = pb.CancelLinkRequest(link_id=link_id, reason=reason, request_id=new_request_id())
    await operator.call(MemberServiceStub(operator.channel).CancelLink, request)


async def set_role(operator: Staff, name_or_id: str, role: str, reason: str) -> Account:
    request = pb.SetStaffRoleRequest(
        player_id=await find_account(operator, name_or_id),
        role=STAFF_ROLES.get(role, ROLE_UNSPECIFIED),
        reason=reason,
        request_id=new_request_id(),
    )
    return (await operator.call(MemberServiceStub(operator.channel).SetStaffRole, request)).member
