/**
 * Views are functions from state to plain descriptions of nodes. `redraw` calls them again and
 * changes only what differs, so focus, typing and animations survive. Strings become text nodes.
 */

import { keepingFocus } from "./focus.js";

/**
 * @typedef {Record<string, any>} Props Attributes, `on…` handlers, `key`, `style` as an object,
 *   and `after`, which is given the element after each draw.
 * @typedef {{tag: string, props: Props, children: (Sketch | string)[]}} Sketch
 * @typedef {Sketch | string | number | boolean | null | undefined | Children} Child
 * @typedef {Child[]} Children
 */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, Sketch>} */
const drawn = new WeakMap();
/** @type {(() => void)[]} */
const afterDraw = [];
let draw = () => {};
let isDue = false;

/**
 * @param {string} selector a tag with any classes, as in "button.primary"
 * @param {Props} [props]
 * @param {Children} children
 * @returns {Sketch}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, props.class].filter(Boolean).join(" ") || undefined;
  return { tag, props: { ...props, class: className }, children: flatten(children) };
}

/** @param {Child} child @returns {(Sketch | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (typeof child === "number") return [String(child)];
  return child && child !== true ? [child] : [];
}

/**
 * Joins the names whose conditions hold.
 * @param {Record<string, unknown>} conditions
 */
export function classNames(conditions) {
  return Object.keys(conditions)
    .filter((className) => conditions[className])
    .join(" ");
}

/** @param {Element} root @param {() => Child} view */
export function mount(root, view) {
  draw = () => {
    isDue = false;
    keepingFocus(root, () => {
      patchChildren(root, flatten(view()));
      for (const step of afterDraw.splice(0)) step();
    });
  };
  draw();
}

export function redraw() {
  if (!isDue) queueMicrotask(draw);
  isDue = true;
}

/**
 * Returns what a node is matched by between draws.
 * @param {Sketch | string | undefined} sketch
 */
function identity(sketch) {
  if (typeof sketch !== "object") return "#text";
  const { key, class: className } = sketch.props;
  return `${sketch.tag} ${key ?? className?.split(" ")[0]}`;
}

/** @param {Element} parent @param {(Sketch | string)[]} sketches */
function patchChildren(parent, sketches) {
  const spare = [...parent.childNodes].map((node) => ({ node, id: identity(drawn.get(node)) }));
  const nodes = sketches.map((sketch) => {
    const id = identity(sketch);
    const at = spare.findIndex((old) => old.id === id);
    return patch(at < 0 ? create(parent, sketch) : spare.splice(at, 1)[0].node, sketch);
  });
  for (const { node } of spare) node.remove();
  nodes.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  });
}

/** @param {Element} parent @param {Sketch | string} sketch */
function create(parent, sketch) {
  if (typeof sketch === "string") return document.createTextNode(sketch);
  if (sketch.tag === "svg" || parent.namespaceURI === SVG) {
    return document.createElementNS(SVG, sketch.tag);
  }
  return document.createElement(sketch.tag);
}

/** @param {Node} node @param {Sketch | string} sketch */
function patch(node, sketch) {
  if (typeof sketch === "string") {
    if (node.nodeValue !== sketch) node.nodeValue = sketch;
    return node;
  }
  const before = drawn.get(node);
  if (before === sketch) return node;
  const element = /** @type {HTMLElement} */ (node);
  drawn.set(node, sketch);
  for (const prop of Object.keys({ ...before?.props, ...sketch.props })) {
    if (sketch.props[prop] !== before?.props[prop]) setProp(element, prop, sketch.props[prop]);
  }
  patchChildren(element, sketch.children);
  if (sketch.props.after) afterDraw.push(() => sketch.props.after(element));
  return node;
}

/** @param {HTMLElement} element @param {string} prop @param {any} value */
function setProp(element, prop, value) {
  if (prop === "key" || prop === "after") return;
  if (prop.startsWith("on")) {
    Reflect.set(element, prop, value && redrawing(value));
  } else if (prop === "style") {
    // The content policy allows styles that are set this way, and forbids the attribute.
    for (const rule in value) element.style.setProperty(rule, value[rule]);
  } else if (prop === "value" && element instanceof HTMLInputElement) {
    element.value = value ?? "";
  } else if (value === undefined || (value === false && !prop.startsWith("aria-"))) {
    element.removeAttribute(prop);
  } else {
    element.setAttribute(prop, value === true && !prop.startsWith("aria-") ? "" : String(value));
  }
}

/** @param {(happening: Event) => unknown} handler */
function redrawing(handler) {
  return (/** @type {Event} */ happening) => {
    handler(happening);
    redraw();
  };
}
