/** The link and the QR code that bring friends to a table. */

import { call } from "../net/calls.js";
import { t } from "../text/translate.js";
import { button, field } from "../ui/controls.js";
import { openLoadingDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";

const QUIET_MODULES = 4;
const THIS_MACHINE = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/]/;

/** @param {string} tableId */
export function openInvitation(tableId) {
  const load = async () => {
    const { invitation } = (await call("LobbyService/GetListing", { tableId })).table;
    return call("Gateway/DescribeInvitation", { invitation });
  };
  openLoadingDialog(t("invite"), load, (link) => invitationView(t("invite.text"), link));
}

/** @param {string} text @param {Answers["Gateway/DescribeInvitation"]} link */
export function invitationView(text, { url, qr }) {
  const select = (/** @type {{target: HTMLInputElement}} */ { target }) => target.select();
  return [
    h("p", {}, text),
    qrCode(qr),
    h(
      "div.invitation",
      {},
      field(t("invite.link"), { name: "link", value: url, readonly: true, onfocus: select }),
      button(t("invite.copy"), () => copy(url), { class: "primary" }),
    ),
    THIS_MACHINE.test(url) && h("p.faint", {}, t("invite.localOnly")),
  ];
}

/** @param {string} url */
async function copy(url) {
  try {
    await navigator.clipboard.writeText(url);
    notify(t("invite.copied"));
  } catch {
    // On plain HTTP there is no clipboard, but copying a selection still works.
    const box = /** @type {HTMLInputElement} */ (document.querySelector(".invitation input"));
    box.focus();
    box.setSelectionRange(0, url.length);
    notify(t(document.execCommand("copy") ? "invite.copied" : "invite.copyYourself"));
  }
}

/** @param {string[]} rows of "0" and "1" */
function qrCode(rows) {
  const squares = rows.flatMap((row, y) =>
    [...row].map((module, x) => (module === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const side = rows.length + 2 * QUIET_MODULES;
  const viewBox = `${-QUIET_MODULES} ${-QUIET_MODULES} ${side} ${side}`;
  return h(
    "svg.qr",
    { viewBox, role: "img", "aria-label": t("invite.qr") },
    h("path", { d: squares.join("") }),
  );
}
