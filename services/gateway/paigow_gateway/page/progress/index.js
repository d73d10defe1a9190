/** The bundle of a player's progress. */

export { openScreen } from "./screen.js";
export { TEXTS } from "./text/say.js";
