/**
 * The bar that calls the player back to a table. On a table's screen it floats, where that table has
 * no control, so that it moves nothing. Elsewhere it has a row of its own before any clock runs.
 */

import { route, tableLink } from "../route.js";
import { watchedTables } from "../table/visit.js";
import { t } from "../text/translate.js";
import { closeDialog } from "../ui/dialog.js";
import { classNames, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { clockText, runningClocks } from "./clocks.js";
import { countUnwatched } from "./places.js";
import { measureSight, sight } from "./sight.js";
import { tournaments } from "./tournaments.js";

/** @import { Clock } from "./clocks.js" */

const measure = () => measureSight(runningClocks());

export function followScrolling() {
  for (const frame of [window, visualViewport]) {
    frame?.addEventListener("scroll", measure);
    frame?.addEventListener("resize", measure);
  }
}

export function wayBackView() {
  if (route().place !== "table") {
    const bar = urgentBar(runningClocks()) ?? tournaments()?.callBar() ?? quietBar();
    return h("div.way-back-place", {}, bar);
  }
  const { isClockInSight, isTopTaken, margin } = sight();
  const unseen = runningClocks().filter(({ table }) => !(table.isShown && isClockInSight));
  const looks = classNames({ floating: true, low: isTopTaken });
  const props = { key: "floating", class: looks, style: { margin }, after: measure };
  return h("div.way-back-place", props, urgentBar(unseen) ?? tournaments()?.callBar());
}

/** A dialog hides the table behind it, so every clock counts. */
export const wayBackInDialog = () => urgentBar(runningClocks());

/** @param {Clock[]} clocks */
function urgentBar([first, ...rest]) {
  if (!first) return null;
  const { table } = first;
  const onclick = (/** @type {MouseEvent} */ click) => {
    if (!table.isShown) return;
    click.preventDefault();
    closeDialog();
    showDock();
  };
  return h(
    "a.way-back.urgent",
    { key: table.id, href: tableLink(table.id), onclick },
    h("strong", {}, clockText(first)),
    " ",
    !table.isShown && h("bdi", {}, table.name),
    " ",
    rest.length > 0 && h("span.more-clocks", {}, t("clock.more", { count: rest.length })),
    " ",
    h(table.isShown ? "span.wide-only" : "span.spoken", {}, t("backToTable")),
    icon("back"),
  );
}

function showDock() {
  window.scrollTo(0, 0);
  document.querySelector(".dock")?.scrollIntoView({ block: "nearest" });
  /** @type {HTMLElement | null} */
  const next = document.querySelector(".dock :is(button.slot:enabled, .primary)");
  next?.focus({ preventScroll: true });
}

function quietBar() {
  const table = watchedTables().find((one) => one.hasPlace && !one.isGivenUp);
  if (!table) return null;
  const count = countUnwatched();
  const says = count ? t("clock.unwatched", { count }) : t("backToTable");
  return h("a.way-back", { href: tableLink(table.id) }, says);
}
