/** The first screen: a name is all that it takes. */

import { nameField, openSignIn, openSignUp } from "../identity/forms.js";
import { requireRoom } from "../identity/kept_players.js";
import { otherPlayers, switchingView } from "../identity/switching.js";
import { callOnce } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { adopt, bannedPlayer, me, outlastsTab } from "../net/session.js";
import { rulesLink } from "../route.js";
import { t } from "../text/translate.js";
import { cardFace } from "../ui/card_art.js";
import { button, form, submitButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";

const FAN = ["As", "Kh", "Qc", "Jd", "Jk"];
const CHECK_NAME_MS = 5000;

/** The name in the box, once the player has been told that an account has it. */
let accountsName = "";
let isChoiceNew = false;

/**
 * Whether an account has the name. No answer counts as no, so that it keeps nobody out.
 * @param {string} typed
 */
async function hasAccount(typed) {
  const asking = callOnce("LobbyService/CheckName", { name: typed }).catch(ignoring());
  /** @type {Promise<void>} */
  const tooLate = new Promise((resolve) => setTimeout(resolve, CHECK_NAME_MS));
  return (await Promise.race([asking, tooLate]))?.hasAccount ?? false;
}

/** @param {Record<string, string>} values */
async function enter(values) {
  requireRoom();
  if (values.name !== accountsName && (await hasAccount(values.name))) {
    [accountsName, isChoiceNew] = [values.name, true];
    return;
  }
  if (me()) return;
  adopt((await callOnce("LobbyService/SignInAsGuest", values)).session);
  if (!outlastsTab()) notify(t("account.unsaved"));
}

/** @param {boolean} isInvited */
export function welcomeView(isInvited) {
  const banned = bannedPlayer();
  const box = /** @type {HTMLInputElement | null} */ (document.querySelector(".guest input"));
  if (box?.value !== accountsName) accountsName = "";
  const isReturning = otherPlayers().length > 0;
  return h(
    "main.welcome",
    {},
    !isReturning && fan(),
    h("h1", {}, "Pai Gow Poker"),
    banned
      ? h("p.warning", { role: "alert" }, t("ban.explained", { name: banned.name }))
      : h("p.lead", {}, t(isInvited ? "welcome.invited" : "welcome.lead")),
    switchingView(t("welcome.continueAs")),
    form(
      "guest",
      enter,
      // Any handler has the page drawn again, which is all that typing needs.
      nameField("", { autofocus: !isReturning, autocomplete: "nickname", oninput: () => {} }),
      accountsName && [
        h("p.name-taken", { role: "alert" }, t("welcome.hasAccount")),
        button(t("welcome.signInToIt"), () => openSignIn(accountsName), { class: "primary" }),
      ],
      accountsName
        ? h("button", { type: "submit", after: revealChoice }, t("welcome.playAsGuest"))
        : submitButton(t("welcome.play")),
    ),
    h(
      "p.links",
      {},
      button(t("signIn"), () => openSignIn(accountsName), { class: "link" }),
      button(t("signUp"), openSignUp, { class: "link" }),
      h("a", { href: rulesLink() }, t("welcome.howToPlay")),
    ),
    h("p.faint", {}, t("welcome.playChips")),
  );
}

/**
 * Scrolls to the end of the choice as it appears, since a short screen has no room for it.
 * @param {Element} lastButton
 */
function revealChoice(lastButton) {
  if (isChoiceNew) lastButton.scrollIntoView({ block: "nearest" });
  isChoiceNew = false;
}

function fan() {
  return h(
    "div.fan",
    {},
    FAN.map((card, at) => h("span", { style: { "--at": at - 2 } }, cardFace(card, "large"))),
  );
}
