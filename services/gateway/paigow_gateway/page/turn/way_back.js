/** The way back to a table that the player has looked away from. */

import { route, tableLink } from "../route.js";
import { watchedTables } from "../table/visit.js";
import { t } from "../text/translate.js";
import { h } from "../ui/dom.js";
import { runningClocks } from "./clocks.js";

export function wayBackView() {
  const [clock] = runningClocks();
  const table = clock?.table ?? watchedTables().find((one) => one.hasPlace);
  if (!table || route().place === "table") return null;
  const props = { href: tableLink(table.id), class: clock && "urgent" };
  return h("a.way-back", props, clock ? `${t("yourTurn")} · ` : "", t("backToTable"));
}
