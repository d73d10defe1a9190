"""The page holds its rounds to the tree, and each checkpoint to the last that it saw."""

import asyncio
import json
from base64 import b64encode

from playwright.async_api import expect

from paigow_api.tree.notes import Note
from paigow_runtime.keys import load_keyring
from tests.support.command_line import paigow
from tests.support.playing import seated
from tests.support.trees import current_log, latest_note, tree_of_numbers
from tests.system.browser.tabs import play_round

KEEP = """({ Shelf }, kept) => {
    const shelf = new Shelf("checkpoint", 20);
    for (const [origin] of shelf.entries()) shelf.remove(origin);
    for (const each of kept) shelf.put(each.origin, each);
}"""
# The page's own socket alters the answer, as a lying server would.
LIE = """(change) => {
    const parse = (window.honestParse ??= JSON.parse);
    JSON.parse = (...given) => parse(given[0], (_, answer) => {
        if (answer?.checkpoint && answer.proofs) change(answer);
        return answer;
    });
}"""


def text(hash):
    return b64encode(hash).decode()


async def test_the_page_takes_our_proofs_and_no_changed_one(browse):
    cases, trees = [], {size: tree_of_numbers(size) for size in range(1, 14)}
    for size, (reader, root) in trees.items():
        for index in range(size):
            hashes = list(map(text, await reader.inclusion_proof(index)))
            proof = {"index": index, "leaf": text(b"leaf %d" % index), "hashes": hashes}
            older = {"size": index + 1, "root": text(trees[index + 1][1])}
            consistency = list(map(text, await reader.consistency_proof(index + 1)))
            cases.append([proof, older, consistency, {"size": size, "root": text(root)}])
    check = """({ isIncluded, isPrefix }, cases) => JSON.parse(cases).map((each) => {
        const [proof, older, steps, head] = each;
        const other = btoa("x".repeat(32));
        const spoilt = (all) => [[...all, other], ...all.map((_, at) => all.with(at, other))];
        return [
            isIncluded(proof, head) && isPrefix(older, steps, head),
            isIncluded({ ...proof, index: proof.index + 1 }, head) ||
                isPrefix({ ...older, root: other }, steps, head) ||
                spoilt(proof.hashes).some((hashes) => isIncluded({ ...proof, hashes }, head)) ||
                spoilt(steps).some((bad) => isPrefix(older, bad, head)),
        ];
    })"""
    found = await (await browse()).run("tree/merkle.js", check, json.dumps(cases))
    assert found == [[True, False]] * 91


async def test_a_false_proof_a_restore_and_a_second_history_are_each_told(
    stack, client, browse, tmp_path
):
    async def doubt_after(change):
        await tab.page.evaluate(f"() => ({LIE})((answer) => {{ {change} }})")
        return "\n".join(await tab.doubts())

    def signed(checkpoint):
        note = Note.signed(checkpoint, [keys.signer()])
        return {**checkpoint._asdict(), "root": text(checkpoint.root), "note": str(note)}

    keys = load_keyring(stack.keys_dir, "receipt")
    async with seated(client, 1) as (_, (table,)):
        tab = await browse("Doubter", f"table/{table.id}")
        await tab.sit()
        await play_round(tab, [table])
        assert await tab.doubts() == []
        assert "failed: The server's proof" in await doubt_after("answer.proofs[0].index -= 1")
        unsigned = "answer.checkpoint = answer.checkpoint.replace('\\n', '\\n1')"
        assert "failed: The server's history is not signed" in await doubt_after(unsigned)

        honest = (await latest_note(await current_log(stack))).checkpoint
        before_restore = signed(honest._replace(origin="paigow/0123456789ab"))
        await tab.run("storage.js", KEEP, [before_restore])
        assert "unchecked: The server has begun a new history" in await doubt_after("")

        # Another origin in between does not make the page forget.
        other = signed(honest._replace(root=bytes(32)))
        await tab.run("storage.js", KEEP, [other, before_restore])
        (doubt,) = await tab.doubts()
        assert doubt.startswith("failed: The operator has signed a history that does not continue")
        kept, _ = await asyncio.gather(
            tab.downloaded("Download", tmp_path / "round.json"),
            expect(tab.page.locator(".notice.error")).to_contain_text("A download holds both"),
        )
    assert other["note"] in [each["checkpoint"] for each in kept["tree"]]

    kept["tree"].append({"checkpoint": signed(honest)["note"]})
    (tmp_path / "round.json").write_text(json.dumps(kept))
    key = keys.public().current.hex()
    status, output = await paigow("audit", "verify", tmp_path / "round.json", "--key", key)
    assert (status, "two trees of" in output) == (1, True), output
