/** A browser may clear its storage, and a guest's chips and receipts with it. */

import { me, myId, outlastsTab } from "../net/session.js";
import { recall, remember } from "../storage.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { openSignUp } from "./forms.js";
import { keptPlayers, noteAbout } from "./kept_players.js";

const FIRST_OFFER_AT_ROUNDS = 3;
const ROUNDS_BETWEEN_OFFERS = 100;
const ASK_AGAIN_MS = 7 * 24 * 3600_000;

/**
 * Notes what the player has. Once they have played, it asks the browser not to clear its storage.
 * Firefox puts that question to the player, so it is asked no sooner, and seldom.
 * @param {pb.Balance} balance
 */
export function safeguard({ total, rounds }) {
  noteAbout(myId(), { chips: total });
  if (!rounds || !navigator.storage?.persist) return;
  if (Date.now() < (recall("persistence-asked") ?? 0) + ASK_AGAIN_MS) return;
  remember("persistence-asked", Date.now());
  // Whatever the answer, a guest is still offered an account.
  navigator.storage.persist().catch(() => {});
}

/**
 * Whether the player is a guest with something to lose, who has not lately declined an account.
 * @param {pb.Balance | null} balance
 */
export function isOfferDue(balance) {
  if (!me()?.guest || !balance) return false;
  const kept = keptPlayers().find(({ session }) => session.player.playerId === myId());
  return balance.rounds >= (kept?.offerAtRounds ?? (outlastsTab() ? FIRST_OFFER_AT_ROUNDS : 0));
}

/** Says how a guest may lose their chips. */
export const riskText = () => t(outlastsTab() ? "account.guest" : "account.unsaved");

/** @param {pb.Balance} balance */
export function offerView({ total, rounds }) {
  const decline = () => noteAbout(myId(), { offerAtRounds: rounds + ROUNDS_BETWEEN_OFFERS });
  return h(
    "aside.account-offer",
    { "aria-label": t("signUp") },
    h("p", {}, h("strong", {}, t("offer.keep", { count: total })), " ", riskText()),
    h(
      "div.buttons",
      {},
      button(t("offer.decline"), decline),
      button(t("signUp"), openSignUp, { class: "primary" }),
    ),
  );
}
