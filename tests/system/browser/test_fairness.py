"""The page's own shuffle, its check of a round, and the receipts that it keeps."""

import asyncio
import base64
import hashlib
import json
import sys

from playwright.async_api import expect

from paigow_api.v1.events_pb2 import Event
from tests.support.checkout import TESTS
from tests.support.playing import seated
from tests.system.browser.tabs import finish_round, play_round

VECTORS = json.loads((TESTS / "vectors/shuffle.json").read_text("utf-8"))
OTHER_BYTES = base64.b64encode(bytes(32)).decode()

# Each is JavaScript that alters the round or the evidence, with the checks that must then fail.
LIES = {
    "": [],
    f"round.showdown.seed = '{OTHER_BYTES}'": ["seed", "shuffle", "receipt"],
    f"evidence.seedHash.hash = '{OTHER_BYTES}'": ["seed"],
    "round.showdown.entropy = round.showdown.entropy.filter(e => e.value != evidence.cut.share)": [
        "share",
        "shuffle",
        "receipt",
    ],
    f"evidence.entropy = '{OTHER_BYTES}'": ["entropy"],
    "round.showdown.entropy.reverse()": ["shuffle", "receipt"],
    "round.showdown.terms.shuffleVersion = 2": ["receipt"],
    "round.hands[0].high[0] = round.hands[1].high[0]": ["shuffle"],
    "{ const { high, low } = round.hands[1]; [high[0], low[0]] = [low[0], high[0]] }": [
        "hand",
        "receipt",
    ],
    "round.hands[0].chips += 1": ["receipt"],
    "round.receipt = evidence.showdown = evidence.submission.receipt": [
        "lock",
        "payout",
        "receipt",
    ],
    "round.receipt.event = evidence.showdown.event = round.receipt.event.slice(0, 200)": [
        "lock",
        "payout",
        "receipt",
        "signature",
    ],
    "evidence.showdown = evidence.submission.receipt": ["receipt"],
    "evidence.cut.receipt = modules['cut/records.js'].locksKept()[0].receipt": ["lock"],
    "round.receipt.epoch += 'x'": ["signature"],
    "evidence.cut.receipt.signature = round.receipt.signature": ["signature"],
    "evidence.submission.receipt.signature = ''": ["signature"],
}


async def test_the_pages_shuffle_gives_the_published_vectors(browse):
    tab = await browse()
    redo = """({ shuffle, deal }, { seed, entropy, hands }) => {
        const bytes = hex => Uint8Array.from(hex.match(/../g) ?? [], pair => parseInt(pair, 16));
        const deck = shuffle(bytes(seed), entropy.map(bytes));
        return [deck, ...deal(deck, hands.length)].map(cards => cards.join(" "));
    }"""
    assert len(VECTORS["deals"]) > 3
    for vector in VECTORS["deals"]:
        assert await tab.run("fairness/shuffle.js", redo, vector) == [
            vector["deck"],
            *vector["hands"],
        ]


async def test_the_pages_sha256_is_right_at_every_length_of_padding(browse):
    messages = [[(7 * at + length) % 256 for at in range(length)] for length in range(135)]
    digest = "({ sha256 }, all) => JSON.stringify(JSON.parse(all).map(m => [...sha256(m)]))"
    digests = await (await browse()).run("fairness/sha256.js", digest, json.dumps(messages))
    assert json.loads(digests) == [list(hashlib.sha256(bytes(m)).digest()) for m in messages]


async def test_what_the_browser_keeps_is_bounded_and_the_newest_stays(browse):
    fill = """({ Shelf }) => {
        const shelf = new Shelf("test", 10);
        for (let item = 0; item < 100; item++) shelf.put(`key ${item}`, item);
        return shelf.entries().map(([, item]) => item);
    }"""
    kept = await (await browse()).run("storage.js", fill)
    assert kept == list(range(100 - len(kept), 100)) and len(kept) in (9, 10)


async def test_the_first_seed_hash_seen_stands_unless_the_log_resets_the_dealer(browse):
    see = """({ witness, evidenceOf }) => [["a", []], ["b", []], ["c", [{ dealerReset: {} }]]].map(
        ([nextSeedHash, events]) => {
            witness({ view: { tableId: "T", round: 4, nextSeedHash }, events, rounds: [] });
            const { hash, afterReset = false } = evidenceOf("T-5").seedHash;
            return [hash, afterReset];
        })"""
    seen = await (await browse()).run("fairness/evidence.js", see)
    assert seen == [["a", False], ["a", False], ["c", True]]


