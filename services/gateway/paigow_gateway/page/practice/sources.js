/** Where the hands come from. A source gives the next one each time, or null when it has no more. */

import { call } from "../net/calls.js";
import { gameOptions } from "../room/options.js";
import { currentLanguage, dateAndTime } from "../text/translate.js";
import { say } from "./text/say.js";

/**
 * @typedef {object} Exercise
 * @property {pb.PracticeHand} hand
 * @property {() => string} about
 * @property {boolean} [isDealt] afresh, and so for any pay table that the player chooses
 * @property {number} [nextAtMs] of the hand of the day
 * @typedef {(payTable: string) => Promise<Exercise | null>} Source
 */

/** @param {string} kind empty for any @returns {Source} */
export const dealtHands = (kind) => async (payTable) => {
  const { hand } = await call("PracticeService/DealPracticeHand", { kind, payTable });
  return { hand, about: () => say(kind ? "about.kind" : "about.new"), isDealt: true };
};

/** @type {Source} */
export async function handOfTheDay() {
  const { hand, day, nextAtMs } = await call("PracticeService/GetHandOfTheDay");
  const date = () =>
    new Date(day).toLocaleDateString(currentLanguage(), { dateStyle: "long", timeZone: "UTC" });
  return { hand, nextAtMs, about: () => say("about.today", { day: date() }) };
}

/**
 * Gives the player's own mistakes, costliest first. Those of one kind are followed by new hands.
 * @param {string} kind empty for all
 * @returns {Source}
 */
export function ownMistakes(kind) {
  /** @type {pb.MistakenHand[] | undefined} */
  let own;
  let given = 0;
  return async (payTable) => {
    own ??= (await call("SeasonService/GetProgress")).progress.mistakes
      .filter((total) => !kind || total.kind === kind)
      .flatMap((total) => total.hands)
      .sort((first, second) => second.gaveUp - first.gaveUp);
    if (given === own.length)
      return kind ? dealtHands(kind)(payTable || (await offeredPayTable(own))) : null;
    const [mistaken, place] = [own[given], { number: ++given, count: own.length }];
    return {
      hand: { cards: mistaken.cards, payTable: mistaken.payTable },
      about: () => say("about.own", { ...place, when: dateAndTime(mistaken.atMs) }),
    };
  };
}

/**
 * Names the pay table under which the mistakes were made, since under another they may be none.
 * @param {pb.MistakenHand[]} hands
 */
async function offeredPayTable(hands) {
  const offered = (await gameOptions()).payTables.map((payTable) => payTable.name);
  return hands.map((hand) => hand.payTable.name).find((one) => offered.includes(one)) ?? "";
}
