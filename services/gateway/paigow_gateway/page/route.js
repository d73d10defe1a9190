/** Where in the page the player is. It lives after the `#`, so a reload or a link returns there. */

export const ROOM = "#/";
export const RULES = "#/rules";
/** @param {string} tableId */
export const tableLink = (tableId) => `#/table/${tableId}`;

export function route() {
  // Chat programs glue punctuation to the end of a link.
  const [, place = "room", code = ""] =
    /^#\/(rules|table|join)\/?([\w-]*)/.exec(location.hash) ?? [];
  return { place, code };
}

/** Returns the table or invitation that the player is at, or left in order to read the rules. */
export function invitationLink() {
  const [, path] = /^#\/(?:rules\/)?((?:table|join)\/[\w-]+)/.exec(location.hash) ?? [];
  return path ? `#/${path}` : null;
}

/** Returns a link to the rules that carries the invitation, so that a reload keeps it too. */
export const rulesLink = () => RULES + (invitationLink()?.slice(1) ?? "");

/** @param {string} link */
export function go(link) {
  location.hash = link;
}