async def test_after_a_restore_lost_rounds_accuse_no_new_one_and_keep_their_receipts(browse):
    see = """async ({ witness, evidenceOf, referencesKept }) => {
        const playerId = (await import("/main.js"))["net/session.js"].myId();
        const showdown = (round, epoch) => witness({
            view: { tableId: "T", round, nextSeedHash: `${epoch} ${round + 1}` },
            events: [],
            rounds: [{ reference: `T-${round}`, hands: [{ playerId }], receipt: { epoch } }],
        });
        for (const round of [8, 9, 10]) showdown(round, "lost");
        for (const round of [8, 9]) showdown(round, "new");
        return [
            ["T-9", "T-10", "T-11"].map((each) => evidenceOf(each).seedHash ?? null),
            referencesKept().map((each) => [each, evidenceOf(each).showdown.epoch]),
        ];
    }"""
    hashes, receipts = await (await browse()).run("fairness/evidence.js", see)
    assert hashes == [
        {"hash": "new 9", "beforeDeal": True, "afterReset": True},
        {"hash": "new 10", "beforeDeal": True},
        None,
    ]
    assert dict(receipts) == {"T-8": "lost", "T-9@lost": "lost", "T-10@lost": "lost", "T-9": "new"}


async def audit_exit_code(client, path):
    key = (await client.receipt_keys())[0].public_key.hex()
    command = ("-m", "paigow_tools", "audit", "verify", str(path), "--key", key)
    return await (await asyncio.create_subprocess_exec(sys.executable, *command)).wait()


async def test_a_round_verifies_in_the_page_and_its_download_passes_the_audit(
    client, browse, tmp_path
):
    async with seated(client, 1) as ((opponent,), (table,)):
        tab = await browse("Doubter", f"table/{table.id}")
        await tab.sit()
        await play_round(tab, [table])
        # Seed, lock, own share, shuffle, own hand, payout, receipt, signatures and the tree's two.
        assert list((await tab.verdicts()).values()) == ["passed"] * 10
        await tab.page.reload()
        reference = await play_round(tab, [table])
        verdicts = await tab.verdicts()
        assert list(verdicts.values()) == ["passed"] * 10
        assert "That history continues the one that this browser saw last." in verdicts

        one = await tab.downloaded("Download", tmp_path / "round.json")
        round = await opponent.round(reference)
        events = [base64.b64decode(receipt["event"]) for receipt in one["receipts"]]
        assert Event.FromString(events[0]).round_locked.round == 2
        assert Event.FromString(events[1]).hand_submitted.round == 2
        assert events[2:] == [round.receipt.event]
        (witnessed,) = one["witnessed"]
        assert base64.b64decode(witnessed["entropy"]) == tab.shares_sent[-1]
        assert tab.shares_sent[-1] == round.showdown.entropy[-1].value

        await tab.page.locator(".wallet").click()
        every = await tab.downloaded("Download all my receipts", tmp_path / "all.json")
        assert (len(every["receipts"]), len(every["witnessed"])) == (6, 2)
        assert [len(file["tree"][0]["proofs"]) for file in (one, every)] == [1, 2]
        witnessed["seedHash"] = OTHER_BYTES
        (tmp_path / "altered.json").write_text(json.dumps(one))
        audits = (
            audit_exit_code(client, tmp_path / f"{name}.json")
            for name in ("round", "all", "altered")
        )
        assert await asyncio.gather(*audits) == [0, 0, 1]


async def test_the_check_catches_each_lie_and_admits_to_what_it_saw_late(client, browse):
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Doubter", f"table/{table.id}")
        await tab.sit()
        await play_round(tab, [table])
        await tab.click("Deal")
        await tab.hand()
        late = await browse("Late", f"table/{table.id}")
        await expect(late.page.get_by_role("timer")).to_be_visible()
        await tab.submit_house_way()
        await finish_round(tab, [table], 2)
        await late.showdown_of(f"{table.id}-2")
        assert list((await late.verdicts()).values()) == ["unchecked"] * 3 + ["passed"] * 6

        for lie, caught_by in LIES.items():
            check = f"""async ({{ verifyRound, evidenceFor }}) => {{
                const modules = await import("/main.js");
                const {{ lastRound }} = modules["table/visit.js"].currentTable();
                const round = structuredClone(lastRound), evidence = evidenceFor(round);
                {lie};
                const checks = verifyRound(round, evidence);
                return checks.filter(one => one.verdict == "failed").map(one => one.says);
            }}"""
            failed = await tab.run("fairness/verify.js", check)
            assert failed == [f"verify.{name}Failed" for name in caught_by], lie
