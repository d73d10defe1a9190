/** The screen of a player's own progress. */

import { call } from "../net/calls.js";
import { sideFrame } from "../room/side_screens.js";
import { t } from "../text/translate.js";
import { h } from "../ui/dom.js";
import { Loading } from "../ui/loading.js";
import { accuracyView, chipsView, totalsView } from "./figures.js";
import { mistakesView } from "./mistakes.js";
import { say } from "./text/say.js";

/** @type {import("../room/side_screens.js").OpenScreen} */
export function openScreen() {
  const loading = new Loading();
  /** @type {pb.GetProgressResponse | undefined} */
  let answer;
  loading.run(async () => (answer = await call("SeasonService/GetProgress")));
  return () =>
    sideFrame(
      "progress",
      t("place.progress"),
      answer?.catchingUp && h("p.summary", {}, say("catchingUp")),
      answer ? progressView(answer.progress) : loading.view(),
    );
}

/** @param {pb.PlayerProgress} progress */
function progressView(progress) {
  if (!progress.points.length) return h("p.empty-list", {}, say("empty"));
  return [
    totalsView(progress.total),
    chipsView(progress),
    accuracyView(progress),
    progress.total.ratedHands > 0 && mistakesView(progress.mistakes),
  ];
}
