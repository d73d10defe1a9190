/** People by what they have won. */

import { playerName } from "../identity/player_name.js";
import { call } from "../net/calls.js";
import { myId } from "../net/session.js";
import { amount, t } from "../text/translate.js";
import { gain, grid } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Pages } from "../ui/pages.js";
import { say } from "./text/say.js";

/** @typedef {pb.GetLeaderboardResponseLeader} Leader */

export function allRoundsBoard() {
  /** @type {Leader | undefined} */
  let own;
  const leaders = new Pages(
    async (pageToken) => {
      // While an upgrade rolls, the services may know neither pages nor places.
      const page = await call("SettlementService/GetLeaderboard", pageToken ? { pageToken } : {});
      own = page.own;
      return [page.leaders, page.nextPageToken];
    },
    (leader) => leader.playerId,
  );
  return () => {
    const { items, isLoaded } = leaders;
    const isListed = items.some(({ playerId }) => playerId === myId());
    const rows = [...items, ...(own && !isListed ? [own] : [])].map(row);
    return [
      rows.length > 0 &&
        h(
          "div.leaders",
          { class: own && !isListed && "own-below" },
          grid([t("player"), t("rounds"), t("winnings")], rows),
        ),
      isLoaded && !rows.length && h("p", {}, say("empty")),
      leaders.footer(),
      isLoaded && !own && rows.length > 0 && h("p.faint", {}, say("unranked")),
      h("p.faint", {}, say("noBots")),
    ];
  };
}

/** @param {Leader} leader @param {number} at */
function row({ playerId, place, rounds, winnings }, at) {
  const isOwn = playerId === myId();
  return [
    h(
      "span.leader",
      {},
      h("span.place", {}, amount(place || at + 1)),
      playerName(playerId, { class: isOwn && "own-name" }),
      isOwn && h("span.spoken", {}, " ", say("you")),
    ),
    amount(rounds),
    gain(winnings),
  ];
}
