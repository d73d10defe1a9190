/** The leaderboards' bundle. */

import { t } from "../text/translate.js";
import { h } from "../ui/dom.js";
import { allRoundsBoard } from "./all_rounds.js";

export { allRoundsBoard };
export { TEXTS } from "./text/say.js";

/** @type {import("../room/side_screens.js").OpenScreen} */
export function openScreen() {
  const board = allRoundsBoard();
  return () => h("main.room", { key: "leaders" }, h("h1", {}, t("place.leaders")), board());
}
