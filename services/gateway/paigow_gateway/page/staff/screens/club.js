/** The club as a whole: its announcement, maintenance, who may play, and its face. */

import { toBase64 } from "../../fairness/bytes.js";
import { Refusal } from "../../net/refusal.js";
import { checkbox, choice, field } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { Fetched } from "../net/fetched.js";
import { call, isOperator } from "../net/session.js";
import {
  actButton,
  countField,
  DAY,
  HOUR,
  readCount,
  showingLink,
  timeChoice,
} from "../parts/asking.js";
import { moment, say, sayOr } from "../text/words.js";

/** @import { Child } from "../../ui/dom.js" */

const ADMISSIONS = ["OPEN", "ACCOUNTS", "APPROVAL", "INVITATION"].map(
  (each) => `ADMISSION_${each}`,
);
const MAX_LOGO_BYTES = 200 << 10;
// This is a multiple of 3, so the pieces' base64 can be joined.
const PIECE_BYTES = 3 << 12;

/** @returns {import("../main.js").Screen} */
export function clubScreen() {
  const club = new Fetched(() => call("ClubService/GetClub"));
  const maintenance = new Fetched(() => call("TableService/GetMaintenance"));
  return {
    everyMs: 10_000,
    reload: () => [club, maintenance].forEach((each) => each.reload()),
    view: () => [
      h("h1", {}, say("club")),
      club.view((answer) => announcementView(answer.club)),
      maintenance.view(({ on }) => maintenanceView(on)),
      club.value && [admissionView(club.value.club), faceView(club.value.club)],
    ],
  };
}

/** @param {string} key @param {string} title @param {Child} state @param {Child[]} buttons */
function panel(key, title, state, ...buttons) {
  return h(
    `section.${key}.item`,
    {},
    h("h2", {}, title),
    state,
    isOperator() && h("div.buttons", {}, buttons),
  );
}

/** @param {pb.Club} club */
function announcementView({ announcement }) {
  return panel(
    "announcement",
    say("club.announcement"),
    announcement
      ? [
          h("p.said", {}, h("bdi", {}, announcement.text)),
          h("p.faint", {}, say("club.until", { until: moment(announcement.untilMs) })),
        ]
      : h("p.faint", {}, say("club.noAnnouncement")),
    actButton(say("do.announce"), {
      reason: "none",
      explained: say("do.announce.explained"),
      fields: () => [
        field(say("club.announcement"), {
          name: "text",
          required: true,
          maxlength: 300,
          autocomplete: "off",
        }),
        timeChoice([600, HOUR, 6 * HOUR, DAY, 7 * DAY], HOUR),
      ],
      send: (values, { requestId }) => call("ClubService/Announce", { ...values, requestId }),
    }),
    announcement &&
      actButton(say("do.takeDown"), {
        reason: "none",
        send: (_, { requestId }) => call("ClubService/Announce", { requestId }),
      }),
  );
}

/** @param {boolean} isOn */
function maintenanceView(isOn) {
  return panel(
    "maintenance",
    say("club.maintenance"),
    h("p", { class: isOn ? "lost" : "faint" }, say(isOn ? "club.paused" : "club.dealing")),
    actButton(say(isOn ? "do.resume" : "do.pause"), {
      isGrave: !isOn,
      explained: isOn ? "" : say("do.pause.explained"),
      send: (_, common) => call("TableAdminService/SetMaintenance", { on: !isOn, ...common }),
    }),
  );
}

/** @param {pb.Club} club */
function admissionView({ admission, reservesNames }) {
  /** @type {[string, string][]} */
  const admissions = ADMISSIONS.map((each) => [each, sayOr(each)]);
  /** @type {[string, string][]} */
  const reserving = [
    ["", say("club.namesFree")],
    ["yes", say("club.namesReserved")],
  ];
  return panel(
    "admission",
    say("club.admission"),
    [h("p", {}, sayOr(admission)), reservesNames && h("p.faint", {}, say("club.namesReserved"))],
    actButton(say("do.admission"), {
      explained: say("do.admission.explained"),
      fields: () => [
        choice(say("club.admission"), "admission", admissions, admission),
        choice(say("club.names"), "reserves", reserving, reservesNames ? "yes" : ""),
      ],
      send: (values, common) =>
        call("ClubService/UpdateClub", {
          admission: values.admission,
          reservesNames: Boolean(values.reserves),
          ...common,
        }),
    }),
    actButton(say("do.invite"), {
      fields: () => [
        countField(say("club.uses")),
        timeChoice([DAY, 7 * DAY, 30 * DAY, 90 * DAY], 7 * DAY),
      ],
      send: async ({ count, seconds }, { reason }) => {
        const link = await call("MemberService/IssueLink", {
          uses: readCount(count),
          seconds,
          reason,
        });
        return showingLink(link, say("do.invite.explained"));
      },
    }),
  );
}

/** @param {pb.Club} club */
function faceView(club) {
  /** @type {[string, string][]} */
  const languages = [
    ["", say("club.browsersLanguage")],
    ["vi", "Tiếng Việt"],
    ["en", "English"],
  ];
  return panel(
    "face",
    say("club.face"),
    h("p", {}, h("bdi", {}, club.name || "Pai Gow")),
    actButton(say("do.face"), {
      reason: "none",
      fields: () => [
        field(say("club.name"), { name: "name", value: club.name, maxlength: 60 }),
        field(say("club.colour"), { name: "colour", value: club.colour, placeholder: "#b3261e" }),
        choice(say("club.language"), "language", languages, club.language),
        field(say("club.timeZone"), {
          name: "timeZone",
          value: club.timeZone,
          placeholder: "Asia/Ho_Chi_Minh",
        }),
        h(
          "label.field",
          {},
          h("span", {}, say("club.rules")),
          h("textarea", { name: "houseRules", maxlength: 4000 }, club.houseRules),
        ),
        field(say("club.logo"), {
          name: "logo",
          type: "file",
          accept: "image/png,image/jpeg,image/webp",
        }),
        club.logoId && checkbox(say("club.noLogo"), "noLogo"),
      ],
      send: async ({ logo, noLogo, ...texts }, common) => {
        const image = (await encoded(/** @type {any} */ (logo))) ?? (noLogo && "");
        await call("ClubService/UpdateClub", { ...texts, logo: image, ...common });
      },
    }),
  );
}

/**
 * Returns a chosen file as base64, or nothing if none was chosen.
 * @param {File} file
 */
async function encoded(file) {
  if (!file.size) return undefined;
  if (file.size > MAX_LOGO_BYTES) throw new Refusal("INVALID_REQUEST", { field: "logo" });
  const bytes = new Uint8Array(await file.arrayBuffer());
  const pieces = Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, at) =>
    toBase64(bytes.subarray(at * PIECE_BYTES, (at + 1) * PIECE_BYTES)),
  );
  return pieces.join("");
}
