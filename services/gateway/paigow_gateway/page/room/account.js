/** The player's own menu. */

import { openSignUp } from "../identity/forms.js";
import { riskText } from "../identity/safekeeping.js";
import { openSignOut, tablesWithPlace } from "../identity/sign_out_dialog.js";
import { switchingView } from "../identity/switching.js";
import { callOnce, command } from "../net/calls.js";
import { ignoring } from "../net/refusal.js";
import { keepAgain, me, myId, useTabForAnother } from "../net/session.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { openOnDemand } from "../ui/on_demand.js";

export function openAccount() {
  keepAgain();
  let isStaff = false;
  if (!me()?.guest) {
    callOnce("AccountService/GetAccount")
      .then(({ account }) => (isStaff = account.staffRole !== "ROLE_UNSPECIFIED"))
      .then(redraw, ignoring());
  }
  openDialog(
    () => me()?.name ?? "",
    () => [
      me()?.guest && h("p", {}, riskText()),
      h(
        "div.menu",
        {},
        me()?.guest
          ? button(t("signUp"), openSignUp, { class: "primary" })
          : button(t("account.changePassword"), openPasswordChange),
        button(t("account.settings"), openSettings),
        button(t("signOut"), () => openSignOut(myId())),
      ),
      h(
        "div.menu.switching",
        {},
        placesWarning(),
        button(t("account.another"), useTabForAnother),
        switchingView(t("account.switchTo")),
      ),
      isStaff && h("a.button", { href: "staff" }, t("club.staff")),
    ],
  );
}

function openPasswordChange() {
  openOnDemand("on_demand", t("account.changePassword"), (parts) => parts.passwordChange());
}

function openSettings() {
  openOnDemand("on_demand", t("account.settings"), (parts) => parts.accountSettings());
}

/**
 * Switching leaves a player's places alone, since another tab may be playing them. This says so,
 * and offers to leave them.
 */
function placesWarning() {
  const tables = tablesWithPlace().filter((table) => !table.mySeat?.leaving);
  const leave = (/** @type {typeof tables[number]} */ { id, mySeat }) =>
    command(`TableService/${mySeat ? "Stand" : "LeaveWaitingList"}`, { tableId: id }).catch(
      ignoring("NOT_SEATED", "NOT_WAITING"),
    );
  const leaveAll = () => attempt("leave all tables", () => Promise.all(tables.map(leave)));
  return (
    tables.length > 0 &&
    h(
      "p.still-seated",
      {},
      t("account.stillSeated"),
      " ",
      button(t("account.leaveTables"), leaveAll, { class: "link" }),
    )
  );
}
