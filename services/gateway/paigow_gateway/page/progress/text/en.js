/** The English for a player's progress. */
export const en = {
  empty:
    "You have not played a round yet. After your first, this page shows your winnings, your luck and your mistakes.",
  catchingUp: "Earlier rounds are still being counted.",
  luck: "Luck",
  rated: "Rated hands",
  bestShare: "Best settings",
  gaveUp: "Bets given up a hand",
  chips: "Winnings and luck",
  "chips.about":
    "Luck is what your cards would have won had everyone set every hand in the best way. The gap between the lines comes from how you and your opponents set them.",
  "chips.cost": "Your own mistakes were expected to cost {chips} chips.",
  "chips.chart":
    "A chart of running totals from {from} to {to}. Winnings end at {winnings}, and luck at {luck}.",
  "chips.none": "You have not played for chips yet.",
  accuracy: "Accuracy",
  "accuracy.about":
    "What your settings gave up against the best ones, in bets per opponent. Luck plays no part, and 0 is perfect. Only hands that you set yourself, without hints, are rated.",
  "accuracy.chart": "A chart of bets given up a hand: {first} for {from}, and {last} for {to}.",
  "accuracy.none": "None of your hands has been rated yet.",
  steps: "Each step is a day on which you played, or further back a month or a year.",
  start: "Start",
  table: "The figures as a table",
  when: "When",
  mistakes: "Your costliest mistakes",
  "mistakes.none": "No mistakes so far.",
  "mistakes.total": "Hands: {count} · Bets given up: {bets}",
  "mistakes.rounds": "The latest rounds",
  practise: "Practise",
  "practise.kind": "Practise: {kind}",
};
