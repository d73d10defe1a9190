/** The player's chips, and every movement of them. */

import { downloadAllReceipts, hasReceipts } from "../fairness/receipts_file.js";
import { openSignUp } from "../identity/forms.js";
import { riskText, safeguard } from "../identity/safekeeping.js";
import { call, command } from "../net/calls.js";
import { afterGapInNews, mustPoll, whenNewsComes } from "../net/news.js";
import { ignoring } from "../net/refusal.js";
import { mayPlay, me, myId } from "../net/session.js";
import { whenTableChanges } from "../net/socket.js";
import { openRound } from "../table/past_rounds.js";
import { amount, dateAndTime, t, tOr } from "../text/translate.js";
import { myTournamentIds } from "../turn/tournaments.js";
import { button, gain, grid } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/notices.js";
import { Pages } from "../ui/pages.js";

/** The ledger trails the tables by a moment, so a change is looked for more than once. */
const LOOK_AFTER_MS = [0, 1000, 3000];
const IDLE_LOOK_MS = 30_000;
const TOURNAMENT_ENDS = ["ENTRY_KIND_PRIZES", "ENTRY_KIND_FEES_RETURNED"];

/** @type {{playerId: string, balance: pb.Balance} | null} */
let known = null;
let timer = 0;

export const knownBalance = () => (mayPlay() && known?.playerId === myId() ? known.balance : null);

export async function fetchBalance() {
  const playerId = myId();
  const { balance } = await call("SettlementService/GetBalance");
  if (playerId === myId()) learn(balance);
  return balance;
}

/** @param {pb.Balance} balance */
function learn(balance) {
  known = { playerId: myId(), balance };
  safeguard(balance);
  redraw();
}

/** Fetches the balance. Call it whenever the player's chips may have moved, but for a showdown. */
export function followBalance(step = 0) {
  clearTimeout(timer);
  if (!mayPlay() || (step >= LOOK_AFTER_MS.length && knownBalance() && !mustPoll())) return;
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
  const statement = new Pages(
    async (pageToken) => {
      const page = await call("SettlementService/GetStatement", { pageToken });
      return [page.lines, page.nextPageToken];
    },
    (line) => line.entryId,
  );
  let canDownload = hasReceipts();
  let rounds = knownBalance()?.rounds;
  followBalance();
  openDialog(t("chips.yours"), () => {
    const balance = knownBalance();
    statement.keepUpWith(JSON.stringify(balance));
    if (rounds !== balance?.rounds) [rounds, canDownload] = [balance?.rounds, hasReceipts()];
    return [
      balance && figures(balance),
      me()?.guest &&
        h("p.faint", {}, riskText(), " ", button(t("signUp"), openSignUp, { class: "link" })),
      h(
        "div.buttons",
        {},
        refillButton(),
        canDownload && button([icon("download"), t("wallet.receipts")], downloadAllReceipts),
      ),
      h("h3", {}, t("wallet.statement")),
      statement.isLoaded &&
        grid(
          [t("wallet.entry"), t("wallet"), t("wallet.atTables")],
          statementRows(statement.items),
          statement.items.map((line) => line.entryId),
        ),
      statement.footer(),
    ];
  });
}

/** @param {pb.Balance} balance */
function figures(balance) {
  /** @param {string} label @param {import("../ui/dom.js").Child} value */
  const figure = (label, value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));
  return h(
    "dl.figures.balance",
    {},
    figure(t("chips.total"), amount(balance.total)),
    figure(t("wallet"), amount(balance.wallet)),
    figure(t("wallet.atTables"), amount(balance.stacks + balance.escrow)),
    figure(t("winnings"), gain(balance.winnings)),
    figure(t("rounds"), amount(balance.rounds)),
  );
}

/**
 * The ledger keeps an entry fee as a buy-in, which only its tournament's id tells apart.
 * @param {pb.StatementLine[]} lines
 */
function statementRows(lines) {
  const ends = lines.filter(({ kind }) => TOURNAMENT_ENDS.includes(kind));
  const ids = [...myTournamentIds(), ...ends.map((line) => line.tableId)];
  return lines.map((line) => statementRow(line, ids.includes(line.tableId)));
}

/** @param {pb.StatementLine} line @param {boolean} isOfTournament */
function statementRow({ kind, roundReference, atMs, walletChange, stackChange }, isOfTournament) {
  const what = roundReference
    ? button(t("round", { number: roundReference }), () => openRound(roundReference), {
        class: "link",
      })
    : (isOfTournament && tOr(`fee.${kind}`, "")) || tOr(kind, kind);
  return [
    [what, h("small", {}, dateAndTime(atMs))],
    walletChange !== 0 && gain(walletChange),
    (stackChange !== 0 || roundReference) && gain(stackChange),
  ];
}

/** Fetches the balance until it is known, which also opens a new player's wallet. */
export function loadBalance() {
  clearTimeout(timer);
  if (!mayPlay()) return;
  fetchBalance().catch((error) => {
    ignoring()(error);
    followBalance(LOOK_AFTER_MS.length);
  });
}

whenNewsComes(({ balance }) => balance && learn(balance));
afterGapInNews(() => mustPoll() && followBalance());

// A buy-in or a lost seat leaves the total as it was, so only the open dialog needs to hear of it.
whenTableChanges(({ events }) => {
  const isMine = (/** @type {pb.Event} */ { buyInCompleted, buyInCancelled, playerStood }) =>
    (buyInCompleted ?? buyInCancelled ?? playerStood)?.playerId === myId();
  if (events.some(isMine) && document.querySelector("dialog .balance")) followBalance();
});
