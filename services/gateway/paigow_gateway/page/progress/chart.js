/** A chart of lines. It stretches to any width, so its labels are text beside the picture. */

import { h } from "../ui/dom.js";

/** @typedef {{key: string, label: string, values: number[]}} Line */

const SIZE = 100;
const MOST_DOTS = 40;

/**
 * Returns round values, highest first, that span these and 0.
 * @param {number[]} values
 * @param {number} leastStep
 */
function ticksFor(values, leastStep) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max((high - low) / 4, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const top = Math.ceil(high / step);
  const bottom = Math.min(Math.floor(low / step), top - 1);
  return Array.from({ length: top - bottom + 1 }, (_, at) => (top - at) * step);
}

/**
 * @param {object} chart
 * @param {Line[]} chart.lines each with the same number of values, which are evenly spaced
 * @param {string[]} chart.ends the labels of the first value and the last
 * @param {string} chart.description for those who cannot see it
 * @param {(value: number) => string} chart.format
 * @param {number} chart.leastStep between two ticks
 */
export function lineChart({ lines, ends, description, format, leastStep }) {
  const ticks = ticksFor(
    lines.flatMap((line) => line.values),
    leastStep,
  );
  const [top, bottom] = [ticks[0], ticks[ticks.length - 1]];
  const y = (/** @type {number} */ value) => ((SIZE * (top - value)) / (top - bottom)).toFixed(2);

  const drawn = (/** @type {Line} */ { key, values }) => {
    const x = (/** @type {number} */ at) =>
      SIZE * (values.length > 1 ? at / (values.length - 1) : 0.5);
    const points = values.map((value, at) => `${x(at).toFixed(2)},${y(value)}`);
    // A dot is a line of no length with round ends, since a circle would be stretched.
    const dots = points.map((point) => `M${point}h0`).join("");
    return h(
      `g.${key}`,
      {},
      h("polyline", { points: points.join(" ") }),
      values.length <= MOST_DOTS && h("path.points", { d: dots }),
    );
  };
  const rule = (/** @type {number} */ tick) =>
    h("path.rule", { class: tick === 0 && "zero", d: `M0,${y(tick)}H${SIZE}` });
  const viewBox = `0 0 ${SIZE} ${SIZE}`;
  return h(
    "div.chart",
    { role: "img", "aria-label": description },
    h(
      "div.legend",
      {},
      lines.map(({ key, label }) => h(`span.${key}`, {}, label)),
    ),
    h(
      "div.ticks",
      {},
      ticks.map((tick) => h("span", {}, format(tick))),
    ),
    h("svg", { viewBox, preserveAspectRatio: "none" }, ticks.map(rule), lines.map(drawn)),
    h(
      "div.ends",
      {},
      [...new Set(ends)].map((end) => h("span", {}, end)),
    ),
  );
}
