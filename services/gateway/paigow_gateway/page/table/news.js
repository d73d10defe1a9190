/** What a player is told of an update in passing: aloud, by a sound or in a notice. */

import { nameOf } from "../net/names.js";
import { myId } from "../net/session.js";
import { t, tOr } from "../text/translate.js";
import { announce } from "../ui/announcements.js";
import { notify } from "../ui/notices.js";
import { play } from "../ui/sound.js";

/** @import { TableState } from "./table_state.js" */

/** An update that catches up may hold hundreds of events. */
const NOTICES_AT_ONCE = 2;

/** @param {number} chips */
export function resultText(chips) {
  return t(chips > 0 ? "result.won" : chips < 0 ? "result.lost" : "result.even", {
    chips: Math.abs(chips),
  });
}

/** @param {TableState} table @param {pb.WatchTableResponse} update */
export function tellNews(table, { snapshot, events, rounds }) {
  if (snapshot) return;
  const notices = new Set(events.flatMap((event) => noticeOf(table, event) || []));
  if (notices.size) notify(table.about([...notices].slice(-NOTICES_AT_ONCE).join(" ")));
  const sentences = events.flatMap((event) => ownNewsOf(table, event) || []);
  const played = rounds.at(-1)?.hands.find(({ playerId }) => playerId === myId());
  if (played) {
    sentences.push(`${t("showdown")}. ${resultText(played.chips)}.`);
    play(played.chips > 0 ? "win" : played.chips < 0 ? "lose" : "draw");
  }
  if (sentences.length) announce(table.about([...new Set(sentences)].join(" ")));
}

/** @param {TableState} table @param {pb.Event} event */
function noticeOf(table, { playerStood, betSet, roundVoided, closingBegan }) {
  if (closingBegan) return t("tableClosing");
  if (roundVoided) return t("roundVoided");
  if (betSet && betSet.playerId !== myId())
    return t("bet.changed", { name: nameOf(betSet.playerId), bet: betSet.bet });
  if (!playerStood) return "";
  const { playerId, cause, idle } = playerStood;
  if (cause === "LEAVE_CAUSE_TABLE_CLOSING") return t("tableClosed");
  // A seat that the player did not give up has a note that stays.
  if (playerId === myId()) return cause === "LEAVE_CAUSE_ASKED" ? t("stand.done") : "";
  if (!table.isShown) return "";
  const who = { name: nameOf(playerId) };
  return idle ? t("left.idle", who) : tOr(`left.${cause}`, t("left.LEAVE_CAUSE_ASKED", who), who);
}

/**
 * Puts in words what others see the player's dock do.
 * @param {TableState} table
 * @param {pb.Event} event
 */
function ownNewsOf({ view }, { handSubmitted, sitOutChanged, leaveRequested }) {
  if (leaveRequested?.playerId === myId()) return t("prompt.leaving");
  if (sitOutChanged?.playerId === myId() && !view.rules.tournament)
    return t(sitOutChanged.sittingOut ? "prompt.sitOutNext" : "prompt.nextRound");
  if (handSubmitted?.playerId !== myId()) return "";
  return tOr(`spoken.${handSubmitted.setBy}`, "");
}
