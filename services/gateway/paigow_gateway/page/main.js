/** Wires the page: which view is shown, and what is watched meanwhile. */

import { reportView } from "./cut/report_view.js";
import { followOtherTabs } from "./cut/reports.js";
import { call } from "./net/calls.js";
import { me, whenPlayerChanges } from "./net/session.js";
import { stayConnected } from "./net/socket.js";
import { headerView } from "./room/header.js";
import { loadOptions } from "./room/options.js";
import { roomView } from "./room/room.js";
import { rulesView } from "./room/rules.js";
import { followTables, stopFollowingTables } from "./room/table_list.js";
import { followBalance } from "./room/wallet.js";
import { welcomeView } from "./room/welcome.js";
import { ROOM, route, tableLink } from "./route.js";
import { tableScreen } from "./table/screen.js";
import { currentTable, endVisit, visit } from "./table/visit.js";
import { currentLanguage, refusalText, t } from "./text/translate.js";
import { wayBackView } from "./turn/way_back.js";
import { closeDialog, dialogView } from "./ui/dialog.js";
import { mount, redraw } from "./ui/dom.js";
import { announcementView } from "./ui/announcements.js";
import { attempt, notify } from "./ui/notices.js";

function arrive() {
  const { place, code } = route();
  stopFollowingTables();
  // A seat is still watched from the room or the rules, so that the header can call one back.
  if (place !== "table" && !currentTable()?.hasPlace) endVisit();
  if (me() && place === "table") visit(code.toUpperCase());
  if (me() && place === "join") acceptInvitation(code);
  if (me() && place === "room") followTables();
  window.scrollTo(0, 0);
  redraw();
}

/** @param {string} invitation */
function acceptInvitation(invitation) {
  attempt(`join ${invitation}`, async () => {
    let next = ROOM;
    try {
      next = tableLink((await call("LobbyService/AcceptInvitation", { invitation })).table.tableId);
    } finally {
      if (me()) location.replace(next);
    }
  });
}

function mainView() {
  const { place } = route();
  if (place === "rules") return rulesView();
  if (!me()) return welcomeView(place !== "room");
  return place === "room" ? roomView() : tableScreen();
}

function pageView() {
  document.documentElement.lang = currentLanguage();
  document.title = currentTable()?.isCalling ? `● ${t("yourTurn")} · Pai Gow` : "Pai Gow";
  return [
    headerView(),
    wayBackView(),
    reportView(),
    mainView(),
    dialogView(null),
    announcementView(),
  ];
}

whenPlayerChanges((wasEnded) => {
  endVisit();
  closeDialog();
  followBalance();
  arrive();
  if (wasEnded) notify(refusalText({ reason: "SESSION_ENDED", metadata: {} }), true);
});
window.addEventListener("hashchange", () => {
  closeDialog();
  arrive();
});
stayConnected();
followOtherTabs();
loadOptions();
followBalance();
mount(/** @type {Element} */ (document.getElementById("app")), pageView);
arrive();
