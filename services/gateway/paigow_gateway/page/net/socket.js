/** The tab's one WebSocket. It reopens by itself; calls that were on it fail as UNAVAILABLE. */

import { redraw } from "../ui/dom.js";
import { BriefWatch } from "./brief.js";
import { decode } from "./protobuf.js";
import { Refusal } from "./refusal.js";

/** The gateway sends something every five seconds. */
const SILENCE_MS = 15_000;
const CHECK_MS = 2000;

/**
 * @typedef {{resolve: (answer: any) => void, reject: (refusal: Refusal) => void, onUpdate?:
 * (update: any) => void, brief?: BriefWatch}} Pending
 */

/** @type {WebSocket | null} */
let socket = null;
/** @type {Map<number, Pending>} */
const pending = new Map();
/**
 * Frames for a socket that is still opening.
 * @type {string[]}
 */
const unsent = [];
let lastId = 0;
let heardAt = 0;
let failures = 0;
let retryTimer = 0;
/** @type {(() => void)[]} */
const connectionListeners = [];
/** @type {((update: pb.WatchTableResponse) => void)[]} */
const tableListeners = [];

export const isOffline = () => failures > 0;

/** @param {() => void} listener called each time that the socket opens */
export function whenConnected(listener) {
  connectionListeners.push(listener);
}

/** @param {typeof tableListeners[number]} listener given each update with events or chat */
export function whenTableChanges(listener) {
  tableListeners.push(listener);
}

/**
 * Returns the pause before a retry. Jitter keeps a restarted server's players from all returning at
 * once.
 * @param {number} tries
 */
export function pauseMs(tries) {
  return Math.min(2000, 100 * 2 ** tries) * (0.5 + Math.random() / 2);
}

export function stayConnected() {
  connect();
  setInterval(checkForSilence, CHECK_MS);
  // A phone that slept comes back with a socket that looks open and is not.
  document.addEventListener("visibilitychange", checkForSilence);
  window.addEventListener("online", connect);
  window.addEventListener("offline", checkForSilence);
}

function connect() {
  if (socket) return;
  clearTimeout(retryTimer);
  const url = new URL("socket", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const opening = (socket = new WebSocket(url));
  heardAt = Date.now();
  opening.onopen = () => {
    failures = 0;
    for (const frame of unsent.splice(0)) opening.send(frame);
    for (const listener of connectionListeners) listener();
    redraw();
  };
  opening.binaryType = "arraybuffer";
  opening.onmessage = ({ data }) =>
    typeof data === "string" ? receive(JSON.parse(data)) : receiveBinary(new Uint8Array(data));
  opening.onclose = drop;
}

function checkForSilence() {
  if (socket && Date.now() - heardAt > SILENCE_MS) drop();
}

function drop() {
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  unsent.length = 0;
  for (const call of pending.values()) call.reject(new Refusal("UNAVAILABLE"));
  pending.clear();
  retryTimer = setTimeout(connect, pauseMs(failures++));
  redraw();
}

/**
 * @param {{id: number, update?: any, response?: object, error?: {reason: string, metadata:
 * Record<string, string>}}} frame
 */
function receive({ id, update, response, error }) {
  heardAt = Date.now();
  const call = pending.get(id);
  if (!call) return;
  if (update) {
    call.onUpdate?.(update);
    if (update.events?.length || update.chat?.length) {
      for (const listener of tableListeners) listener(update);
    }
    redraw();
    return;
  }
  pending.delete(id);
  if (error) call.reject(new Refusal(error.reason, error.metadata));
  else call.resolve(response);
}

/** @param {Uint8Array} frame */
function receiveBinary(frame) {
  const { deliveries, answers } = decode("PlayResponse", frame);
  for (const { tags, update } of deliveries) {
    const [id, call] = [tags[0], pending.get(tags[0])];
    // A fault in drawing one update must not cost the next, whose changes build on it.
    try {
      if (call) receive({ id, update: (call.brief ??= new BriefWatch()).whole(update) });
    } catch (error) {
      reportError(error);
    }
  }
  for (const { tag, ...result } of answers) {
    receive({ id: tag, response: Object.values(result)[0] ?? {} });
  }
}

/** @param {object} frame */
function write(frame) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
  else if (socket) unsent.push(JSON.stringify(frame));
}

/**
 * Makes one attempt at a call. A watch resolves when it ends, or when `signal` aborts it.
 * @template {keyof Answers} Name
 * @param {Name} call
 * @param {object} request
 * @param {string} token
 * @param {{onUpdate: (update: Answers[Name]) => void, signal: AbortSignal}} [watch]
 * @returns {Promise<Answers[Name]>}
 */
export function send(call, request, token, watch) {
  if (!socket || watch?.signal.aborted) return Promise.reject(new Refusal("UNAVAILABLE"));
  const id = ++lastId;
  const cancel = () => {
    pending.get(id)?.resolve({});
    if (pending.delete(id)) write({ id, cancel: true });
  };
  watch?.signal.addEventListener("abort", cancel);
  return new Promise((resolve, reject) => {
    pending.set(id, { resolve, reject, onUpdate: watch?.onUpdate });
    // A gateway that does not know `binary` answers in JSON, as it does for the other services.
    write({ id, call, token, request, binary: call.startsWith("TableService/") || undefined });
  }).finally(() => watch?.signal.removeEventListener("abort", cancel));
}
