// The attributes by which the proxy names a page's blocks.

import { all, FOLD, SIDE } from "./dom.js";

const BLOCK = "data-proteus-block";
const END = "data-proteus-end";
const TARGET = "data-proteus-target";
const MARKS = [BLOCK, END, TARGET, FOLD, "data-proteus-new"];

/**
 * The sensor may look for its blocks after the edits have been reverted.
 * @type {Map<string, HTMLElement[]>}
 */
let unmarked = new Map();

/** @type {(name: string, key: string) => HTMLElement | undefined} */
const marked = (name, key) => all(`[${name}~="${key}"]`)[0];

/**
 * The elements of a block: one, or a run of siblings. Empty until they have been parsed.
 * @param {string} key
 */
export const nodesOf = (key) => run(marked(BLOCK, key), marked(END, key));

/**
 * The element that is to become a block's one line, where the plan came without its folds marked.
 * @param {string} key
 */
export const targetOf = (key) => marked(TARGET, key);

/** The elements of every block, by its key. */
export function blockNodes() {
  const ends = byKey(END);
  const nodes = new Map([...unmarked].filter(([, [first]]) => first.isConnected));
  for (const [key, first] of byKey(BLOCK)) nodes.set(key, run(first, ends.get(key)));
  return nodes;
}

export function removeMarks() {
  unmarked = blockNodes();
  for (const node of all(`${MARKS.map((name) => `[${name}]`)},[id^=proteus-]`)) {
    if (unmarked.get(node.id.replace(/^proteus-|.*/, ""))?.[0] === node) node.removeAttribute("id");
    // A side column's fold is reflow's, and no part of a plan.
    for (const name of MARKS) if (name !== FOLD || !node.hasAttribute(SIDE)) node.removeAttribute(name);
  }
}

/** @param {string} name */
function byKey(name) {
  /** @type {Map<string, HTMLElement>} */
  const nodes = new Map();
  for (const node of all(`[${name}]`)) {
    for (const key of node.getAttribute(name)?.split(" ") ?? []) if (!nodes.has(key)) nodes.set(key, node);
  }
  return nodes;
}

/**
 * @param {HTMLElement | undefined} first
 * @param {HTMLElement | undefined} last
 */
function run(first, last = first) {
  const nodes = [];
  for (let node = first; node; node = /** @type {HTMLElement} */ (node.nextElementSibling)) {
    nodes.push(node);
    if (node === last) break;
  }
  return nodes;
}

/**
 * Names blocks on a page that came without marks.
 * @param {Place[]} places
 * @param {Element[]} elements
 */
export function markBlocks(places, elements) {
  removeMarks();
  /** @type {(name: string, element: Element, key: string) => void} */
  const add = (name, element, key) => element.setAttribute(name, `${element.getAttribute(name) ?? ""} ${key}`.trim());
  for (const { key, first, last, target, isAnchor } of places) {
    const [start, end] = [elements[first], elements[last]];
    if (!start?.isConnected || start.parentNode !== end?.parentNode) continue;
    add(BLOCK, start, key);
    if (end !== start) add(END, end, key);
    if (target !== undefined) add(TARGET, elements[target], key);
    if (isAnchor) start.id ||= `proteus-${key}`;
  }
}
