/** The fields that describe a new tournament. The console uses them too, so they make no calls. */

import { ABANDONED, isRefusal, Refusal } from "../net/refusal.js";
import { t } from "../text/translate.js";
import { checkbox, choice, field } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { say, sayOr } from "./text/say.js";
import { payTableText } from "./wording.js";

/** @import { Child } from "../ui/dom.js" */

const SEATS = [2, 3, 4, 5, 6, 7];
const TIME_LIMITS_MS = [20_000, 30_000, 60_000, 120_000, 300_000];
const SCORINGS = /** @type {const} */ (["SCORING_BETS", "SCORING_ACCURACY"]);
const COUNTS = ["maxEntrants", "minEntrants", "rounds", "roundsPerStage", "fee"];
const CHOICES = ["title", "scoring", "payTable", "seats", "timeLimitMs"];
const TICKS = ["private", "peopleOnly", "noWaits"];

/**
 * Makes the field of a whole number. Left empty, it takes the server's default.
 * @param {string} label
 * @param {string} name
 * @param {string} placeholder
 */
const countField = (label, name, placeholder) =>
  field(label, { name, type: "number", inputmode: "numeric", min: 0, placeholder });

/**
 * Returns the view of the fields, which remembers the choices that change it.
 * @param {() => Child} [schedule] takes the place of the choice of a start
 * @returns {(options: pb.GetGameOptionsResponse) => Child}
 */
export function tournamentFields(schedule) {
  /** @type {Record<string, string>} */
  const chosen = { start: schedule ? "time" : "full", scoring: SCORINGS[0] };
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    (chosen[target.name] = target.value);
  return (options) =>
    h(
      "div.tournament-fields",
      { onchange },
      field(say("form.title"), { name: "title", autocomplete: "off" }),
      schedule ? schedule() : startFields(chosen.start === "time"),
      h(
        "div.two-columns",
        {},
        countField(say("form.entrants"), "maxEntrants", chosen.start === "time" ? "1000" : "6"),
        countField(t("rounds"), "rounds", "12"),
      ),
      countField(say("form.fee"), "fee", "0"),
      choice(
        say("scoring"),
        "scoring",
        SCORINGS.map((one) => [one, say(one)]),
      ),
      h("p.faint", { "aria-live": "polite" }, sayOr(`${chosen.scoring}.about`)),
      checkbox(say("form.private"), "private"),
      rarerFields(options, chosen.start === "time"),
    );
}

/** @param {boolean} isTimed */
function startFields(isTimed) {
  return [
    choice(say("form.start"), "start", [
      ["full", say("form.start.full")],
      ["time", say("form.start.time")],
    ]),
    isTimed && field(say("form.time"), { name: "time", type: "datetime-local", required: true }),
  ];
}

/**
 * @param {pb.GetGameOptionsResponse} options
 * @param {boolean} isTimed
 */
function rarerFields({ payTables, defaultSeats, defaultTimeLimitMs }, isTimed) {
  const limits = [...new Set([...TIME_LIMITS_MS, defaultTimeLimitMs])].sort((a, b) => a - b);
  // A browser cannot point at a wrong field that is folded away.
  const after = (/** @type {HTMLElement} */ details) =>
    details.addEventListener("invalid", unfold, true);
  return h(
    "details",
    { after },
    h("summary", {}, say("form.more")),
    h(
      "div.tournament-fields",
      {},
      field(say("form.prizes"), { name: "prizes", autocomplete: "off" }),
      h("p.faint", {}, say("form.prizes.about")),
      h(
        "div.two-columns",
        {},
        choice(
          t("payTable"),
          "payTable",
          payTables.map((one) => [one.name, payTableText(one)]),
        ),
        choice(
          t("newTable.timeLimit"),
          "timeLimitMs",
          limits.map((ms) => [ms, t("seconds", { count: ms / 1000 })]),
          defaultTimeLimitMs,
        ),
        countField(say("perStage"), "roundsPerStage", "4"),
        choice(
          say("seats"),
          "seats",
          SEATS.map((count) => [count, String(count)]),
          defaultSeats,
        ),
        isTimed && countField(say("fewest"), "minEntrants", "2"),
      ),
      checkbox(say("peopleOnly"), "peopleOnly"),
      checkbox(t("newTable.noWaits"), "noWaits"),
    ),
  );
}

/** @param {Event} invalid */
function unfold({ currentTarget }) {
  /** @type {HTMLDetailsElement} */ (currentTarget).open = true;
}

/** @param {string} typed such as "50, 30, 20" or "60% / 40%" */
function readPercents(typed) {
  const parts = typed.split(/[\s,;/%]+/).filter(Boolean);
  if (parts.every((part) => /^\d{1,3}$/.test(part))) return parts.map(Number);
  throw new Refusal("INVALID_REQUEST", { field: "prize_percents" });
}

/**
 * Sends what the fields describe, and says what a field that is refused must be.
 * @template T
 * @param {Record<string, string>} values
 * @param {(request: Record<string, unknown>) => Promise<T>} send
 */
export async function sendFields(values, send) {
  try {
    return await send({
      ...Object.fromEntries(CHOICES.map((name) => [name, values[name]])),
      ...Object.fromEntries(COUNTS.map((name) => [name, Number(values[name] ?? 0)])),
      ...Object.fromEntries(TICKS.map((name) => [name, name in values])),
      prizePercents: readPercents(values.prizes),
      startsAtMs: values.start === "time" ? new Date(values.time).getTime() : 0,
    });
  } catch (error) {
    const says = isRefusal(error, "INVALID_REQUEST") && sayOr(`invalid.${error.metadata.field}`);
    if (!says) throw error;
    notify(says, true);
    throw new Refusal(ABANDONED);
  }
}
