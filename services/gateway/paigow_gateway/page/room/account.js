/** Signing up, in and out. */

import { call, callOnce } from "../net/calls.js";
import { adopt, forgetSession, me, updatePlayer, useTabForAnother } from "../net/session.js";
import { t } from "../text/translate.js";
import { button, field, form, submitButton } from "../ui/controls.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { attempt, notify } from "../ui/notices.js";

/** @param {string} value @param {import("../ui/dom.js").Props} [props] */
export function nameField(value, props) {
  return field(t("yourName"), {
    name: "name",
    value,
    required: true,
    autocomplete: "username",
    autofocus: true,
    ...props,
  });
}

/** @param {string} label @param {string} key @param {"current" | "new"} age */
function passwordField(label, key, age) {
  return field(label, {
    name: key,
    type: "password",
    required: true,
    autocomplete: `${age}-password`,
  });
}

export function openSignIn() {
  const signIn = async (/** @type {object} */ values) => {
    adopt((await callOnce("LobbyService/SignIn", values)).session);
    closeDialog();
  };
  openDialog(t("signIn"), () =>
    form(
      "sign-in",
      signIn,
      nameField(""),
      passwordField(t("password"), "password", "current"),
      submitButton(t("signIn")),
    ),
  );
}

/** Opens the sign-up form. A guest who signs up keeps their chips and seats. */
export function openSignUp() {
  const signUp = async (/** @type {object} */ values) => {
    if (me()) updatePlayer((await callOnce("LobbyService/UpgradeGuest", values)).player);
    else adopt((await callOnce("LobbyService/SignUp", values)).session);
    closeDialog();
    notify(t("account.created"));
  };
  openDialog(t("signUp"), () =>
    form(
      "sign-up",
      signUp,
      h("p.faint", {}, t("account.why")),
      nameField(me()?.name ?? ""),
      passwordField(t("account.newPassword"), "password", "new"),
      submitButton(t("signUp")),
    ),
  );
}

function openPasswordChange() {
  const change = async (/** @type {object} */ values) => {
    await callOnce("LobbyService/ChangePassword", values);
    closeDialog();
    notify(t("account.passwordChanged"));
  };
  openDialog(t("account.changePassword"), () =>
    form(
      "change-password",
      change,
      passwordField(t("account.oldPassword"), "oldPassword", "current"),
      passwordField(t("account.newPassword"), "newPassword", "new"),
      submitButton(t("account.changePassword")),
    ),
  );
}

function signOut() {
  attempt("sign out", async () => {
    await call("LobbyService/SignOut");
    forgetSession();
  });
}

function confirmGuestSignOut() {
  openDialog(t("signOut"), () => [
    h("p", {}, t("account.guestSignOut")),
    h(
      "div.menu",
      {},
      button(t("signUp"), openSignUp, { class: "primary" }),
      button(t("signOut"), signOut),
    ),
  ]);
}

export function openAccount() {
  const player = me();
  if (!player) return;
  openDialog(player.name, () => [
    player.guest && h("p", {}, t("account.guest")),
    h(
      "div.menu",
      {},
      player.guest
        ? button(t("signUp"), openSignUp, { class: "primary" })
        : button(t("account.changePassword"), openPasswordChange),
      button(t("account.another"), useTabForAnother),
      button(t("signOut"), player.guest ? confirmGuestSignOut : signOut),
    ),
  ]);
}
