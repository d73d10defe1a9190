/** The bar under the header that holds a report until the player dismisses it. */

import { downloadReport } from "../fairness/receipts_file.js";
import { t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { classNames, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { tally } from "./records.js";
import { dismiss, reportsKept } from "./reports.js";

/** @import { Report } from "./reports.js" */

/**
 * Counted once for each reading of the reports, and not at every draw.
 * @type {WeakMap<Report, ReturnType<typeof tally>>}
 */
const tallies = new WeakMap();

export function reportView() {
  const [first, ...rest] = reportsKept().filter(([, report]) => !report.isDismissed);
  return h("div.reports", { role: "alert" }, first && oneReport(...first, rest.length));
}

/** @param {string} key @param {Report} report @param {number} more */
function oneReport(key, report, more) {
  const { says, reference, isFault } = report;
  const counts = tallies.get(report) ?? tally();
  tallies.set(report, counts);
  const sentences = [
    t(says),
    counts.leftOut > 0 && t("cut.tally", counts),
    more > 0 && t("cut.report.more", { count: more }),
  ];
  return h(
    "div.report",
    { key, class: classNames({ fault: isFault }) },
    h(
      "p",
      {},
      h("strong", {}, t("round", { number: reference }), ": "),
      sentences.filter(Boolean).join(" "),
    ),
    h(
      "div.buttons",
      {},
      button([icon("download"), t("cut.report.download")], () => downloadReport(reference)),
      button(t("cut.report.dismiss"), () => dismiss(key, report), { "data-focus": "report" }),
    ),
  );
}
