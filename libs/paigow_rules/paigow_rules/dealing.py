"""The verifiable shuffle and deal, as specified in docs/shuffle.md."""

import hmac
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import chain, count

from paigow_rules.deck import DECK, Card
from paigow_rules.setting import HAND_SIZE

# This is logged with each new round. It rises with any change to the cards that a seed gives, and
# `versions.py` then keeps the old shuffle beside the new.
SHUFFLE_VERSION = 1

MIN_PLAYERS = 2
MAX_PLAYERS = len(DECK) // HAND_SIZE
MAX_FIELD_BYTES = 1024
MAX_ENTROPY_VALUES = 64

_SEED_LABEL = b"paigow/seed/v1"
_SHUFFLE_LABEL = b"paigow/shuffle/v1"
_CUT_LABEL = b"paigow cut v1\0"
# For each position from the bottom up: its choices, and the first byte past their last whole
# multiple, which would favour the low positions.
_SWAPS = tuple((n - 1, n, 256 - 256 % n) for n in range(len(DECK), 1, -1))


def commitment(value: bytes) -> bytes:
    """The SHA-256 that is published before `value` is revealed."""
    return sha256(value).digest()


def cut_commitment(share: bytes) -> bytes:
    """The hash that is published before a share of the cut is revealed.

    Its label keeps it apart from `commitment`, whose value a Submit reveals before any lock.
    """
    return sha256(_CUT_LABEL + share).digest()


def round_seed(dealer_key: bytes, table_id: str, round_number: int, nonce: bytes) -> bytes:
    """The 32 secret bytes from which one round is shuffled."""
    if not dealer_key:
        raise ValueError("the dealer key is empty")
    if not 0 <= round_number < 2**64:
        raise ValueError(f"a round number is from 0 to 2**64 - 1, not {round_number}")
    message = _frame(_SEED_LABEL, table_id.encode(), round_number.to_bytes(8, "big"), nonce)
    return hmac.digest(dealer_key, message, "sha256")


def shuffle(seed: bytes, entropy: Sequence[bytes] = ()) -> tuple[Card, ...]:
    """The deck, top card first, for a seed and the players' revealed values in their order."""
    if not seed:
        raise ValueError("the seed is empty")
    if len(entropy) > MAX_ENTROPY_VALUES:
        raise ValueError(
            f"a shuffle takes at most {MAX_ENTROPY_VALUES} entropy values, not {len(entropy)}"
        )
    stream = _byte_stream(sha256(_frame(_SHUFFLE_LABEL, seed, *entropy)).digest())
    deck = list(DECK)
    for last, choices, fair_below in _SWAPS:
        while (byte := next(stream)) >= fair_below:
            pass
        chosen = byte % choices
        deck[last], deck[chosen] = deck[chosen], deck[last]
    return tuple(deck)


def deal(seed: bytes, entropy: Sequence[bytes], players: int) -> list[tuple[Card, ...]]:
    """Each player's seven cards as dealt: from the bottom, one at a time round the players.

    >>> first, second = deal(bytes(32), [], players=2)
    >>> (first[0], second[0], first[1]) == shuffle(bytes(32))[:-4:-1]
    True
    """
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise ValueError(f"a round has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
    from_the_bottom = shuffle(seed, entropy)[::-1]
    return [from_the_bottom[player : players * HAND_SIZE : players] for player in range(players)]


def _frame(*fields: bytes) -> bytes:
    """Put each field's length before it, so that no two lists of fields give the same bytes."""
    if (longest := max(map(len, fields))) > MAX_FIELD_BYTES:
        raise ValueError(
            f"a seed, nonce, table id or entropy value has at most {MAX_FIELD_BYTES} bytes, "
            f"not {longest}"
        )
    return b"".join([len(field).to_bytes(4, "big") + field for field in fields])


def _byte_stream(key: bytes) -> Iterator[int]:
    return chain.from_iterable(sha256(key + block.to_bytes(4, "big")).digest() for block in count())
