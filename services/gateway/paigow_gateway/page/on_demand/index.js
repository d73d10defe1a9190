/** The bundle of the account and of getting in. Only `ui/on_demand.js` may lead here from outside this folder. */

export { accountSettings } from "./account_settings.js";
export { playersAt, reportForm } from "./conduct.js";
export { linkScreen } from "./links.js";
export { forgottenPassword, passwordChange } from "./passwords.js";
export { beginSignOn, signOnScreen } from "./sign_on.js";
export { TEXTS } from "./text/say.js";
export { visitorScreen } from "./visitor.js";
