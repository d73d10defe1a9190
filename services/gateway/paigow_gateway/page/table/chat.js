/** The table's chat. */

import { isBlocked, isHidden, setBlock } from "../identity/blocks.js";
import { playerName } from "../identity/player_name.js";
import { callOnce } from "../net/calls.js";
import { nameOf } from "../net/names.js";
import { myId } from "../net/session.js";
import { t } from "../text/translate.js";
import { button, form, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { openOnDemand } from "../ui/on_demand.js";
import { ChatScroll } from "./chat_scroll.js";
import { chatKey } from "./table_state.js";

/** @import { TableState } from "./table_state.js" */

/** The place in the chat that was last shown. It outlasts a visit to the rules or the room. */
let reading = { tableId: "", scroll: new ChatScroll(), newestSeen: "" };
/**
 * What is typed and not yet sent, by player and table.
 * @type {Record<string, string>}
 */
const drafts = {};

/** @param {TableState} table */
export function chatView(table) {
  const lines = table.chat.filter((line) => !isHidden(line.playerId));
  const silenced = [...new Set(table.chat.map((line) => line.playerId))].filter(isBlocked);
  if (reading.tableId !== table.id)
    reading = { tableId: table.id, scroll: new ChatScroll(), newestSeen: "" };
  const { scroll } = reading;
  scroll.notePlace();
  const newest = lines.slice(-1).map(chatKey).join();
  if (scroll.isFollowing) reading.newestSeen = newest;
  const own = `${myId()}/${table.id}`;
  const say = async (/** @type {Record<string, string>} */ { text }) => {
    drafts[own] = "";
    scroll.follow();
    try {
      await callOnce("TableService/Say", { tableId: table.id, text });
    } catch (error) {
      drafts[own] ||= text;
      throw error;
    }
  };
  const openPlayers = () =>
    openOnDemand("on_demand", t("conduct.players"), (parts) => parts.playersAt(table));
  return h(
    "section.chat",
    {},
    h(
      "div.chat-head",
      {},
      h("h2", {}, t("chat")),
      !scroll.isFollowing && toNewestButton(scroll, newest !== reading.newestSeen),
      iconButton("flag", t("conduct.players"), openPlayers, { key: "players" }),
    ),
    h(
      "div.chat-lines",
      {
        role: "log",
        "aria-label": t("chat"),
        tabindex: 0,
        onscroll: () => scroll.notePlace(),
        after: (/** @type {HTMLElement} */ log) => scroll.restore(log),
      },
      lines.map((line) => lineView(table.id, line)),
    ),
    silenced.map((id) =>
      button(t("block.undo", { name: nameOf(id) }), () => setBlock(id, false), {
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
        oninput: (/** @type {{target: HTMLInputElement}} */ { target }) =>
          (drafts[own] = target.value),
        after: (/** @type {HTMLInputElement} */ box) => {
          // Setting it for nothing would break off a letter that is being composed.
          if (box.value !== (drafts[own] ??= "")) box.value = drafts[own];
        },
      }),
      h("button.tool", { type: "submit", "aria-label": t("chat.send") }, icon("send")),
    ),
  );
}

/** @param {ChatScroll} scroll @param {boolean} hasUnread */
function toNewestButton(scroll, hasUnread) {
  const goToNewest = () => {
    scroll.follow();
    scroll.focus();
  };
  const label = [t(hasUnread ? "chat.unread" : "chat.newest"), icon("send")];
  return button(label, goToNewest, { class: hasUnread ? "to-newest primary" : "to-newest" });
}

/** @param {string} tableId @param {pb.ChatLine} line */
function lineView(tableId, line) {
  const { playerId, text } = line;
  const [isOwn, who] = [playerId === myId(), { name: nameOf(playerId) }];
  const report = () =>
    openOnDemand("on_demand", t("conduct.report", who), (parts) =>
      parts.reportForm(tableId, playerId, line),
    );
  return h(
    "div.chat-line",
    { key: chatKey(line), "data-line": chatKey(line) },
    h(
      "p",
      {},
      playerName(playerId, { class: isOwn ? "speaker own-name" : "speaker" }),
      " ",
      h("bdi", {}, text),
    ),
    !isOwn && [
      iconButton("block", t("block.player", who), () => setBlock(playerId, true)),
      iconButton("flag", t("conduct.report", who), report),
    ],
  );
}
