/** Practice's bundle. */

export { openScreen } from "./screen.js";
export { TEXTS } from "./text/say.js";
