/** Entering a tournament, leaving it, cancelling it and sharing its link. */

import { randomBytes, toBase64 } from "../fairness/bytes.js";
import { call, command } from "../net/calls.js";
import { myId } from "../net/session.js";
import { followBalance } from "../room/wallet.js";
import { go } from "../route.js";
import { invitationView } from "../table/invitation.js";
import { refreshMyTables } from "../turn/places.js";
import { button } from "../ui/controls.js";
import { closeDialog, openDialog, openLoadingDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { attempt, notify } from "../ui/notices.js";
import { followEntry } from "./entries.js";
import { say } from "./text/say.js";
import { isOpen, tournamentLink } from "./wording.js";

const ENTROPY_BYTES = 32;

/**
 * Names a tournament by its id wherever that opens it, since a series' invitation moves on.
 * @param {pb.Tournament} tournament
 * @param {pb.Entrant | undefined} own
 */
export function nameOf({ tournamentId, invitation, hostId, rules }, own) {
  return rules.private && !own && hostId !== myId() ? { invitation } : { tournamentId };
}

function afterChange() {
  followBalance();
  refreshMyTables();
}

/** @param {pb.Tournament} shown */
export function enter(shown) {
  attempt("enter tournament", async () => {
    const request = { ...nameOf(shown, undefined), entropy: toBase64(randomBytes(ENTROPY_BYTES)) };
    const { tournamentId } = (await command("TournamentService/EnterTournament", request))
      .tournament;
    followEntry(tournamentId);
    afterChange();
    if (tournamentId !== shown.tournamentId) go(tournamentLink(tournamentId));
  });
}

/**
 * Asks before doing what cannot be undone.
 * @param {string} label
 * @param {() => string} warning
 * @param {() => Promise<unknown>} act
 */
function confirm(label, warning, act) {
  const goAhead = () =>
    attempt(label, async () => {
      await act();
      close();
      afterChange();
    });
  const close = openDialog(label, () => [
    h("p", {}, warning()),
    h(
      "div.menu",
      {},
      button(say("stay"), closeDialog),
      button(label, goAhead, { class: "parting" }),
    ),
  ]);
}

/**
 * It always asks, since the tournament may start at any moment.
 * @param {() => pb.Tournament} current
 * @param {() => void} [after]
 */
export function openLeave(current, after) {
  const warning = () => {
    const { fee } = current().rules;
    const key = isOpen(current()) ? "leave.before" : "leave.after";
    return fee ? `${say(key)} ${say(`${key}.fee`, { fee })}` : say(key);
  };
  confirm(say("leave"), warning, async () => {
    await command("TournamentService/LeaveTournament", { tournamentId: current().tournamentId });
    notify(say("own.left"));
    after?.();
  });
}

/** @param {pb.Tournament} tournament */
export function openCancel({ tournamentId }) {
  confirm(
    say("cancel"),
    () => say("cancel.about"),
    () => command("TournamentService/CancelTournament", { tournamentId }),
  );
}

/** @param {pb.Tournament} tournament */
export function openShare({ tournamentId, invitation, rules }) {
  const request = { invitation: rules.private ? invitation : tournamentId, tournament: true };
  openLoadingDialog(
    say("share"),
    () => call("Gateway/DescribeInvitation", request),
    (link) => invitationView(say("share.about"), link),
  );
}
