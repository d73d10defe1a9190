/** Keeps a reader's place in the chat: at the newest line, or at the one that they scrolled to. */

/** Zoomed pages scroll by fractions of a pixel, and never quite reach the end. */
const NEAR_END_PX = 4;

export class ChatScroll {
  /**
   * The top line in sight and how far it is scrolled past, or null while following the newest. It is
   * a line and not a distance, because old lines are dropped from the top.
   * @type {{line: string | undefined, pastPx: number} | null}
   */
  #place = null;
  /** @type {HTMLElement | undefined} */
  #log;
  #knownTop = 0;
  /** A phone that is turned wraps the lines anew, with no draw. */
  #resizes = new ResizeObserver(() => this.#log?.isConnected && this.restore(this.#log));

  get isFollowing() {
    return this.#place === null;
  }

  /** Notes where the reader has scrolled to. A scroll's event can come after the next draw. */
  notePlace() {
    const log = this.#log;
    if (!log?.isConnected || log.scrollTop === this.#knownTop) return;
    const top = (this.#knownTop = log.scrollTop);
    const first = linesOf(log).find((line) => line.offsetTop + line.offsetHeight > top);
    const isAtEnd = log.scrollHeight - log.clientHeight - top <= NEAR_END_PX;
    this.#place =
      isAtEnd || !first ? null : { line: first.dataset.line, pastPx: top - first.offsetTop };
  }

  /** @param {HTMLElement} log as just drawn, each line with its `data-line` */
  restore(log) {
    const end = log.scrollHeight - log.clientHeight;
    const line = linesOf(log).find(({ dataset }) => dataset.line === this.#place?.line);
    const top = !this.#place ? end : line ? line.offsetTop + this.#place.pastPx : 0;
    // Setting it for nothing would stop a finger's fling.
    if (Math.abs(log.scrollTop - top) >= 1) log.scrollTop = top;
    if (!end && log.childElementCount) this.#place = null;
    if (log !== this.#log) {
      this.#resizes.disconnect();
      this.#resizes.observe(log);
    }
    [this.#log, this.#knownTop] = [log, log.scrollTop];
  }

  follow() {
    this.notePlace();
    this.#place = null;
  }

  focus() {
    this.#log?.focus({ preventScroll: true });
  }
}

/** @param {HTMLElement} log */
const linesOf = (log) => /** @type {HTMLElement[]} */ ([...log.children]);
