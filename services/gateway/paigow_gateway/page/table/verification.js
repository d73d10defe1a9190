/** The dialog behind "Verify this round". */

import { tally } from "../cut/records.js";
import { fromBase64, toHex } from "../fairness/bytes.js";
import { downloadRound } from "../fairness/receipts_file.js";
import { keyOf, learnKeyOf } from "../fairness/signatures.js";
import { evidenceFor, verifyRound } from "../fairness/verify.js";
import { ignoring } from "../net/refusal.js";
import { t } from "../text/translate.js";
import { treeChecks } from "../tree/checks.js";
import { Proofs } from "../tree/proofs.js";
import { button } from "../ui/controls.js";
import { openLoadingDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Check } from "../fairness/round_checks.js" */

const PROOF_PATIENCE_MS = 30_000;
const ICONS = /** @type {const} */ ({ passed: "check", failed: "close", unchecked: "question" });

/** @param {pb.Round} round */
export function openVerification(round) {
  const load = () =>
    learnKeyOf(round.receipt)
      .catch(ignoring())
      .then(() => checksView(round));
  openLoadingDialog(t("round", { number: round.reference }), load, (view) => view());
}

/**
 * Runs the checks once, and returns what draws them.
 * @param {pb.Round} round
 */
function checksView(round) {
  const [evidence, counts] = [evidenceFor(round), tally()];
  const checks = verifyRound(round, evidence);
  let isWaiting = true;
  new Proofs([round.receipt]).gather(PROOF_PATIENCE_MS).then((proofs) => {
    checks.push(...treeChecks(proofs));
    isWaiting = false;
    redraw();
  });
  /** @param {string} label @param {string | undefined} value */
  const bytes = (label, value) =>
    value && [h("dt", {}, label), h("dd", {}, toHex(fromBase64(value)))];
  return () => [
    summaryView(checks),
    h(
      "ul.checks",
      {},
      checks.map(({ verdict, says }) =>
        h(
          "li",
          { class: verdict },
          icon(ICONS[verdict]),
          h("span", {}, h("span.spoken", {}, t(`verify.${verdict}`), " "), t(says)),
        ),
      ),
    ),
    isWaiting && h("p.faint.awaited", { role: "status" }, t("tree.waiting")),
    counts.rounds > 0 && h("p.tally", {}, t("cut.tally", counts)),
    h("p.faint", {}, t("verify.limits")),
    h(
      "dl.bytes",
      {},
      bytes(t("verify.seedHash"), evidence.seedHash?.hash),
      bytes(t("verify.seed"), round.showdown.seed),
      bytes(t("verify.share"), evidence.cut.share),
      bytes(t("verify.entropy"), evidence.entropy),
      bytes(t("verify.key"), keyOf(round.receipt)),
    ),
    button([icon("download"), t("verify.download")], () => downloadRound(round)),
  ];
}

/** @param {Check[]} checks */
function summaryView(checks) {
  const verdicts = checks.map((check) => check.verdict);
  const worst = verdicts.includes("failed")
    ? "failed"
    : verdicts.includes("unchecked")
      ? "unchecked"
      : "passed";
  const isLeftOut = worst !== "failed" && checks.some(({ says }) => says.startsWith("cut.fate."));
  const says = t(`verify.summary.${isLeftOut ? "leftOut" : worst}`);
  return h("p.summary", { class: worst, role: "status" }, says);
}
