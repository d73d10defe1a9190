/** A player's name, shown one way everywhere. */

import { plainNameOf, playerOf, tagOf } from "../net/names.js";
import { t } from "../text/translate.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @param {string} playerId @param {import("../ui/dom.js").Props} [props] */
export function playerName(playerId, props = {}) {
  return h("bdi", props, marks(playerOf(playerId), tagOf(playerId)), plainNameOf(playerId));
}

/**
 * Shows that a player is a guest, and which of their name they are. It goes before the name, where
 * an ellipsis cannot take it, and is drawn on a plate, which no name can spell.
 * @param {pb.Player | null} player
 * @param {string | undefined} tag
 */
export function marks(player, tag) {
  const isGuest = player?.guest && !player.bot;
  if (!isGuest && !tag) return null;
  return h(
    "span.name-marks",
    {},
    isGuest &&
      h(
        "span.guest-mark",
        { role: "img", "aria-label": t("guest"), title: t("guest") },
        icon("guest"),
      ),
    tag && h("span.name-tag", { dir: "ltr", title: t("namesake") }, tag, " "),
  );
}
