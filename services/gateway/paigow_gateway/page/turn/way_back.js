/** The way back to a table that the player has looked away from. */

import { route, tableLink } from "../route.js";
import { currentTable } from "../table/visit.js";
import { t } from "../text/translate.js";
import { h } from "../ui/dom.js";

export function wayBackView() {
  const table = currentTable();
  if (!table?.hasPlace || route().place === "table") return null;
  const props = { href: tableLink(table.id), class: table.isCalling && "urgent" };
  return h("a.way-back", props, table.isCalling ? `${t("yourTurn")} · ` : "", t("backToTable"));
}
