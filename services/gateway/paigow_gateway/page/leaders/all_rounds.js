/** People by all that they have ever won, for a dialog. */

import { call } from "../net/calls.js";
import { route } from "../route.js";
import { amount, t } from "../text/translate.js";
import { gain } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Pages } from "../ui/pages.js";
import { leadersGrid } from "./rows.js";
import { say } from "./text/say.js";

export function allRoundsBoard() {
  /** @type {pb.GetLeaderboardResponseLeader | undefined} */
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
    const rows = leadersGrid([t("rounds"), t("winnings")], items, own, (leader) => [
      amount(leader.rounds),
      gain(leader.winnings),
    ]);
    return [
      route().place !== "leaders" && h("a", { href: "#/leaders" }, say("seasons")),
      rows || (isLoaded && h("p", {}, say("empty"))),
      leaders.footer(),
      isLoaded && !own && rows && h("p.faint", {}, say("unranked")),
      h("p.faint", {}, say("allRounds"), ". ", say("noBots")),
    ];
  };
}
