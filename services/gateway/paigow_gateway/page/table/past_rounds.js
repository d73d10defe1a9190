/** A table's finished rounds, any of which can be reopened. */

import { playerName } from "../identity/player_name.js";
import { call } from "../net/calls.js";
import { myId } from "../net/session.js";
import { dateAndTime, t } from "../text/translate.js";
import { button, gain, grid } from "../ui/controls.js";
import { openDialog, openLoadingDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { Pages } from "../ui/pages.js";
import { showdownView } from "./showdown.js";
import { watchedTables } from "./visit.js";

/** @param {string} reference @param {() => void} [goBack] */
export function openRound(reference, goBack) {
  openLoadingDialog(
    t("round", { number: Number(reference.split("-").at(-1)) }),
    () => call("TableService/GetRound", { reference }),
    ({ round, review }) => [
      showdownView(round, review),
      goBack && button(t("pastRounds"), goBack, { class: "link" }),
    ],
  );
}

/** @param {string} tableId */
export function openPastRounds(tableId) {
  const rounds = new Pages(
    async (pageToken) => {
      const page = await call("TableService/ListRounds", { tableId, pageToken });
      return [page.rounds, page.nextPageToken];
    },
    (round) => round.reference,
  );
  const show = () =>
    openDialog(t("pastRounds"), () => {
      const table = watchedTables().find(({ id }) => id === tableId);
      rounds.keepUpWith(table?.lastRound?.reference ?? "");
      return [
        rounds.items.length
          ? grid(
              [t("rounds"), t("pastRounds.winner"), t("pastRounds.yours")],
              rounds.items.map((round) => row(round, show)),
              rounds.items.map((round) => round.reference),
            )
          : rounds.isLoaded && h("p", {}, t("pastRounds.none")),
        rounds.footer(),
      ];
    });
  show();
}

/** @param {pb.Round} round @param {() => void} goBack */
function row({ number, reference, atMs, hands }, goBack) {
  const own = hands.find((hand) => hand.playerId === myId());
  const most = Math.max(...hands.map((hand) => hand.chips));
  const winners = hands
    .filter((hand) => most > 0 && hand.chips === most)
    .map((hand, at) => [at > 0 && ", ", playerName(hand.playerId)]);
  return [
    [
      button(t("round", { number }), () => openRound(reference, goBack), { class: "link" }),
      h("small", {}, dateAndTime(atMs)),
    ],
    winners.length ? winners : "–",
    own ? gain(own.chips) : "–",
  ];
}
