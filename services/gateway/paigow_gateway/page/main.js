/** Wires the page: which view is shown, and what is watched meanwhile. */

import { awayView } from "./away/away_view.js";
import { noteLostPlace } from "./away/lost_places.js";
import { followHands } from "./away/missed_hands.js";
import { followNotesOfOtherTabs } from "./away/notes.js";
import { cleanAddress } from "./club/arrivals.js";
import { clubName } from "./club/club.js";
import { wearFace } from "./club/face.js";
import { staffAnnouncementView } from "./club/staff_announcement.js";
import { followStanding } from "./club/standing.js";
import { reportView } from "./cut/report_view.js";
import { followOtherTabs } from "./cut/reports.js";
import { call } from "./net/calls.js";
import { followNews } from "./net/news.js";
import { isVisitor, mayPlay, me, whenPlayerChanges } from "./net/session.js";
import { isOffline, stayConnected } from "./net/socket.js";
import { headerView } from "./room/header.js";
import { loadOptions } from "./room/options.js";
import { roomView } from "./room/room.js";
import { rulesView } from "./room/rules.js";
import { leaveSideScreen, sideScreen } from "./room/side_screens.js";
import { followTables, stopFollowingTables } from "./room/table_list.js";
import { loadBalance } from "./room/wallet.js";
import { welcomeView } from "./room/welcome.js";
import { ROOM, route, tableLink } from "./route.js";
import { tableScreen } from "./table/screen.js";
import { endVisits, visit, whenTablesChange } from "./table/visit.js";
import { currentLanguage, refusalText, t } from "./text/translate.js";
import { runningClocks } from "./turn/clocks.js";
import { followConnection, followPlace, followReturns, refreshMyTables } from "./turn/places.js";
import { tournaments } from "./turn/tournaments.js";
import { followScrolling, wayBackInDialog, wayBackView } from "./turn/way_back.js";
import { closeDialog, dialogView } from "./ui/dialog.js";
import { mount, redraw } from "./ui/dom.js";
import { announcementView, forgetAnnouncements } from "./ui/announcements.js";
import { attempt, notify } from "./ui/notices.js";
import { screenOnDemand } from "./ui/on_demand.js";

function arrive() {
  cleanAddress();
  const { place, code } = route();
  stopFollowingTables();
  leaveSideScreen();
  visit(mayPlay() && place === "table" ? code.toUpperCase() : null);
  if (mayPlay() && place === "join") acceptInvitation(code);
  if (mayPlay() && place === "room") followTables();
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
      if (mayPlay()) location.replace(next);
    }
  });
}

function mainView() {
  const { place } = route();
  if (place === "rules") return rulesView();
  if (place === "link") return screenOnDemand("on_demand", (parts) => parts.linkScreen());
  if (place === "sign-on") return screenOnDemand("on_demand", (parts) => parts.signOnScreen());
  if (!me()) return welcomeView(["table", "join", "tournament"].includes(place));
  if (isVisitor()) return screenOnDemand("on_demand", (parts) => parts.visitorScreen());
  return place === "room" ? roomView() : (sideScreen() ?? tableScreen());
}

function pageView() {
  document.documentElement.lang = currentLanguage();
  const [clock] = runningClocks();
  document.title = clock ? `● ${t(`clock.${clock.kind}`)} · ${clubName()}` : clubName();
  wearFace();
  followConnection(isOffline());
  return [
    headerView(),
    wayBackView(),
    awayView(),
    reportView(),
    staffAnnouncementView(),
    mainView(),
    dialogView([wayBackInDialog(), announcementView("dialog")]),
    announcementView("page"),
  ];
}

whenPlayerChanges((wasEnded) => {
  endVisits();
  tournaments()?.forgetEntries();
  forgetAnnouncements();
  closeDialog();
  followNews();
  loadBalance();
  arrive();
  refreshMyTables();
  if (wasEnded) notify(refusalText({ reason: "SESSION_ENDED", metadata: {} }), true);
});
window.addEventListener("hashchange", () => {
  closeDialog();
  arrive();
});
whenTablesChange((table, update) => {
  followPlace(table);
  tournaments()?.followTable(table);
  followHands(table, update);
  for (const event of update.events) noteLostPlace(table.title, event);
});
cleanAddress();
stayConnected();
followStanding();
followReturns();
followScrolling();
followOtherTabs();
followNotesOfOtherTabs();
loadOptions();
followNews();
loadBalance();
mount(/** @type {Element} */ (document.getElementById("app")), pageView);
arrive();
refreshMyTables();
