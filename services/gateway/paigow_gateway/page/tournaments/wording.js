/** A tournament in words. The console uses it too, so it must make no calls. */

import { currentLanguage, dateAndTime, t, tOr } from "../text/translate.js";
import { say, sayOr } from "./text/say.js";

/** @param {string} code an id or an invitation */
export const tournamentLink = (code) => `#/tournament/${code}`;

/** @param {pb.Tournament} tournament */
export const titleOf = ({ title, tournamentId }) =>
  title || t("tournamentNamed", { id: tournamentId });

/** @param {pb.Tournament} tournament */
export const isOpen = ({ phase }) => phase === "TOURNAMENT_PHASE_OPEN";

/**
 * Says when it starts, how far it has got, or how it ended.
 * @param {pb.Tournament} tournament
 */
export function stateText(tournament) {
  const { rules, stage, stages, endedAtMs, phase } = tournament;
  if (endedAtMs) {
    const key = phase === "TOURNAMENT_PHASE_FINISHED" ? "state.finished" : "state.cancelled";
    return say(key, { when: dateAndTime(endedAtMs) });
  }
  if (!isOpen(tournament)) return say("state.running", { stage, stages });
  if (!rules.startsAtMs) return say("state.whenFull");
  return say("state.at", { when: dateAndTime(rules.startsAtMs) });
}

/** @param {pb.Tournament} tournament */
export function entrantsText(tournament) {
  const counts = { count: tournament.entrants, most: tournament.rules.maxEntrants };
  return say(isOpen(tournament) ? "entrants.of" : "entrants.count", counts);
}

/**
 * Lists what sets a tournament apart, in a few words each.
 * @param {pb.Tournament} tournament
 */
export function tagsOf({ rules, seriesId }) {
  return [
    say("tag.rounds", { count: rules.rounds }),
    sayOr(rules.scoring),
    rules.fee ? say("tag.fee", { fee: rules.fee }) : say("tag.free"),
    rules.private ? say("tag.private") : "",
    rules.peopleOnly ? say("peopleOnly") : "",
    seriesId ? say("tag.recurs") : "",
  ].filter(Boolean);
}

/** @param {{name: string}} payTable */
export const payTableText = ({ name }) => tOr(`payTable.${name}`, name);

/** @param {pb.Scoring} scoring @param {pb.Entrant} entrant */
export function scoreText(scoring, { score, rounds }) {
  if (!rounds) return "–";
  // A score that is nearly perfect must not look like a tie with one that is.
  const text = score.toLocaleString(currentLanguage(), {
    maximumSignificantDigits: 3,
    signDisplay: scoring === "SCORING_ACCURACY" ? "never" : "exceptZero",
  });
  return text.replace("-", "−");
}
