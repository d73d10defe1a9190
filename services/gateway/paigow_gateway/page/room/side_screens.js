/**
 * The screens beside the room, each of which is in a bundle of its own. A bundle's `openScreen` is
 * called at each arrival, with the route and a signal that aborts when the player leaves, and
 * returns the screen's view.
 */

import { route } from "../route.js";
import { t } from "../text/translate.js";
import { h } from "../ui/dom.js";
import { screenOnDemand } from "../ui/on_demand.js";

/**
 * @import { Child } from "../ui/dom.js"
 * @typedef {(at: ReturnType<typeof route>, signal: AbortSignal) => () => Child} OpenScreen
 */

/**
 * The folder of each place in route.js. Two places may share one.
 * @type {Record<string, Exclude<keyof import("../ui/on_demand.js").Bundles, "on_demand">>}
 */
const FOLDERS = {
  leaders: "leaders",
  practice: "practice",
  progress: "progress",
  tournaments: "tournaments",
  tournament: "tournaments",
};
const LINKED = /** @type {const} */ (["tournaments", "practice", "progress", "leaders"]);

/** @type {(() => Child) | null} */
let view = null;
let stay = new AbortController();

export function leaveSideScreen() {
  stay.abort();
  [view, stay] = [null, new AbortController()];
}

/** Returns nothing if the player is at none of them. */
export function sideScreen() {
  const folder = FOLDERS[route().place];
  if (!folder) return null;
  return screenOnDemand(folder, (parts) => (view ??= parts.openScreen(route(), stay.signal))());
}

export function sideLinks() {
  const others = LINKED.filter((place) => place !== route().place);
  const links = others.map((place) =>
    h("a", { key: place, href: `#/${place}` }, t(`place.${place}`)),
  );
  return h("p.links", {}, links);
}

/**
 * Lays a screen out under its title. Its bundle must import styles/side_screens.css.
 * @param {string} name its class
 * @param {string} title
 * @param {Child[]} children
 */
export function sideFrame(name, title, ...children) {
  const head = h("div.screen-head", {}, h("h1", {}, title), sideLinks());
  return h(`main.room.side-screen.${name}`, { key: name }, head, children);
}
