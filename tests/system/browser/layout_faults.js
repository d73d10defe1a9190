// Lists what is wrong with the page's layout as it stands, in sentences.
() => {
  const SLACK = 0.6;
  const LEAST_TARGET = 24;
  const CONTROLS = "button, a, input, select";
  // These must all be in sight at once, and apart.
  const PARTS = `.top-bar :is(a, button), #app > :not(header, main, dialog, .spoken, .notices),
    .table-bar :is(a, button, h1, .tag), .plate, .empty-seat, .hidden-cards,
    .felt .setting-row, .shown-names, .seat-note > *, .middle > *, .slots, .hand-name, .prompt,
    .bet-box > *, .actions :is(a, button)`;
  // Their words must be whole. Names may be cut short.
  const WORDED = `.dock:not(:has(.settled)) .prompt, .state, .leaver, .deal, .empty-seat, .wallet,
    .actions :is(a, button), dialog, .dialog-body, .last-round, .chat`;
  // What floats may lie over the rest for a while, but never over these.
  const FLOATING = ".notice, .banner > *";
  const UNCOVERED = `.top-bar :is(.icon, img), .way-back > strong, .aways, .reports, .countdown, .deal,
    .slots, .prompt, .actions`;

  const faults = [];
  const layer = document.querySelector("dialog[open]") ?? document.body;
  const named = (element) =>
    `${element.localName}.${element.className} "${element.textContent.slice(0, 20)}"`;
  const showing = (selector) =>
    [...layer.querySelectorAll(selector), ...(layer.matches(selector) ? [layer] : [])].filter(
      (element) => element.getBoundingClientRect().height > 1 && getComputedStyle(element).opacity !== "0",
    );
  const boxOf = (element) => {
    if (!element.matches(".hand-name")) return element.getBoundingClientRect();
    // Its words may be wider than its box.
    const words = new Range();
    words.selectNodeContents(element);
    return words.getBoundingClientRect();
  };
  const isWithin = (box, { left, top, right, bottom }) =>
    Math.max(left - box.left, top - box.top, box.right - right, box.bottom - bottom) <= SLACK;
  const overlap = (a, b) =>
    Math.min(
      Math.min(a.right, b.right) - Math.max(a.left, b.left),
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
    );
  // A phone's innerWidth grows to hold whatever overflows.
  const { clientWidth, clientHeight, scrollWidth } = document.documentElement;
  const screen = { left: 0, top: 0, right: clientWidth, bottom: clientHeight };

  scrollTo(0, 0);
  if (scrollWidth > clientWidth) faults.push("the page scrolls sideways");
  const parts = showing(`${PARTS}, dialog`).map((element) => [element, boxOf(element)]);
  for (const [at, [element, box]] of parts.entries()) {
    if (!isWithin(box, screen)) faults.push(`${named(element)} is off the screen`);
    for (const [other, otherBox] of parts.slice(at + 1)) {
      const isNested = element.contains(other) || other.contains(element);
      if (!isNested && overlap(box, otherBox) > SLACK)
        faults.push(`${named(element)} overlaps ${named(other)}`);
    }
  }
  for (const floater of showing(FLOATING)) {
    if (!isWithin(boxOf(floater), screen)) faults.push(`${named(floater)} is off the screen`);
    for (const other of showing(`${UNCOVERED}, ${FLOATING}`))
      if (other !== floater && overlap(boxOf(floater), boxOf(other)) > SLACK)
        faults.push(`${named(floater)} covers ${named(other)}`);
  }
  for (const hands of showing(".two-hands")) {
    const [fifth, sixth] = [...hands.querySelectorAll(".card")].slice(4).map(boxOf);
    if (sixth.left - fifth.right < 12) faults.push("five cards and two read as seven");
  }
  for (const title of showing(".way-back bdi"))
    if (title.clientWidth < Math.min(title.scrollWidth, 64))
      faults.push(`${named(title)} is too short to tell the table`);
  for (const element of showing(WORDED)) {
    const scrolls = getComputedStyle(element).overflowY === "auto";
    const isTall = !scrolls && element.scrollHeight > element.clientHeight + 2;
    if (isTall || element.scrollWidth > element.clientWidth + 1)
      faults.push(`${named(element)} cannot hold its words`);
  }
  for (const line of showing(".plate-figures")) {
    // Beside a result, the rest may give way.
    const news = line.querySelector(".gain, .state");
    for (const figure of news ? [news] : line.children)
      if (!isWithin(boxOf(figure), boxOf(line))) faults.push(`${named(figure)} is cut off`);
  }

  for (const control of showing(CONTROLS)) {
    const mustBeInSight = control.closest(".top-bar, .stage, .dialog-head, .away > button");
    if (!mustBeInSight) control.scrollIntoView({ block: "center" });
    // A link in a sentence may wrap, and leave the middle of its whole box empty.
    const box = control.getClientRects()[0];
    const hit = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    if (!control.contains(hit))
      faults.push(`${named(control)} is under ${hit ? named(hit) : "the screen's edge"}`);
    if (mustBeInSight && Math.min(box.width, box.height) < LEAST_TARGET)
      faults.push(`${named(control)} is too small to tap`);
    if (!mustBeInSight) scrollTo(0, 0);
  }
  for (const scroller of showing(".last-round, .dialog-body, #app > *")) scroller.scrollTop = 0;
  return faults;
};
