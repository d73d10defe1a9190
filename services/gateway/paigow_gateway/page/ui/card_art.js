/** The cards, drawn as SVG: a large face for one's own hand, a compact one for everywhere else. */

import { h } from "./dom.js";

/** @import { Sketch } from "./dom.js" */

const GOLD = "#e0a92e";
const BLUE = "#27508f";
const RED = "#c4202b";
const INK = "#1a1c22";
const SKIN = "#fbe3c4";

/**
 * Each on a 100-unit square.
 * @type {Record<string, string>}
 */
const SUITS = {
  c: "M50 3a22 22 0 00-17 36 22 22 0 1012 33c-1 11-4 19-11 25h32c-7-6-10-14-11-25a22 22 0 1012-33A22 22 0 0050 3z",
  d: "M50 0Q68 28 90 50 68 72 50 100 32 72 10 50 32 28 50 0z",
  h: "M50 96C36 74 4 56 4 30 4 15 15 6 27 6c11 0 20 7 23 18 3-11 12-18 23-18 12 0 23 9 23 24 0 26-32 44-46 66z",
  s: "M50 1C37 22 6 38 6 60c0 12 9 20 20 20 8 0 15-4 19-10-1 12-4 21-11 28h32c-7-7-10-16-11-28 4 6 11 10 19 10 11 0 20-8 20-20C94 38 63 22 50 1z",
};

/** @param {string} d @param {string} fill */
const shape = (d, fill) => h("path", { d, fill });
/** @param {number} cx @param {number} cy @param {number} r @param {string} fill */
const dot = (cx, cy, r, fill) => h("circle", { cx, cy, r, fill });
/** @param {string} d */
const line = (d) => h("path", { d, fill: "none" });

/** @param {string} suit @param {number} x @param {number} y @param {number} size */
function pip(suit, x, y, size, fill = "currentColor") {
  const transform = `translate(${x} ${y}) scale(${size / 100})`;
  return h("path", { d: SUITS[suit], transform, fill, stroke: "none" });
}

/**
 * Draws a figure on a 60 by 80 canvas.
 * @param {string} transform
 * @param {Sketch[]} parts
 */
function figure(transform, parts) {
  const pen = {
    stroke: INK,
    "stroke-width": 1.2,
    "stroke-linejoin": "round",
    "stroke-linecap": "round",
  };
  return h("g", { transform, ...pen }, parts);
}

const FACE = [
  shape("M18 24h24v12a12 13 0 01-24 0z", SKIN),
  dot(25, 32, 0.9, INK),
  dot(35, 32, 0.9, INK),
];
const SMILE = line("M26 40q4 3 8 0");
const ROBE = "M2 80c0-19 10-28 28-28s28 9 28 28z";

/** @type {Record<string, (colour: string) => Sketch[]>} */
const COURT = {
  K: (colour) => [
    shape(ROBE, colour),
    shape("M11 58l8-5 5 27h-9zM49 58l-8-5-5 27h9z", GOLD),
    shape("M16 23c-5 8-5 17-2 23h32c3-6 3-15-2-23z", "#e8e6df"),
    ...FACE,
    shape("M18 36q5 4 12 1 7 3 12-1c1 12-5 19-12 24-7-5-13-12-12-24z", "#e8e6df"),
    line("M27 43h6"),
    shape("M16 24L12 5l10 9 8-13 8 13 10-9-4 19z", GOLD),
    dot(30, 18, 2.4, RED),
  ],
  Q: (colour) => [
    shape("M18 21C8 30 12 45 6 58h48c-6-13-2-28-12-37z", "#8a4b22"),
    shape(ROBE, colour),
    shape("M19 54q11 15 22 0l-7-3v-5h-8v5z", SKIN),
    ...FACE,
    shape("M26.5 40.5q3.5 4 7 0z", RED),
    shape("M17 25l-2-14 8 6 7-11 7 11 8-6-2 14q-13-4-26 0z", GOLD),
    dot(15, 9, 2.2, "#fff"),
    dot(30, 4.5, 2.2, "#fff"),
    dot(45, 9, 2.2, "#fff"),
  ],
  J: (colour) => [
    shape(ROBE, colour),
    shape("M16 54l14-6 14 6-7 8-7-6-7 6z", "#fff"),
    shape("M17 23c-4 6-5 14-3 20h32c2-6 1-14-3-20z", GOLD),
    ...FACE,
    SMILE,
    shape("M37 16C39 6 47 1 57 1c-1 9-8 15-20 15z", GOLD),
    shape("M15 25C7 14 20 9 31 10s22 6 14 15z", colour),
  ],
};

const JESTER = [
  shape("M30 46L4 58l12 3-5 13 13-7 6 12z", RED),
  shape("M30 46l26 12-12 3 5 13-13-7-6 12z", BLUE),
  ...FACE,
  shape("M23.5 38.5q6.5 10 13 0z", "#fff"),
  dot(30, 35.5, 2, RED),
  shape("M23 24C22 14 25 7 30 3c5 4 8 11 7 21z", GOLD),
  shape("M18 26C16 17 9 16 3 23 1 6 24 3 30 26z", BLUE),
  shape("M42 26c2-9 9-10 15-3C59 6 36 3 30 26z", RED),
  ...[
    [3, 25],
    [30, 3],
    [57, 25],
    [4, 58],
    [56, 58],
    [11, 74],
    [49, 74],
  ].map(([x, y]) => dot(x, y, 2.8, GOLD)),
];

/** @param {string} card @param {number} x @param {number} y @param {number} size */
function index(card, x, y, size) {
  const squeezed = card[0] === "T" && { textLength: size * 0.95, lengthAdjust: "spacingAndGlyphs" };
  const props = {
    x,
    y,
    "font-size": size,
    "text-anchor": "middle",
    fill: "currentColor",
    ...squeezed,
  };
  return h("text", props, card[0].replace("T", "10"));
}

/** @param {string} card */
function largeFace(card) {
  if (card === "Jk") {
    const word = { x: 50, y: 26, "font-size": 22, "text-anchor": "middle", fill: "currentColor" };
    return [h("text", word, "JOKER"), figure("translate(13 34) scale(1.23)", JESTER)];
  }
  const [rank, suit] = card;
  const corner = [index(card, 25, 40, 41), pip(suit, 11, 47, 27)];
  if (!(rank in COURT)) return [corner, pip(suit, 36, 74, 57)];
  const robe = "dh".includes(suit) ? RED : BLUE;
  return [
    corner,
    figure("translate(33 46) scale(1.07)", [...COURT[rank](robe), pip(suit, 23, 64, 14, "#fff")]),
  ];
}

/** @param {string} card */
function compactFace(card) {
  if (card === "Jk") return [figure("translate(2 7) scale(.6)", JESTER)];
  return [index(card, 20, 28, 31), pip(card[1], 7, 33, 26)];
}

/** @type {Map<string, Sketch>} */
const faces = new Map();

/** @param {string} card such as "Td" or "Jk" @param {"large" | "compact"} size */
export function cardFace(card, size) {
  const colour = card === "Jk" ? "joker" : "dh".includes(card[1]) ? "red" : "black";
  const viewBox = size === "large" ? "0 0 100 140" : "0 0 40 64";
  const props = { class: `${size} ${colour}`, viewBox, "aria-hidden": true };
  const face =
    faces.get(card + size) ??
    h("svg.card", props, size === "large" ? largeFace(card) : compactFace(card));
  faces.set(card + size, face);
  return face;
}
