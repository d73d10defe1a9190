/** The dialog that opens a tournament. */

import { openSignUp } from "../identity/forms.js";
import { command } from "../net/calls.js";
import { me } from "../net/session.js";
import { gameOptions } from "../room/options.js";
import { go } from "../route.js";
import { t } from "../text/translate.js";
import { button, form, submitButton } from "../ui/controls.js";
import { openDialog, openLoadingDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { sendFields, tournamentFields } from "./form.js";
import { say } from "./text/say.js";
import { tournamentLink } from "./wording.js";

/** @param {Record<string, string>} values @param {HTMLFormElement} element */
async function create(values, element) {
  const { tournament } = await sendFields(values, (request) =>
    command("TournamentService/CreateTournament", request),
  );
  // A player who gave up waiting may be typing elsewhere. They find it among their own.
  if (element.isConnected) go(tournamentLink(tournament.tournamentId));
}

export function openNewTournament() {
  if (me()?.guest) {
    openDialog(say("new"), () => [
      h("p", {}, say("new.needsAccount")),
      button(t("signUp"), openSignUp, { class: "primary" }),
    ]);
    return;
  }
  const fields = tournamentFields();
  openLoadingDialog(say("new"), gameOptions, (options) =>
    form("new-tournament", create, fields(options), submitButton(say("new.open"))),
  );
}
