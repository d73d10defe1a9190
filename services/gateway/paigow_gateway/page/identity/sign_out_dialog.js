/** Says what signing out gives up, before it is done. */

import { myId, useTabForAnother } from "../net/session.js";
import { watchedTables } from "../table/visit.js";
import { t } from "../text/translate.js";
import { tournaments } from "../turn/tournaments.js";
import { button } from "../ui/controls.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { keptPlayer } from "./kept_players.js";
import { openSignUp } from "./forms.js";
import { signOut } from "./signing_out.js";

export const tablesWithPlace = () => watchedTables().filter((table) => table.hasPlace);

/** @param {string} playerId */
export function openSignOut(playerId) {
  openDialog(t("signOut"), () => {
    const session = keptPlayer(playerId)?.session;
    if (!session) return null;
    const { guest } = session.player;
    const isMe = playerId === myId();
    const confirm = () => {
      signOut(session, isMe ? tablesWithPlace().map((table) => table.id) : []);
      closeDialog();
    };
    return [
      guest && h("p.warning", {}, t("signOut.guest")),
      isMe && h("p", {}, t("signOut.places")),
      isMe && tournaments()?.signOutNote(),
      h(
        "div.menu",
        {},
        guest && isMe && button(t("signUp"), openSignUp, { class: "primary" }),
        guest && isMe && button(t("account.another"), useTabForAnother),
        !(guest && isMe) && button(t("signOut.stay"), closeDialog),
        button(t(guest ? "signOut.forGood" : "signOut"), confirm, { class: "parting" }),
      ),
    ];
  });
}
