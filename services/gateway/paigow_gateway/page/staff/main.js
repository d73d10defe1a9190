/** Wires the staff's console: who is signed in, and which screen is shown. */

import { ignoring } from "../net/refusal.js";
import { currentLanguage, setClubLanguage, switchLanguage, t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { closeDialog, dialogView } from "../ui/dialog.js";
import { h, mount, redraw } from "../ui/dom.js";
import { attempt, notify } from "../ui/notices.js";
import { post } from "./net/calls.js";
import { keepsOrder, signOut, staffName, staffRole, whenStaffChanges } from "./net/session.js";
import { whenActed } from "./parts/asking.js";
import { doubtNames } from "./parts/players.js";
import { actsScreen } from "./screens/acts.js";
import { clubScreen } from "./screens/club.js";
import { entranceView } from "./screens/entrance.js";
import { memberScreen } from "./screens/member.js";
import { membersScreen } from "./screens/members.js";
import { reportsScreen } from "./screens/reports.js";
import { suspectsScreen } from "./screens/suspects.js";
import { tableScreen, tablesScreen } from "./screens/tables.js";
import { tournamentScreen, tournamentsScreen } from "./screens/tournaments.js";
import { say, sayOr } from "./text/words.js";

/**
 * @typedef {object} Screen
 * @property {() => import("../ui/dom.js").Child} view
 * @property {() => unknown} reload
 * @property {number} [everyMs] how often it reloads by itself, while it is in sight
 */

/** @type {Map<string, (id: string) => Screen>} */
const SCREENS = new Map([
  ["reports", reportsScreen],
  ["members", membersScreen],
  ["member", memberScreen],
  ["suspects", suspectsScreen],
  ["tables", tablesScreen],
  ["table", tableScreen],
  ["tournaments", tournamentsScreen],
  ["tournament", tournamentScreen],
  ["club", clubScreen],
  ["acts", actsScreen],
]);
const SECTIONS = /** @type {const} */ ([
  "reports",
  "members",
  "suspects",
  "tables",
  "tournaments",
  "club",
  "acts",
]);

/** @type {Screen | undefined} */
let shown;
let timer = 0;
let clubName = "";

function route() {
  const [, asked = "", id = ""] = /^#\/(\w+)\/?(\w*)/.exec(location.hash) ?? [];
  const isOpen = SCREENS.has(asked) && (asked !== "reports" || keepsOrder());
  return { place: isOpen ? asked : keepsOrder() ? "reports" : "members", id: id.toUpperCase() };
}

function arrive() {
  const { place, id } = route();
  clearInterval(timer);
  closeDialog();
  doubtNames();
  shown = staffRole() && SCREENS.get(place)?.(id);
  if (shown?.everyMs) timer = setInterval(() => document.hidden || shown?.reload(), shown.everyMs);
  window.scrollTo(0, 0);
}

async function learnClub() {
  const answer = await post("ClubService/GetClub", {}).catch(ignoring());
  if (!answer) return;
  clubName = answer.club.name;
  setClubLanguage(answer.club.language);
  redraw();
}

function headerView() {
  const other =
    currentLanguage() === "en"
      ? { lang: "vi", label: "Tiếng Việt" }
      : { lang: "en", label: "English" };
  return h(
    "header.top-bar",
    {},
    h("a.brand", { href: "./", title: say("toGame") }, h("bdi", {}, clubName || "Pai Gow")),
    h(
      "nav",
      { "aria-label": say("own") },
      button(other.label, switchLanguage, {
        class: "tool words",
        lang: other.lang,
        key: "language",
      }),
      shown && button(t("signOut"), () => attempt("sign out", signOut), { class: "tool words" }),
    ),
  );
}

function sectionsView() {
  const { place } = route();
  const link = (/** @type {(typeof SECTIONS)[number]} */ section) =>
    h(
      "a",
      {
        key: section,
        href: `#/${section}`,
        "aria-current": section.startsWith(place) ? "page" : undefined,
      },
      say(section),
    );
  const open = SECTIONS.filter((section) => section !== "reports" || keepsOrder());
  return h("nav.sections", { "aria-label": say("console") }, open.map(link));
}

function pageView() {
  document.documentElement.lang = currentLanguage();
  document.title = `${say("console")} · ${clubName || "Pai Gow"}`;
  const who = h(
    "p.faint.signed-in",
    {},
    h("bdi", {}, staffName()),
    ` · ${sayOr(staffRole() ?? "")}`,
  );
  return [
    headerView(),
    shown ? [sectionsView(), h("main", { key: location.hash }, shown.view(), who)] : entranceView(),
    dialogView(null),
  ];
}

whenStaffChanges((wasEnded) => {
  arrive();
  if (wasEnded) notify(say("entrance.ended"), true);
});
whenActed(() => {
  doubtNames();
  shown?.reload();
  learnClub();
});
window.addEventListener("hashchange", arrive);
mount(/** @type {Element} */ (document.getElementById("app")), pageView);
arrive();
learnClub();
