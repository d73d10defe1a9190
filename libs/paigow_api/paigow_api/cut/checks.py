"""Checks a lock's signature, and a showdown against its lock.

Players who share a process share the answers, since both checks cost more than a move.
"""

from collections.abc import Mapping
from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from google.protobuf.message import DecodeError

from paigow_api.log import receipt_payload
from paigow_api.showdowns import check_deal, check_payout
from paigow_api.v1.events_pb2 import Event, Receipt, RoundLocked
from paigow_rules import commitment, cut_commitment
from paigow_rules.versions import is_known

ANSWERS_KEPT = 512


def signed_event(receipt: Receipt, keys: Mapping[str, bytes]) -> Event | None:
    """Returns the receipt's event, if one of these keys signed it."""
    key = keys.get(receipt.key_id, b"")
    return _signed_event(key, receipt.signature, receipt.epoch, receipt.event)


@lru_cache(ANSWERS_KEPT)
def _signed_event(key: bytes, signature: bytes, epoch: str, encoded: bytes) -> Event | None:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, receipt_payload(epoch, encoded))
        return Event.FromString(encoded)
    except (InvalidSignature, ValueError, DecodeError):
        return None


def lists_only_its_players(lock: RoundLocked) -> bool:
    """Any further cutter would be one more share for the server to take or leave."""
    players = [place.player_id for place in lock.players[:]]
    cutters = [cutter.player_id for cutter in lock.cutters[:]]
    return len(set(players)) == len(players) and cutters == [p for p in players if p in cutters]


@lru_cache(ANSWERS_KEPT)
def contradiction(encoded_lock: bytes, encoded_showdown: bytes) -> str:
    """Says how a showdown's event departs from its lock's, or nothing if it does not."""
    lock = Event.FromString(encoded_lock).round_locked
    try:
        showdown = Event.FromString(encoded_showdown).showdown
    except DecodeError:
        return "its receipt cannot be read"
    places = [(place.player_id, place.seat) for place in lock.players[:]]
    if (showdown.round, showdown.terms) != (lock.round, lock.terms):
        return "its number, bet or pay table changed"
    if [(hand.player_id, hand.seat) for hand in showdown.hands[:]] != places:
        return "its players changed"
    if commitment(showdown.seed) != lock.seed_hash:
        return "its seed changed"
    values, earlier = showdown.entropy[:], lock.entropy[:]
    # Each `in` moves the iterator on, so the shares must come in the cutters' order.
    cutters = iter([(cutter.player_id, cutter.commitment) for cutter in lock.cutters[:]])
    shares = [(share.player_id, cut_commitment(share.value)) for share in values[len(earlier) :]]
    if values[: len(earlier)] != earlier or not all(share in cutters for share in shares):
        return "its shares are not those committed to, in seat order"
    try:
        if is_known(showdown.terms):
            check_payout(showdown, check_deal(showdown))
    except ValueError as problem:
        return str(problem)
    return ""
