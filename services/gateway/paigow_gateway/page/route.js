/** Where in the page the player is. It lives after the `#`, so a reload or a link returns there. */

export const ROOM = "#/";
export const RULES = "#/rules";
export const LINK = "#/link";
export const SIGN_ON = "#/sign-on";
/** @param {string} tableId */
export const tableLink = (tableId) => `#/table/${tableId}`;

export function route() {
  // Chat programs glue punctuation to the end of a link.
  const [, place = "room", code = ""] =
    /^#\/(rules|table|join|link|sign-on|leaders|progress|practice|tournaments?)\/?([\w-]*)/.exec(
      location.hash,
    ) ?? [];
  return { place, code };
}

/** Returns the table, tournament or link that the player is at, or left to read the rules. */
export function invitationLink() {
  const [, path] =
    /^#\/(?:rules\/)?((?:table|join|tournament)\/[\w-]+|link$)/.exec(location.hash) ?? [];
  return path ? `#/${path}` : null;
}

/** Returns a link to the rules that carries the invitation, so that a reload keeps it too. */
export const rulesLink = () => RULES + (invitationLink()?.slice(1) ?? "");

/**
 * Changes the address without a trace in the history. No `hashchange` follows.
 * @param {string} address
 */
export function replaceAddress(address) {
  window.history.replaceState(null, "", address);
}

/** @param {string} link */
export function go(link) {
  location.hash = link;
}
