/** What a tournament pays, what it is played by, and its draw. */

import { fromBase64, toHex } from "../fairness/bytes.js";
import { playerName } from "../identity/player_name.js";
import { payTableView } from "../room/rules.js";
import { amount, t } from "../text/translate.js";
import { grid } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { say, sayOr } from "./text/say.js";
import { payTableText } from "./wording.js";

/** @import { Child } from "../ui/dom.js" */

/** @param {string} label @param {Child} value */
const fact = (label, value) => [h("dt", {}, label), h("dd", {}, value)];

/** @param {pb.Tournament} tournament */
export function prizesView({ rules, prizes, pool, endedAtMs }) {
  if (!rules.fee || endedAtMs) return null;
  const rows = rules.prizePercents.map((percent, at) => [
    amount(at + 1),
    `${percent}%`,
    prizes[at] ? amount(prizes[at]) : "–",
  ]);
  return h(
    "section.prizes",
    {},
    h("h2", {}, say("prizes")),
    h("p.faint", {}, say("prizes.about", { pool })),
    grid([say("place"), say("prizes.share"), say("prize")], rows),
  );
}

/** @param {pb.Tournament} tournament */
export function termsView({ rules, hostId, seedHash, seed }) {
  const { tables } = rules;
  const hex = (/** @type {string} */ bytes) => h("code", {}, toHex(fromBase64(bytes)));
  return h(
    "section.terms",
    {},
    h("h2", {}, say("terms")),
    h("p", {}, sayOr(`${rules.scoring}.about`), " ", say("terms.places")),
    h(
      "dl.facts",
      {},
      fact(say("host"), hostId ? playerName(hostId) : say("host.staff")),
      fact(say("perStage"), amount(rules.roundsPerStage)),
      fact(say("seats"), amount(tables.seats)),
      fact(t("newTable.timeLimit"), t("seconds", { count: tables.timeLimitMs / 1000 })),
      rules.startsAtMs > 0 && fact(say("fewest"), amount(rules.minEntrants)),
    ),
    h(
      "details",
      {},
      h("summary", {}, `${t("payTable")}: ${payTableText(tables.payTable)}`),
      payTableView(tables.payTable),
    ),
    h(
      "details.draw",
      {},
      h("summary", {}, say("draw")),
      h("p.faint", {}, say("draw.about")),
      h("dl", {}, fact(say("draw.hash"), hex(seedHash)), seed && fact(say("draw.seed"), hex(seed))),
    ),
  );
}
