/** Tells apart players whose names read the same, by a tag made of the end of their ids. */

const SHORTEST_TAG = 2;
/** Digits, and Cyrillic and Greek letters, each before the Latin letter that it can pass for. */
const LOOKALIKES = new Map(
  "0o 1l il |l аa вb еe кk мm нh оo рp сc тt уy хx іl јj ѕs αa βb εe ζz ηh ιl κk μm νn οo ρp τt υy χx"
    .split(" ")
    .map(([one, latin]) => [one, latin]),
);

/**
 * Returns the same key for names that differ only in case, width, spacing, invisible marks or
 * lookalike letters. A name that ends like a tag is a namesake of the name that it imitates.
 * @param {string} text
 */
function keyOf(text) {
  const folded = text.normalize("NFKC").toUpperCase().toLowerCase();
  const bare = folded.replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "");
  return [...bare]
    .map((letter) => LOOKALIKES.get(letter) ?? letter)
    .join("")
    .replace(/(#\w+)+$/, "");
}

/**
 * Returns a tag, by id, for each of these players who needs one. An account that is the only one of
 * its name keeps that name plain.
 * @param {pb.Player[]} players
 */
export function tagsAmong(players) {
  /** @type {Map<string, pb.Player[]>} */
  const groups = new Map();
  for (const player of players) {
    const key = keyOf(player.name);
    groups.set(key, [...(groups.get(key) ?? []), player]);
  }
  /** @type {Map<string, string>} */
  const tags = new Map();
  for (const group of groups.values()) {
    if (group.length < 2) continue;
    const accounts = group.filter((player) => !player.guest);
    const isPlain = accounts.length === 1 && !accounts[0].name.normalize("NFKC").includes("#");
    const plain = isPlain ? accounts[0] : null;
    const ids = [...new Set(group.filter((one) => one !== plain).map((one) => one.playerId))];
    let length = SHORTEST_TAG;
    while (new Set(ids.map((id) => id.slice(-length))).size < ids.length) length++;
    for (const id of ids) tags.set(id, `#${id.slice(-length)}`);
  }
  return tags;
}
