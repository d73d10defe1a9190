/** One tournament's screen, live from its opening, and lasting after its end. */

import { watch } from "../net/calls.js";
import { secondsUntil, setClock } from "../net/clock.js";
import { isRefusal } from "../net/refusal.js";
import { myId } from "../net/session.js";
import { replaceAddress, tableLink } from "../route.js";
import { refusalText, t } from "../text/translate.js";
import { button } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { enter, nameOf, openCancel, openLeave, openShare } from "./acts.js";
import { followEntry } from "./entries.js";
import { tagsView } from "./listing.js";
import { Standings } from "./standings.js";
import { prizesView, termsView } from "./terms.js";
import { say, sayOr } from "./text/say.js";
import { entrantsText, isOpen, scoreText, stateText, titleOf, tournamentLink } from "./wording.js";

/** @import { Entry } from "./entries.js" */

/** An invitation is longer. */
const ID = /^\w{0,8}$/;
const DAY_SECONDS = 86_400;

const allLink = () => h("a", { href: "#/tournaments" }, say("all"));

/** @param {string} code an id or an invitation @param {AbortSignal} signal */
export function tournamentScreen(code, signal) {
  /** @type {Entry | undefined} */
  let shown;
  /** @type {import("../net/refusal.js").Refusal | undefined} */
  let failure;
  const asked = ID.test(code) ? { tournamentId: code.toUpperCase() } : { invitation: code };
  const name = () => (shown ? nameOf(shown.tournament, shown.own) : asked);
  const standings = new Standings(name);

  /** @param {pb.WatchTournamentResponse} update */
  function receive({ tournament, own, standings: first, nowMs }) {
    if (tournament) {
      shown = { tournament, own };
      standings.follow(tournament, first);
      if (own && !own.left && !tournament.endedAtMs) followEntry(tournament.tournamentId);
      const link = tournamentLink(Object.values(name())[0]);
      // The player may have just been sent on, and the screen not yet been told.
      if (location.hash === address && link !== address) replaceAddress((address = link));
    }
    if (shown) setClock(shown.tournament.tournamentId, nowMs);
    redraw();
  }
  let address = location.hash;
  const request = () => ({ ...name(), withStandings: true });
  watch("TournamentService/WatchTournament", request, receive, signal).catch((error) => {
    if (!isRefusal(error)) throw error;
    failure = error;
    redraw();
  });

  return () => {
    if (failure) return h("main.dead-end", {}, h("h1", {}, refusalText(failure)), allLink());
    if (!shown) return h("main.dead-end", {}, h("h1", {}, t("loading")));
    const { tournament, own } = shown;
    return h(
      "main.room.side-screen.tournament",
      { key: tournament.tournamentId },
      h("div.screen-head", {}, h("h1", {}, h("bdi", {}, titleOf(tournament))), allLink()),
      tagsView(tournament),
      stateView(shown, () => shown?.tournament ?? tournament),
      standings.view(tournament, own),
      prizesView(tournament),
      termsView(tournament),
    );
  };
}

/** @param {Entry} entry @param {() => pb.Tournament} current */
function stateView({ tournament, own }, current) {
  const { rules, endedAtMs, cancelled, hostId, entrants } = tournament;
  const isIn = own && !own.left && !endedAtMs;
  const mayEnter = isOpen(tournament) && !own && entrants < rules.maxEntrants;
  const why = sayOr(cancelled);
  const enterLabel = rules.fee ? say("enter.fee", { fee: rules.fee }) : say("enter");
  // Entering and leaving take each other's place, and so does the keyboard's focus.
  const entry = { "data-focus": "entry" };
  return h(
    "div.box",
    {},
    h("p.phase", {}, h("strong", {}, stateText(tournament)), countdown(tournament)),
    why && h("p", {}, why, rules.fee > 0 && ` ${say("cancelled.fees")}`),
    h("p.faint", {}, entrantsText(tournament)),
    h("p.own", { role: "status" }, own && ownText(tournament, own)),
    h(
      "div.buttons",
      {},
      mayEnter &&
        button(enterLabel, () => enter(tournament), { key: "enter", class: "primary", ...entry }),
      isIn &&
        own.tableId &&
        h("a.button.primary", { href: tableLink(own.tableId) }, say("toTable")),
      button(say("share"), () => openShare(tournament), { key: "share" }),
      isIn && button(say("leave"), () => openLeave(current), { key: "leave", ...entry }),
      isOpen(tournament) &&
        hostId === myId() &&
        button(say("cancel"), () => openCancel(tournament), { key: "cancel" }),
    ),
  );
}

/** @param {pb.Tournament} tournament */
function countdown(tournament) {
  if (!isOpen(tournament)) return null;
  const seconds = secondsUntil(tournament.rules.startsAtMs, tournament.tournamentId);
  if (!seconds || seconds >= DAY_SECONDS) return null;
  const time = new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^00:/, "");
  return h("span", { role: "timer" }, say("state.in", { time }));
}

/** @param {pb.Tournament} tournament @param {pb.Entrant} own */
function ownText(tournament, own) {
  const { phase, endedAtMs, rules } = tournament;
  if (own.left) return say("own.left");
  if (phase === "TOURNAMENT_PHASE_CANCELLED") return "";
  if (!own.rounds && !endedAtMs) return say("own.entered");
  if (!own.place) return say("own.noPlace");
  const values = { place: own.place, score: scoreText(rules.scoring, own), prize: own.prize };
  if (!endedAtMs) return say("own.place", values);
  return say(own.prize ? "own.won" : "own.finished", values);
}
