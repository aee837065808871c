// Where the dock may stand. It must not lie over anything that the visitor cannot scroll clear of it.

import { windowHeight } from "./builtins.js";
import { box, viewport } from "./dom.js";

export const ROW_HEIGHT = 48;
// Points this far apart miss no control that a finger could hit.
const STEP = 16;
// How far up the screen each may be lifted.
const HIGHEST_ROW = 0.3;
const HIGHEST_HANDLE = 0.7;
const CONTROL =
  "a[href],button,input,select,textarea,summary,label,iframe,video[controls],[onclick],[contenteditable]," +
  "[role=button],[role=link],[role=tab]";
const DIALOG = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";

/**
 * `lift` is in the dock's own pixels, which do not grow with a pinch.
 * @typedef {{form: "row" | "handle" | "none", lift: number, isAcross?: boolean}} Place
 */

/**
 * The best place that is free: the row at the foot or above the site's own bar, or else the handle on either side.
 * @param {Element} host
 * @param {{wantsRow: boolean, isRightToLeft: boolean, foot: number, side: number}} wishes The last two are the safe area.
 * @returns {Place}
 */
export function findPlace(host, { wantsRow, isRightToLeft, foot, side }) {
  if (document.fullscreenElement || document.querySelector(":modal")) return { form: "none", lift: 0 };
  const { offsetLeft, offsetTop, width, height, scale } = viewport();
  const floor = offsetTop + height;

  /** @type {(left: number, right: number, highest: number, isStrict: boolean) => number | undefined} */
  function freeLift(left, right, highest, isStrict) {
    /** @type {Map<Element, number>} */
    const tops = new Map();
    for (let bottom = floor; floor - bottom <= highest * height;) {
      const ceiling = bottom - (ROW_HEIGHT + (bottom === floor ? foot : 0)) / scale;
      let top = Infinity;
      for (const y of spread(ceiling, bottom, scale)) {
        for (const x of spread(left, right, scale)) {
          const element = topmost(x, y, host);
          if (!element) continue;
          if (!tops.has(element)) tops.set(element, obstacleTop(element, isStrict));
          top = Math.min(top, tops.get(element) ?? top);
        }
      }
      if (top === Infinity) return (floor - bottom) * scale;
      bottom = Math.min(top, bottom) - 6 / scale;
    }
    return undefined;
  }

  const rowLift = wantsRow ? freeLift(offsetLeft, offsetLeft + width, HIGHEST_ROW, true) : undefined;
  if (rowLift !== undefined) return { form: "row", lift: rowLift };
  const [inset, size] = [side / scale, ROW_HEIGHT / scale];
  for (const isStrict of [true, false]) {
    for (const isAcross of [false, true]) {
      const left = isAcross === isRightToLeft ? offsetLeft + width - inset - size : offsetLeft + inset;
      const lift = freeLift(left, left + size, HIGHEST_HANDLE, isStrict);
      if (lift !== undefined) return { form: "handle", lift, isAcross };
    }
  }
  return { form: "none", lift: 0 };
}

/**
 * A page that is zoomed, or laid out for a desktop, must not take the dock along. On any other, the browser keeps
 * the dock at the foot more smoothly than a script could.
 * @param {HTMLElement} dock
 */
export function followScreen(dock) {
  const { offsetLeft, offsetTop, width, height, scale } = viewport();
  const { style } = dock;
  style.setProperty("--screen", `${height * scale}px`);
  style.inset = style.width = style.transform = "";
  const line = box(dock);
  if (Math.abs(scale - 1) < 0.01 && Math.abs(line.width - width) < 1 && line.top < windowHeight() + 1) return;
  style.inset = "0 auto auto 0";
  style.width = `${width * scale}px`;
  // On a right-to-left page that is wider than the screen, what is fixed does not start at the window's edge.
  style.transform = `translate(${offsetLeft - box(dock).left}px,${offsetTop + height}px) scale(${1 / scale})`;
}

/** Whether the page can be made longer by the row's height, so that its last line can be scrolled clear. */
export function hasRoomAtEnd() {
  const root = document.documentElement;
  return (
    getComputedStyle(root).display === "block" && /^(none|normal)$/.test(getComputedStyle(root, "::after").content)
  );
}

/** @type {(from: number, to: number, scale: number) => number[]} */
function spread(from, to, scale) {
  const gaps = Math.max(Math.floor(((to - from) * scale) / STEP) - 1, 1);
  const edge = 3 / scale;
  return Array.from({ length: gaps + 1 }, (_, n) => from + edge + ((to - from - 2 * edge) * n) / gaps);
}

/** @type {(x: number, y: number, host: Element) => Element | undefined} */
function topmost(x, y, host) {
  let element = document.elementsFromPoint(x, y).find((one) => one !== host);
  while (element?.shadowRoot) {
    const root = element.shadowRoot;
    const inner = root.elementsFromPoint(x, y).find((one) => one.getRootNode() === root);
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * The top edge of what must stay free for this element's sake, or infinity if it may be covered.
 * @param {Element} element
 * @param {boolean} isStrict Whether a whole banner or drawer must stay free, and not only its controls.
 */
function obstacleTop(element, isStrict) {
  const lineage = lineageOf(element);
  if (lineage.some((one) => one.matches(DIALOG) && isPinned(one))) {
    return Math.min(...lineage.filter((one) => one.matches(DIALOG)).map((one) => box(one).top));
  }
  const control = lineage.findLast((one) => isControl(one) && !fillsWindow(one));
  const pinned = lineage.findIndex((one) => isPinned(one) && !holdsThePage(one));
  if (pinned < 0)
    return control && (control.matches(":focus") || !canScrollClear(lineage)) ? box(control).top : Infinity;
  const panel = lineage.slice(0, pinned + 1).findLast((one) => !fillsWindow(one));
  const obstacle = isStrict ? panel : control;
  return obstacle ? box(obstacle).top : Infinity;
}

/**
 * An element and those that it is drawn in, up to but without the root.
 * @param {Element} element
 */
function lineageOf(element) {
  const lineage = [];
  for (let node = element; node && node !== document.documentElement;) {
    lineage.push(node);
    node = node.assignedSlot ?? node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode).host;
  }
  return lineage;
}

/** @param {Element} element */
const isControl = (element) => element.matches(CONTROL) || getComputedStyle(element).cursor === "pointer";

/** @param {Element} element */
function isPinned(element) {
  const { position, top, bottom } = getComputedStyle(element);
  // What sticks to the top is just passing by, until it gets there.
  const sticks = bottom !== "auto" || box(element).top < Number.parseFloat(top) + 2;
  return position === "fixed" || (position === "sticky" && sticks);
}

/** @param {Element} element */
function fillsWindow(element) {
  const { width, height } = box(element);
  return width > 0.9 * document.documentElement.clientWidth && height > 0.9 * viewport().height * viewport().scale;
}

/**
 * An application may fix all of itself to the window, and scroll inside that.
 * @param {Element} element
 */
const holdsThePage = (element) =>
  fillsWindow(element) && 2 * element.getElementsByTagName("*").length > document.body.getElementsByTagName("*").length;

/** @param {Element[]} lineage */
function canScrollClear(lineage) {
  const panes = lineage.filter((one) => /auto|scroll/.test(getComputedStyle(one).overflowY));
  const { offsetTop, height } = viewport();
  const page = document.scrollingElement;
  if (page && !lineage.some(isPinned) && page.scrollHeight - page.scrollTop - offsetTop - height >= STEP) return true;
  return panes.some((pane) => pane.scrollHeight - pane.scrollTop - pane.clientHeight >= STEP);
}
