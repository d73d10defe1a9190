/** The rows of a leaderboard. */

import { playerName } from "../identity/player_name.js";
import { myId } from "../net/session.js";
import { amount, t } from "../text/translate.js";
import { grid } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { say } from "./text/say.js";

/** @typedef {{playerId: string, place: number}} Placed */

/** @param {Placed} line */
export function placeAndName({ playerId, place }) {
  const isOwn = playerId === myId();
  return h(
    "span.leader",
    {},
    h("span.place", {}, amount(place)),
    playerName(playerId, { class: isOwn && "own-name" }),
    isOwn && h("span.spoken", {}, " ", say("you")),
  );
}

/**
 * Lists the lines so far, and below them the player's own if they do not reach it.
 * @template {Placed} Line
 * @param {string[]} headings after the player's
 * @param {Line[]} lines
 * @param {Line | undefined} own
 * @param {(line: Line) => import("../ui/dom.js").Child[]} cells
 */
export function leadersGrid(headings, lines, own, cells) {
  const isBelow = own && !lines.some(({ playerId }) => playerId === own.playerId);
  const rows = (isBelow ? [...lines, own] : lines).map((line, at) => [
    placeAndName({ ...line, place: line.place || at + 1 }),
    ...cells(line),
  ]);
  const looks = isBelow && "own-below";
  return (
    rows.length > 0 && h("div.leaders", { class: looks }, grid([t("player"), ...headings], rows))
  );
}
