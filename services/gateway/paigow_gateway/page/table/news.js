/** What a player is told of an update: aloud, by a sound or in a notice. */

import { nameOf } from "../net/names.js";
import { myId } from "../net/session.js";
import { cardName } from "../text/hands.js";
import { t, tOr } from "../text/translate.js";
import { announce } from "../ui/announcements.js";
import { notify } from "../ui/notices.js";
import { play } from "../ui/sound.js";

/** @param {number} chips */
export function resultText(chips) {
  return t(chips > 0 ? "result.won" : chips < 0 ? "result.lost" : "result.even", {
    chips: Math.abs(chips),
  });
}

/** @param {import("./table_state.js").TableState} table @param {pb.WatchTableResponse} update */
export function tellNews(table, { snapshot, events, hand, rounds }) {
  if (snapshot) return;
  for (const event of events) {
    const { playerStood, waitingEnded, seatOffered, betSet, roundVoided, closingBegan } = event;
    if (closingBegan) notify(t("tableClosing"));
    if (roundVoided) notify(t("roundVoided"));
    if (playerStood?.playerId === myId()) notify(tOr(playerStood.cause, t("LEAVE_CAUSE_ASKED")));
    if (waitingEnded?.playerId === myId() && waitingEnded.lapsed) notify(t("wait.lapsed"));
    if (seatOffered?.playerId === myId()) {
      announce(t("wait.offerSpoken"));
      play("alert");
    }
    if (betSet && betSet.playerId !== myId())
      notify(t("bet.changed", { name: nameOf(betSet.playerId), bet: betSet.bet }));
  }
  const played = rounds.at(-1)?.hands.find(({ playerId }) => playerId === myId());
  if (hand && table.arrangement?.isOpen) {
    const cards = table.arrangement.cards.map(cardName).join(", ");
    announce(`${table.cut.moment.outcomeText()} ${t("dealt", { cards })}`.trim());
    play("deal");
  } else if (played) {
    announce(`${t("showdown")}. ${resultText(played.chips)}`);
    play(played.chips > 0 ? "win" : played.chips < 0 ? "lose" : "draw");
  }
}
