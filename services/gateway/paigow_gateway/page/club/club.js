/** The club that runs this service, as the gateway last told of it. */

import { whenNewsComes } from "../net/news.js";
import { recall, remember } from "../storage.js";
import { setClubLanguage } from "../text/translate.js";

/** @type {pb.Club} */
const PLAIN = {
  name: "",
  colour: "",
  houseRules: "",
  language: "",
  logoId: "",
  admission: "ADMISSION_OPEN",
  reservesNames: false,
  signOnName: "",
  sendsEmail: false,
  pageUrl: "",
  timeZone: "",
};

/**
 * The first screen waits for nothing, so it begins with the club as this browser last saw it.
 * @type {pb.Club}
 */
let known = { ...PLAIN, ...recall("club") };

export const club = () => known;
export const clubName = () => known.name || "Pai Gow";

setClubLanguage(known.language);
whenNewsComes(({ club: changes }) => {
  if (!changes) return;
  if (changes.language !== undefined) setClubLanguage(changes.language);
  known = { ...known, ...changes };
  // An announcement may be over by the next visit.
  remember("club", { ...known, announcement: undefined });
});
