// The sensor's clock: which blocks are in view or under the mouse, and for how long.
// It knows blocks by key and never reads their text. Nothing runs while nothing happens.

import { windowHeight, windowWidth } from "./builtins.js";
import { afterPaint, box, closedFolds, FOLD_HEIGHT, on, onRewrite, viewport, whenParsed } from "./dom.js";
import { blockNodes } from "./marks.js";
import { readingProgress, watchReading } from "./paragraphs.js";
import { flush, forgetLayout, noteMeasured, report } from "./reports.js";
import { depth } from "./scrolling.js";
import { served } from "./served.js";

// Beyond this long without any input, time is passive.
const ACTIVE_MS = 60000;
const SURVEY_MS = 100;
// People scroll what they read into this band of the window, as far as the page lets them.
const BAND_TOP = 0.15;
const BAND_BOTTOM = 0.55;

/**
 * @typedef {"visibility" | "mouse_over" | "mouse_same_y"} State
 * @typedef {object} Block
 * @property {string} key
 * @property {string | undefined} parent
 * @property {number} estimate Its height, as the proxy guessed it.
 * @property {HTMLElement[]} nodes
 * @property {Totals} totals
 * @property {Record<State, boolean>} states
 * @property {number} top
 * @property {number} bottom
 * @property {number} side -1 above the window, 0 in view and 1 below. NaN if it cannot be read.
 * @property {number} focus How far it lies in the reading band, from 0 to 1.
 * @property {number} focusSeconds
 * @property {boolean} [floats]
 * @property {boolean} [isFirst]
 * @property {boolean} [isSeenWhole]
 * @typedef {{element: Element, hidden: number}} Folded `hidden` is the height that the fold spares.
 */

/** @type {State[]} */
const STATES = ["visibility", "mouse_over", "mouse_same_y"];

/**
 * The page itself is counted like a block.
 * @type {{totals: Totals}}
 */
export const wholePage = { totals: {} };
/**
 * Where the gestures say what the sensor cannot see: the mouse's place, and the link that was last tapped.
 * @type {{mouse?: {x: number, y: number}, link?: {tap: Tap, until: number}}}
 */
export const hands = {};

/** @type {Block[]} */
let blocks = [];
/** @type {AbortController | undefined} */
let sensing;
let screensSeen = 0;
// The reading band, as shares of the window's height.
let band = { from: BAND_TOP, to: BAND_BOTTOM };
let lastInput = 0;
let lastSurvey = 0;
let surveyTimer = 0;
let isOnShow = false;
let isLeaving = false;
/**
 * As of the last survey. Asking again as the page is left would make the browser restyle all of it.
 * @type {{screens: number, spared: number, folds: Folded[], scale: number, width: number, height: number} | undefined}
 */
let geometry;

export const allBlocks = () => blocks;
export const visibleBlocks = () => blocks.filter(({ states }) => states.visibility);

/**
 * Blocks nest, so this finds a block along with its parents.
 * @param {EventTarget | null | undefined} target
 */
export const blocksHolding = (target) =>
  target instanceof Node ? blocks.filter(({ nodes }) => nodes.some((own) => own.contains(target))) : [];

/**
 * @param {Measure} measure
 * @param {{totals: Totals}[]} counted
 */
export function add(measure, counted, amount = 1) {
  if (served.off?.includes(measure)) return;
  for (const { totals } of counted) totals[measure] = (totals[measure] ?? 0) + amount;
}

/**
 * Starts with fresh totals. Any earlier sensing ends first.
 * @param {ListedBlock[]} listed
 * @param {AbortSignal} until Ends the sensing, with a last report.
 */
export function startSensor(listed, until) {
  if (until.aborted) return;
  sensing?.abort();
  const controller = new AbortController();
  const { signal } = controller;
  sensing = controller;
  on(until, "abort", () => controller.abort(), { signal });
  wholePage.totals = {};
  hands.link = geometry = undefined;
  screensSeen = 0;
  isOnShow = false;
  forgetLayout();
  watchReading(signal);

  // After the first paint, when the layout is there to be read.
  const begin = () => whenParsed(() => afterPaint(() => signal.aborted || findBlocks(listed)));
  begin();
  onRewrite(begin, signal);

  const resume = () => {
    noteInput();
    survey();
  };
  on(document, "visibilitychange", () => (document.hidden ? isOnShow && flush() : resume()), { signal });
  // Safari may leave a page without saying that it is hidden.
  const leave = () => {
    isLeaving = true;
    if (isOnShow) flush();
  };
  on(self, "pagehide", leave, { signal });
  // This comes when the page has loaded, and when it returns from the browser's cache.
  const comeBack = () => {
    isLeaving = false;
    noteInput();
  };
  on(self, "pageshow", comeBack, { signal });
  on(signal, "abort", () => {
    if (blocks.length) flush();
    blocks = [];
  });
}

