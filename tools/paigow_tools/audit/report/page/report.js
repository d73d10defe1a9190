"use strict";

const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const byId = (id) => document.getElementById(id);
const { table, start, rounds, findings } = JSON.parse(byId("data").textContent);
let current = 0;

// Children are nodes or plain text, so nothing from the log is ever read as markup.
function element(tag, children, className = "") {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...[children].flat());
  return node;
}

function card(name) {
  const face = name === "Jk" ? "Jk" : name.replace("T", "10").replace(/[cdhs]$/, (s) => SUITS[s]);
  return element("span", face, /[dh]$/.test(name) ? "card red" : "card");
}

const figure = (number, signDisplay) => number.toLocaleString("en", { signDisplay });

function handRow(hand) {
  const result = hand.chips > 0 ? "won" : hand.chips < 0 ? "lost" : "";
  return element("tr", [
    element("td", hand.seat),
    element("td", hand.player),
    element("td", hand.high.map(card)),
    element("td", hand.low.map(card)),
    element("td", hand.value, "quiet"),
    element("td", figure(hand.chips, "exceptZero"), result),
    element("td", figure(hand.stack)),
  ]);
}

function stepRow(step, beganMs) {
  return element("tr", [
    element("td", step.seq, "quiet"),
    element("td", `+${((step.at_ms - beganMs) / 1000).toFixed(1)} s`, "quiet"),
    element("td", step.text),
  ]);
}

function facts(round) {
  const began = new Date(round.steps[0].at_ms).toUTCString();
  if (round.hands.length === 0) return `${began}. The file has no showdown of this round.`;
  const cut = round.cut?.told ?? "The deck was not cut";
  return `${began}. ${cut}. Players’ values in the shuffle: ${round.entropy_values}. Seed: ${round.seed}`;
}

function show(index) {
  current = Math.max(0, Math.min(rounds.length - 1, index));
  const round = rounds[current];
  const [first, last] = [round.steps[0], round.steps.at(-1)];
  const faults = findings.filter(({ seq }) => first.seq <= seq && seq <= last.seq);
  byId("reference").textContent = `Round ${table}-${round.round}`;
  byId("facts").textContent = facts(round);
  byId("faults").replaceChildren(...faults.map((f) => element("li", `Event ${f.seq}: ${f.detail}`)));
  byId("hands").replaceChildren(...round.hands.map(handRow));
  byId("steps").replaceChildren(...round.steps.map((step) => stepRow(step, first.at_ms)));
  byId("duels").replaceChildren(...round.duels.map((duel) => element("li", duel)));
  byId("number").value = round.round;
  byId("slider").value = current;
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === rounds.length - 1;
}

function firstFrom(isReached) {
  const index = rounds.findIndex(isReached);
  return index < 0 ? rounds.length - 1 : index;
}

if (rounds.length > 0) {
  byId("stepper").hidden = false;
  byId("slider").max = rounds.length - 1;
  byId("slider").oninput = (event) => show(Number(event.target.value));
  byId("number").onchange = (event) => show(firstFrom(({ round }) => round >= event.target.value));
  byId("previous").onclick = () => show(current - 1);
  byId("next").onclick = () => show(current + 1);
  document.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && event.target.tagName !== "INPUT") show(current + step);
  };
  const firstFault = start ? 0 : (findings[0]?.seq ?? 0);
  show(firstFrom(({ round, steps }) => round >= start && steps.at(-1).seq >= firstFault));
}
