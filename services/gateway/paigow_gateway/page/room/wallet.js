/** The player's chips, and every movement of them. */

import { downloadAllReceipts, hasReceipts } from "../fairness/receipts_file.js";
import { call, command } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { myId } from "../net/session.js";
import { openRound } from "../table/past_rounds.js";
import { amount, dateAndTime, t, tOr } from "../text/translate.js";
import { button, gain, grid } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/notices.js";
import { Pages } from "../ui/pages.js";

/** The ledger trails the tables by a moment, so a change is looked for more than once. */
const LOOK_AFTER_MS = [0, 1000, 3000];
const IDLE_LOOK_MS = 30_000;

/** @type {{playerId: string, balance: pb.Balance} | null} */
let known = null;
let timer = 0;

export const knownBalance = () => (known?.playerId === myId() ? known.balance : null);

export async function fetchBalance() {
  const playerId = myId();
  known = { playerId, balance: (await call("SettlementService/GetBalance")).balance };
  redraw();
  return known.balance;
}

/** Fetches the balance. Call it whenever the player's chips may have moved. */
export function followBalance(step = 0) {
  clearTimeout(timer);
  if (!myId()) return;
  const look = () =>
    fetchBalance()
      .catch(ignoring())
      .then(() => followBalance(step + 1));
  timer = setTimeout(look, LOOK_AFTER_MS[step] ?? IDLE_LOOK_MS);
}

export function refillButton() {
  const claim = () =>
    attempt("refill", () => command("SettlementService/ClaimRefill").then(fetchBalance));
  return knownBalance()?.canRefill && button(t("wallet.refill"), claim, { class: "primary" });
}

export function openWallet() {
  const statement = new Pages(async (pageToken) => {
    const page = await call("SettlementService/GetStatement", { pageToken });
    return [page.lines, page.nextPageToken];
  });
  const canDownload = hasReceipts();
  followBalance();
  openDialog(t("wallet"), () => [
    figures(),
    h(
      "div.buttons",
      {},
      refillButton(),
      canDownload && button([icon("download"), t("wallet.receipts")], downloadAllReceipts),
    ),
    h("h3", {}, t("wallet.statement")),
    grid([t("wallet.entry"), t("wallet"), t("wallet.atTables")], statement.items.map(statementRow)),
    statement.moreButton(),
  ]);
}

function figures() {
  const balance = knownBalance();
  if (!balance) return null;
  /** @param {string} label @param {import("../ui/dom.js").Child} value */
  const figure = (label, value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));
  return h(
    "dl.figures",
    {},
    figure(t("wallet"), amount(balance.wallet)),
    figure(t("wallet.atTables"), amount(balance.stacks + balance.escrow)),
    figure(t("winnings"), gain(balance.winnings)),
    figure(t("rounds"), amount(balance.rounds)),
  );
}

/** @param {pb.StatementLine} line */
function statementRow({ kind, roundReference, atMs, walletChange, stackChange }) {
  const what = roundReference
    ? button(t("round", { number: roundReference }), () => openRound(roundReference), {
        class: "link",
      })
    : tOr(kind, kind);
  return [
    [what, h("small", {}, dateAndTime(atMs))],
    walletChange !== 0 && gain(walletChange),
    (stackChange !== 0 || roundReference) && gain(stackChange),
  ];
}
