/** The leaderboards' bundle. */

export { allRoundsBoard } from "./all_rounds.js";
export { openScreen } from "./screen.js";
export { TEXTS } from "./text/say.js";