/** Ends the sensing without a last report. */
export function discardMeasures() {
  blocks = [];
  sensing?.abort();
}

/** @param {ListedBlock[]} listed */
function findBlocks(listed) {
  const marked = blockNodes();
  // A document that is written anew has other nodes for the same blocks, or none.
  if (blocks.length) {
    for (const block of blocks) block.nodes = marked.get(block.key) ?? block.nodes;
    return;
  }
  blocks = listed
    .map(([key, parent, estimate]) => ({
      key,
      parent: listed[parent]?.[0],
      estimate,
      nodes: marked.get(key) ?? [],
      totals: {},
      states: { visibility: false, mouse_over: false, mouse_same_y: false },
      top: 0,
      bottom: 0,
      side: NaN,
      focus: 0,
      focusSeconds: 0,
    }))
    .filter(({ nodes }) => nodes.length);
  // A bar or a panel that floats is always in view, which says nothing. A frame around the whole page is larger.
  for (const node of blocks.map(({ nodes }) => nodes[0])) {
    const floats = /fixed|sticky/.test(getComputedStyle(node).position);
    if (floats && node.offsetWidth * node.offsetHeight < (windowWidth() * windowHeight()) / 2) {
      for (const block of blocks) block.floats ||= node.contains(block.nodes[0]);
    }
  }
  noteInput();
  survey();
  noteSought(location.hash);
}

/**
 * Following a link to a section is use of that section.
 * @param {string} hash
 */
