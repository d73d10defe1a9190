/** Loads the bundles of the screens and dialogs that most visits never need, each from a folder. */

import { Refusal } from "../net/refusal.js";
import { openLoadingDialog } from "./dialog.js";
import { h } from "./dom.js";
import { Loading } from "./loading.js";

/* global ON_DEMAND_DIGESTS */

/**
 * @import { Child } from "./dom.js"
 * @typedef {object} Bundles what each folder's index.js exports
 * @property {typeof import("../on_demand/index.js")} on_demand
 * @property {typeof import("../leaders/index.js")} leaders
 * @property {typeof import("../practice/index.js")} practice
 * @property {typeof import("../progress/index.js")} progress
 * @property {typeof import("../tournaments/index.js")} tournaments
 */

/** @type {Partial<Bundles>} */
const loaded = {};
/** @type {Record<string, Loading>} */
const loadings = {};
let tries = 0;

/** @template {keyof Bundles} Folder @param {Folder} folder */
export const ifLoaded = (folder) => loaded[folder];

/**
 * @template {keyof Bundles} Folder
 * @param {Folder} folder
 * @returns {Promise<Bundles[Folder]>}
 */
export async function onDemand(folder) {
  if (loaded[folder]) return loaded[folder];
  // A browser remembers what an address gave, even a failure, so each try has its own.
  const parts = await import(new URL(`${folder}.js?${tries++}`, location.href).href).catch(() => {
    throw new Refusal("UNAVAILABLE");
  });
  // It uses this bundle's modules, which another release's may not fit.
  if (parts.digest !== ON_DEMAND_DIGESTS[folder])
    throw new Refusal("UNAVAILABLE", { field: "page" });
  if (parts.styles && !loaded[folder]) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(parts.styles);
    document.adoptedStyleSheets.push(sheet);
  }
  return (loaded[folder] ??= parts);
}

/**
 * @template {keyof Bundles} Folder
 * @param {Folder} folder
 * @param {(parts: Bundles[Folder]) => Child} view
 */
export function screenOnDemand(folder, view) {
  if (loaded[folder]) return view(loaded[folder]);
  const loading = (loadings[folder] ??= new Loading());
  if (!loading.hasFailed) loading.run(() => onDemand(folder));
  return h("main.dead-end", {}, loading.view());
}

/**
 * @template {keyof Bundles} Folder
 * @param {Folder} folder
 * @param {string} title
 * @param {(parts: Bundles[Folder]) => (() => Child) | Promise<() => Child>} prepare gives the
 *   body's view
 */
export function openOnDemand(folder, title, prepare) {
  openLoadingDialog(
    title,
    () => onDemand(folder).then(prepare),
    (view) => view(),
  );
}
