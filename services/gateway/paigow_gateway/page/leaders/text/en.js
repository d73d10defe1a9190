/** The English for the leaderboards. */
export const en = {
  empty: "Nobody has played a round yet.",
  noBots: "Bots are left out.",
  you: "(you)",
  unranked: "Play a round to get a place.",
};