export function noteSought(hash) {
  const name = new URLSearchParams(`n=${hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("n");
  /** @type {Element | null | undefined} */
  let target = name ? (document.getElementById(name) ?? document.getElementsByName(name)[0]) : null;
  // An empty anchor stands for what follows it.
  while (target && !target.textContent?.trim()) target = target.nextElementSibling ?? target.parentElement;
  const key = blocksHolding(target).pop()?.key;
  if (key) report({ type: "sought", key });
}

export function noteInput() {
  if (!blocks.length) return;
  // A silence has to be booked before it is broken.
  if (performance.now() - lastInput > ACTIVE_MS) survey();
  lastInput = performance.now();
  surveyTimer ||= setTimeout(survey, SURVEY_MS);
  noteMeasured(0);
}

/** Books the time since the last survey, and then looks at the page again. */
export function survey() {
  clearTimeout(surveyTimer);
  surveyTimer = 0;
  const now = performance.now();
  if (isOnShow) bookTime(now);
  lastSurvey = now;
  // A document that is being written anew has no body for a while.
  isOnShow = !!document.body && !document.hidden && !isLeaving && blocks.length > 0;
  if (!isOnShow) return;
  const folds = closedFolds();
  measurePage(folds);
  const underMouse = hands.mouse ? blocksHolding(document.elementFromPoint(hands.mouse.x, hands.mouse.y)) : [];
  for (const block of blocks) lookAt(block, folds, underMouse.includes(block));
}

/** @param {number} now */
function bookTime(now) {
  const active = Math.max(Math.min(now, lastInput + ACTIVE_MS) - lastSurvey, 0) / 1000;
  add("active_seconds", [wholePage], active);
  add("passive_seconds", [wholePage], Math.max((now - lastSurvey) / 1000 - active, 0));
  for (const state of STATES) {
    const inState = blocks.filter(({ states }) => states[state]);
    add(`${state}_seconds`, inState, active);
  }
  if (served.off?.includes("visibility_seconds")) return;
  for (const block of visibleBlocks()) block.focusSeconds += block.focus * active;
}

/** @param {Element[]} closed */
function measurePage(closed) {
  const { offsetTop, width, height, scale } = viewport();
  const { length, scrolled } = depth();
  screensSeen = Math.max(screensSeen, (scrolled + offsetTop + height) / windowHeight());
  const below = length - scrolled - offsetTop - height;
  band = {
    from: Math.min(BAND_TOP, (scrolled + offsetTop) / height),
    to: Math.max(BAND_BOTTOM, 1 - below / height),
  };
  // A fold's content lies below one line of padding, and the fold itself takes another.
  const folds = closed.map((element) => ({ element, hidden: Math.max(element.scrollHeight - 2 * FOLD_HEIGHT, 0) }));
  const passed = folds.filter(({ element }) => box(element).top + scrolled < (screensSeen - 0.5) * windowHeight());
  const screens = length / windowHeight();
  geometry = { screens, spared: hiddenBy(passed) / windowHeight(), folds, scale, width, height };
}

/**
 * Without `reduce`, to which Prototype gives another meaning.
 * @param {Folded[]} folds
 */
function hiddenBy(folds) {
  let sum = 0;
  for (const { hidden } of folds) sum += hidden;
  return sum;
}

/**
 * @param {Block} block
 * @param {Element[]} folds
 * @param {boolean} isUnderMouse
 */
function lookAt(block, folds, isUnderMouse) {
  const { offsetTop, offsetLeft, width, height } = viewport();
  const floor = offsetTop + height;
  const [first] = block.nodes;
  const { top, left, right } = box(first);
  const { bottom } = box(block.nodes[block.nodes.length - 1]);
  const isOneLine = bottom - top < 2 * FOLD_HEIGHT;
  const isFolded = folds.some((fold) => fold.contains(first) || (isOneLine && first.contains(fold)));
  const canBeRead = !block.floats && !isFolded && bottom > top && right > offsetLeft && left < offsetLeft + width;
  const inView = Math.min(bottom, floor) - Math.max(top, offsetTop);
  const isVisible = canBeRead && inView > Math.min(bottom - top, height) / 2;
  const states = {
    visibility: isVisible,
    mouse_over: isVisible && isUnderMouse,
    mouse_same_y: isVisible && !!hands.mouse && top <= hands.mouse.y && hands.mouse.y < bottom,
  };
  for (const state of STATES) {
    if (!states[state] || block.states[state]) continue;
    add(`${state}_count`, [block]);
    noteMeasured(state === "visibility" ? 1 : 0.1);
  }
  const side = canBeRead ? Math.sign(top - offsetTop) : NaN;
  const inBand = Math.min(bottom, offsetTop + band.to * height) - Math.max(top, offsetTop + band.from * height);
  const focus = inBand > 0 ? Math.min(inBand / Math.min(bottom - top, (BAND_BOTTOM - BAND_TOP) * height), 1) : 0;
  Object.assign(block, { states, top, bottom, focus, side: isVisible ? 0 : side });
  block.isFirst ??= isVisible;
  block.isSeenWhole ||= isVisible && bottom < floor + FOLD_HEIGHT;
}

/** @returns {{measurements?: Measurements, layout?: Layout}} */
export function sensed() {
  survey();
  if (!blocks.length || !geometry) return {};
  const rows = blocks
    .filter(({ totals }) => Object.keys(totals).length)
    .map(({ key, parent, isFirst, isSeenWhole, focusSeconds, totals }) => [
      key,
      {
        parent,
        isFirst: isFirst || undefined,
        isSeenWhole: isSeenWhole || undefined,
        focusSeconds: Number(focusSeconds.toFixed(1)),
        indicators: rounded(totals),
      },
    ]);
  const measurements = {
    amounts: rounded(wholePage.totals),
    blocks: Object.fromEntries(rows),
    screensSeen,
    screens: geometry.screens,
    screensSpared: geometry.spared,
    leftBy: !isOnShow && hands.link && Date.now() < hands.link.until ? hands.link.tap : undefined,
    ...readingProgress(),
  };
  return { measurements, layout: served.phone && document.readyState === "complete" ? layout(geometry) : undefined };
}

/** @param {Totals} totals */
const rounded = (totals) =>
  Object.fromEntries(Object.entries(totals).map(([measure, total]) => [measure, Number(total.toFixed(1))]));

/**
 * In the device's own pixels, and as the site laid the page out, without our folds.
 * @param {NonNullable<typeof geometry>} geometry
 * @returns {Layout}
 */
function layout({ folds, scale, width, height }) {
  const rows = blocks
    .filter(({ nodes }) => nodes[0].isConnected)
    .map(({ key, nodes, top, bottom, estimate }) => {
      const inside = folds.filter(({ element }) => nodes.some((node) => node.contains(element)));
      const unfolded = (bottom - top + hiddenBy(inside)) * Math.min(scale, 1);
      return [key, { height: Math.max(Math.round(unfolded), 0), estimate }];
    });
  return { width: Math.round(width * scale), height: Math.round(height * scale), blocks: Object.fromEntries(rows) };
}
