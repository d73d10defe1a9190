import json
import re
import shutil
import subprocess
from collections import Counter

import pytest

from paigow_rules import DECK, SHUFFLE_VERSION, commitment, deal, round_seed, shuffle, spell
from tests.support.checkout import ROOT

VECTORS = json.loads((ROOT / "tests/vectors/shuffle.json").read_text(encoding="utf-8"))
SPECIFICATION = (ROOT / "docs/shuffle.md").read_text(encoding="utf-8")
SEED = bytes(range(32))


def test_the_vectors_are_for_this_version():
    assert VECTORS["shuffle_version"] == SHUFFLE_VERSION


@pytest.mark.parametrize("vector", VECTORS["seeds"])
def test_a_seed_matches_its_vector(vector):
    key, nonce = bytes.fromhex(vector["dealer_key"]), bytes.fromhex(vector["nonce"])
    seed = round_seed(key, vector["table_id"], vector["round_number"], nonce)
    assert (seed.hex(), commitment(seed).hex()) == (vector["seed"], vector["commitment"])


@pytest.mark.parametrize("vector", VECTORS["deals"])
def test_a_deal_matches_its_vector(vector):
    seed, entropy = bytes.fromhex(vector["seed"]), list(map(bytes.fromhex, vector["entropy"]))
    assert spell(shuffle(seed, entropy)) == vector["deck"]
    assert list(map(spell, deal(seed, entropy, len(vector["hands"])))) == vector["hands"]


def test_the_specifications_example_is_the_first_vector():
    seed, dealt = VECTORS["seeds"][0], VECTORS["deals"][0]
    for text in (seed["seed"], seed["commitment"], dealt["shuffle_key"], *dealt["hands"]):
        assert text in SPECIFICATION


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_specifications_javascript_deals_the_vectors():
    (script,) = re.findall(r"```js\n(.*?)```", SPECIFICATION, re.DOTALL)
    script += f"""
        const bytes = (hex) => Buffer.from(hex, "hex");
        for (const {{ seed, entropy, hands }} of {json.dumps(VECTORS["deals"])})
          for (const hand of await deal(bytes(seed), entropy.map(bytes), hands.length))
            console.log(hand.join(" "));"""
    prelude = 'import { webcrypto as crypto } from "node:crypto";\n'
    command = ["node", "--input-type=module"]
    run = subprocess.run(command, input=prelude + script, capture_output=True, text=True)
    assert run.stdout.splitlines() == [h for v in VECTORS["deals"] for h in v["hands"]], run.stderr


def test_cards_are_dealt_from_the_bottom_one_at_a_time():
    deck = list(shuffle(SEED))
    hands = [[], [], []]
    for _ in range(7):
        for hand in hands:
            hand.append(deck.pop())
    assert deal(SEED, [], 3) == list(map(tuple, hands))


def test_moving_a_byte_between_inputs_changes_the_result():
    entropies = [[], [b""], [b"", b""], [b"ab"], [b"a", b"b"], [b"b", b"a"], [b"ab", b""]]
    decks = {shuffle(SEED, entropy) for entropy in entropies} | {shuffle(SEED + b"ab")}
    assert len(decks) == len(entropies) + 1
    assert round_seed(SEED, "t1", 1, b"") != round_seed(SEED, "t", 1, b"1")


def test_every_card_is_as_likely_in_every_position():
    shuffles = 10_600
    seen = Counter()
    for number in range(shuffles):
        deck = shuffle(number.to_bytes(32, "big"))
        assert len(set(deck)) == len(DECK)
        seen.update(enumerate(deck))
    expected = shuffles / 53
    chi_square = sum((seen[i, c] - expected) ** 2 / expected for i in range(53) for c in DECK)
    # The mean is 53 × 52 and the deviation about 75. Discarding no bytes gives about 3,700.
    assert abs(chi_square - 53 * 52) < 4 * 75


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: deal(SEED, [], 1), "2 to 7 players, not 1"),
        (lambda: deal(SEED, [], 8), "2 to 7 players, not 8"),
        (lambda: shuffle(b""), "the seed is empty"),
        (lambda: shuffle(SEED, [b"x"] * 65), "at most 64 entropy values"),
        (lambda: shuffle(SEED, [bytes(1025)]), "at most 1024 bytes"),
        (lambda: round_seed(b"", "table", 1, b""), "the dealer key is empty"),
        (lambda: round_seed(SEED, "table", -1, b""), "a round number is from 0"),
    ],
)
def test_inputs_past_the_limits_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
