// Carries out a plan. The rules that this file keeps:
//
// - One plan is in force at a time. Applying another undoes its edits first, and leaves the marks for the new one.
// - Reverting leaves the page as the site made it, may be done any number of times, and may come while it loads.
// - A plan that comes with the page has each edit checked in the frame in which its elements arrive, before the paint.
// - A late plan shifts nothing on the screen, and does its work in short tasks.

import { isSupported } from "./builtins.js";
import { adoptStyle, FOLD, isLoading, on, onRewrite, whenParsed } from "./dom.js";
import { startFolds } from "./folds.js";
import HIGHLIGHTS_STYLE from "./highlights.css";
import { removeMarks } from "./marks.js";
import PAGE_STYLE from "./page.css";
import { startRises } from "./rises.js";

// A late plan starts no further step in a task that has run this long.
const TASK_MS = 4;
const DARK = `[${FOLD}],[data-proteus-moved]{--proteus-paper:#1c2333;--proteus-ink:#eceff6}`;

/**
 * Empty, except in the script for pages that were made only for desktops.
 * @type {Partial<Reflow>}
 */
export const reflow = {};

/** @type {AbortController | undefined} */
let inForce;

/**
 * @param {Plan} plan
 * @param {{isLate?: boolean, closed?: HTMLElement[]}} options A late plan is for a page that is on the screen already.
 *   `closed` are the elements that were folded there a moment ago, and may stay so.
 * @returns {Edits}
 */
export function apply(plan, { isLate = false, closed = [] } = {}) {
  inForce?.abort();
  const controller = new AbortController();
  const { signal } = controller;
  inForce = controller;

  // The rest of the HTML, with its marks, may arrive after the plan was reverted.
  const unmarkTheRest = () => whenParsed(() => inForce === controller && removeMarks());
  function revert() {
    if (signal.aborted) return;
    controller.abort();
    removeMarks();
    if (isLoading()) unmarkTheRest();
  }

  adoptStyle(signal)(PAGE_STYLE + HIGHLIGHTS_STYLE);
  const setTheme = adoptStyle(signal);
  const folds = startFolds(plan.folds, signal);
  const rises = startRises(plan.rises, isLate, signal);
  // Light text means a dark page.
  const chooseTheme = () => {
    const [, green] = getComputedStyle(document.body).color.match(/[\d.]+/g) ?? [];
    setTheme(Number(green) > 150 ? DARK : "");
  };

  /** @param {() => void} settle */
  function editAsParsed(settle) {
    if (signal.aborted) return settle();
    if (document.body && !reflow.isWaiting?.()) {
      chooseTheme();
      folds.checkArrived();
      rises.advance();
    }
    if (isLoading() || reflow.isWaiting?.()) requestAnimationFrame(() => editAsParsed(settle));
    else settle();
  }
  // The site's own scripts and late styles may have changed what was checked.
  function checkAgain() {
    // In this order, a fold that has not been checked yet is checked once.
    if (!signal.aborted && !reflow.isWaiting?.()) folds.checkAll();
    editAsParsed(() => {});
  }
  async function editLate() {
    await new Promise((parsed) => whenParsed(() => parsed(undefined)));
    let taskEnds = 0;
    for (const step of [chooseTheme, ...folds.lateSteps(), ...rises.lateSteps()]) {
      if (performance.now() >= taskEnds) {
        await new Promise((next) => setTimeout(next));
        taskEnds = performance.now() + TASK_MS;
      }
      if (signal.aborted) return;
      step();
    }
  }
  /** @returns {Promise<void>} */
  function editEarly() {
    folds.markParsed();
    on(self, "load", checkAgain, { signal, capture: false });
    return new Promise((settle) =>
      isLoading() ? requestAnimationFrame(() => editAsParsed(settle)) : editAsParsed(settle),
    );
  }

  if (closed.length) {
    chooseTheme();
    folds.closeAgain(closed);
  }
  if (!isSupported) revert();
  onRewrite(revert, signal);
  return {
    revert,
    signal,
    settled: signal.aborted ? Promise.resolve() : isLate ? editLate() : editEarly(),
    folds: folds.closed,
    moves: rises.moves,
    jumps: rises.jumps,
    setFold: folds.set,
    setRise: rises.set,
  };
}
