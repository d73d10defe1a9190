/** The forms for signing up and signing in. */

import { club } from "../club/club.js";
import { ignoring } from "../net/refusal.js";
import { adopt, isVisitor, me, refreshStanding, updatePlayer } from "../net/session.js";
import { t } from "../text/translate.js";
import { button, field, form, submitButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { attempt, notify } from "../ui/notices.js";
import { onDemand, openOnDemand } from "../ui/on_demand.js";
import { callWithPassword } from "./credentials.js";
import { requireRoom } from "./kept_players.js";

/** @import { Child, Props } from "../ui/dom.js" */

/** @param {string} value @param {Props} [props] */
export function nameField(value, props, label = t("yourName")) {
  return field(label, {
    name: "name",
    value,
    required: true,
    autocomplete: "username",
    autofocus: true,
    ...props,
  });
}

/**
 * Returns the view of a password's field, which remembers whether it is shown.
 * @param {() => string} label
 * @param {string} key
 * @param {"current" | "new"} age
 * @returns {() => Child}
 */
export function passwordField(label, key, age, autofocus = false) {
  let isShown = false;
  return () =>
    h(
      "div.password",
      { key },
      field(label(), {
        name: key,
        type: isShown ? "text" : "password",
        required: true,
        autofocus,
        autocomplete: `${age}-password`,
        autocapitalize: "none",
        autocorrect: "off",
        // A spelling checker may send what it reads to its maker.
        spellcheck: "false",
      }),
      button(
        [t(isShown ? "password.hide" : "password.show"), h("span.spoken", {}, ": ", label())],
        () => (isShown = !isShown),
      ),
    );
}

/**
 * Makes the button for single sign-on, if the club has that. It links a player who is signed in.
 * @param {{claim?: string, invitation?: string}} [link] that the player came with
 */
export function signOnButton(link) {
  const provider = club().signOnName;
  const begin = () =>
    attempt("sign on", async () => (await onDemand("on_demand")).beginSignOn(link));
  return provider && button(t("signOn.with", { provider }), begin, { key: "sign-on" });
}

/**
 * Makes an account, of the tab's guest if it has one.
 * @param {object} values the name and the password
 * @param {string} [invitation] for a newcomer
 */
export async function signUp(values, invitation) {
  if (me()) {
    updatePlayer((await callWithPassword("UpgradeGuest", values)).player);
    // The account is made either way, and a visitor's tab asks again later.
    if (isVisitor()) await refreshStanding().catch(ignoring());
  } else {
    requireRoom();
    adopt((await callWithPassword("SignUp", { ...values, invitation })).session);
  }
}

export function openSignIn(typedName = "") {
  const password = passwordField(() => t("password"), "password", "current", Boolean(typedName));
  const signIn = async (/** @type {object} */ values) => {
    requireRoom();
    adopt((await callWithPassword("SignIn", values)).session);
  };
  const forgot = () => {
    const typed = /** @type {HTMLInputElement} */ (document.querySelector(".sign-in input")).value;
    openOnDemand("on_demand", t("password.forgot"), (parts) => parts.forgottenPassword(typed));
  };
  openDialog(t("signIn"), () =>
    form(
      "sign-in",
      signIn,
      nameField(typedName, { autofocus: !typedName, autocapitalize: "none" }, t("nameOrEmail")),
      password(),
      submitButton(t("signIn")),
      signOnButton(),
      button(t("password.forgot"), forgot, { class: "link" }),
    ),
  );
}

/** Opens the sign-up form. A guest who signs up keeps their chips and seats. */
export function openSignUp() {
  const password = passwordField(() => t("account.newPassword"), "password", "new");
  const send = async (/** @type {object} */ values) => {
    await signUp(values);
    closeThis();
    notify(t("account.created"));
  };
  const closeThis = openDialog(t("signUp"), () =>
    form(
      "sign-up",
      send,
      h("p.faint", {}, t("account.why")),
      nameField(me()?.name ?? ""),
      password(),
      submitButton(t("signUp")),
      signOnButton(),
    ),
  );
}
