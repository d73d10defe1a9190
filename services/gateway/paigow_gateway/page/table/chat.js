/** The table's chat. */

import { isMuted, toggleMute } from "../identity/mutes.js";
import { playerName } from "../identity/player_name.js";
import { callOnce } from "../net/calls.js";
import { nameOf } from "../net/names.js";
import { myId } from "../net/session.js";
import { t } from "../text/translate.js";
import { button, form, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { chatKey } from "./table_state.js";

/** @import { TableState } from "./table_state.js" */

let newestShown = "";

/** @param {TableState} table */
export function chatView(table) {
  const lines = table.chat.filter((line) => !isMuted(line.playerId));
  const silenced = [...new Set(table.chat.map((line) => line.playerId))].filter(isMuted);
  /** @param {Record<string, string>} values @param {HTMLFormElement} element */
  const say = async ({ text }, element) => {
    const box = /** @type {HTMLInputElement} */ (element.elements.namedItem("text"));
    box.value = "";
    try {
      await callOnce("TableService/Say", { tableId: table.id, text });
    } catch (error) {
      box.value ||= text;
      throw error;
    }
  };
  const showNewest = (/** @type {Element} */ log) => {
    const newest = lines.slice(-1).map(chatKey).join();
    if (newest !== newestShown) log.scrollTop = log.scrollHeight;
    newestShown = newest;
  };
  return h(
    "section.chat",
    {},
    h("h2", {}, t("chat")),
    h(
      "div.chat-lines",
      { role: "log", "aria-label": t("chat"), tabindex: 0, after: showNewest },
      lines.map(lineView),
    ),
    silenced.map((id) =>
      button(t("chat.unmute", { name: nameOf(id) }), () => toggleMute(id), {
        class: "link",
        key: id,
      }),
    ),
    form(
      "say",
      say,
      h("input", {
        name: "text",
        maxlength: 300,
        required: true,
        autocomplete: "off",
        enterkeyhint: "send",
        placeholder: t("chat.say"),
        "aria-label": t("chat.say"),
      }),
      h("button.tool", { type: "submit", "aria-label": t("chat.send") }, icon("send")),
    ),
  );
}

/** @param {pb.ChatLine} line */
function lineView(line) {
  const { playerId, text } = line;
  const isOwn = playerId === myId();
  return h(
    "div.chat-line",
    { key: chatKey(line) },
    h(
      "p",
      {},
      playerName(playerId, { class: isOwn ? "speaker own-name" : "speaker" }),
      " ",
      h("bdi", {}, text),
    ),
    !isOwn &&
      iconButton("muted", t("chat.mute", { name: nameOf(playerId) }), () => toggleMute(playerId)),
  );
}
