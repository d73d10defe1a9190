import { mistakesEn } from "./mistakes_en.js";

/** The English for practice. */
export const en = {
  ...mistakesEn,
  lead: "No seat, no chips and no clock. Nothing here is recorded.",
  sources: "What to practise",
  "source.new": "New hands",
  "source.today": "Hand of the day",
  "source.mine": "Your mistakes",
  "about.new": "A hand of a kind that people often get wrong.",
  "about.today": "Everyone gets this hand on {day}.",
  "about.own": "You set this hand wrongly on {when} ({number} of {count}).",
  "about.kind": "Take care: a hand like this is not always set the same way.",
  practising: "Practising: {kind}",
  check: "Check",
  next: "Next hand",
  more: "Practise new hands",
  tomorrow: "The next hand of the day comes on {when}.",
  "mine.none":
    "You have no mistakes to go over. Those that you make at a table without hints come here.",
  "mine.done": "That was the last of your recent mistakes.",
  gaveUp: "On average yours gives up {bets} bets per opponent.",
  almost: "Yours is within 0.001 of a bet of the best setting.",
  special: "{hand} is a special hand, which this pay table rewards.",
  yours: "Your setting",
  best: "The best setting",
  worth: "{bets} bets per opponent, on average",
  "house.best": "The house way finds the best setting too.",
  "house.gaveUp": "The house way gives up {bets} bets with this hand.",
  score: "Best settings so far: {best} of {hands}",
  keys: "By keyboard: with a card in focus, type two positions from 1 to 7 to swap them.",
};
