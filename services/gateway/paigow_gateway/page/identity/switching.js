/** The browser's other players, any of whom this tab can become. */

import { myId, switchTo } from "../net/session.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { keptPlayers } from "./kept_players.js";
import { tagsAmong } from "./namesakes.js";
import { marks } from "./player_name.js";
import { openSignOut } from "./sign_out_dialog.js";

/** @import { KeptPlayer } from "./kept_players.js" */

export const otherPlayers = () =>
  keptPlayers().filter(({ session }) => session.player.playerId !== myId());

/** @param {string} heading */
export function switchingView(heading) {
  const others = otherPlayers();
  if (!others.length) return null;
  const tags = tagsAmong(keptPlayers().map(({ session }) => session.player));
  return h(
    "section.kept-players",
    {},
    h("h2", {}, heading),
    h(
      "ul",
      {},
      others.map((kept) => row(kept, tags)),
    ),
  );
}

/** @param {KeptPlayer} kept @param {Map<string, string>} tags */
function row({ session, chips, isBanned }, tags) {
  const { player } = session;
  const { playerId } = player;
  const detail = isBanned
    ? t("ban.short")
    : chips !== undefined && t("account.chips", { count: chips });
  const label = [
    h("bdi", {}, marks(player, tags.get(playerId)), player.name),
    detail && h("small", {}, " ", detail),
  ];
  return h(
    "li",
    { key: playerId },
    button(label, () => attempt(`switch to ${playerId}`, () => switchTo(playerId))),
    // A banned player cannot reach their own menu.
    isBanned && button(t("signOut"), () => openSignOut(playerId), { class: "link" }),
  );
}
