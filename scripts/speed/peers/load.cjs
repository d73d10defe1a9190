// The load on a peer in Node: tables of 6. A move counts once everyone has confirmed it.
const { setTimeout: sleep } = require("node:timers/promises");

const SEATS = 6;
const TABLES_JOINED_AT_ONCE = 16;
const WARM_UP_MS = 2000;

/** One player's moves, numbered from 1. Each of `witnesses` confirms them in order. */
class Mover {
  constructor(witnesses, onDone) {
    this.confirmed = Array(witnesses).fill(0);
    this.dueTimes = [];
    this.done = 0;
    this.onDone = onDone;
  }

  move(due) {
    this.dueTimes.push(due);
    this.send(this.done + this.dueTimes.length);
  }

  confirm(witness, number) {
    if (number <= this.confirmed[witness]) return;
    this.confirmed[witness] = number;
    for (const all = Math.min(...this.confirmed); this.done < all;) {
      this.done++;
      this.onDone(this, performance.now() - this.dueTimes.shift());
    }
  }
}

async function keepToSchedule(mover, start, period) {
  for (let due = start; ; due += period) {
    await sleep(Math.max(0, due - performance.now()));
    mover.move(Math.min(due, performance.now()));
  }
}

/** `join(table, seat, movers)` connects a player, and returns how they send a move. */
async function load(witnesses, join, rate, seconds, tables) {
  let latencies = [];
  const onDone = (mover, ms) => {
    latencies.push(ms);
    if (!rate) mover.move(performance.now());
  };
  const everyone = [];
  let joined = 0;
  const joinTables = async () => {
    while (joined < tables) {
      const table = joined++;
      const movers = Array.from({ length: SEATS }, () => new Mover(witnesses, onDone));
      for (const [seat, mover] of movers.entries()) mover.send = await join(table, seat, movers);
      everyone.push(...movers);
    }
  };
  await Promise.all(Array.from({ length: TABLES_JOINED_AT_ONCE }, joinTables));
  const period = (1000 * everyone.length) / rate;
  for (const mover of everyone) {
    if (rate) keepToSchedule(mover, performance.now() + Math.random() * period, period);
    else mover.move(performance.now());
  }
  await sleep(WARM_UP_MS);
  latencies = [];
  console.log("measuring");
  await sleep(1000 * seconds);
  latencies.sort((a, b) => a - b);
  const at = (share) => latencies[Math.ceil(share * latencies.length) - 1];
  console.log(JSON.stringify({ moves: latencies.length, p50_ms: at(0.5), p99_ms: at(0.99) }));
}

/** `serve PORT [POSTGRES_URL]`, or `load PORT RATE SECONDS TABLES`. Either runs until it is killed. */
async function main({ serve, witnesses, joiner }) {
  const [mode, port, ...rest] = process.argv.slice(2);
  if (mode === "load") return load(witnesses, joiner(port), ...rest.map(Number));
  await serve(Number(port), ...rest);
  console.log("ready");
}

module.exports = { SEATS, main };
