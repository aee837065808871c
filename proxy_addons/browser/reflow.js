// Reflows a page that was made only for desktops. The rules that this file keeps:
//
// - Reflow belongs to the document, and outlasts the plans of its views.
// - Each pass starts from the site's own layout, and measures, changes and checks it between two paints.
// - A pass over a page that is on show keeps the place of reading where it is.
// - Once it has been undone, only the visitor brings it back, so the page never flips to and fro.

import { isSupported, windowScroll } from "./builtins.js";
import {
  adoptStyle,
  all,
  box,
  closest,
  FOLD,
  isLoading,
  isShown,
  on,
  onRewrite,
  ownerOptsOut,
  SIDE,
  viewport,
  whenParsed,
} from "./dom.js";
import { attend, mustShow, openWhenWanted } from "./folds.js";
import { noteOpened, wasFoundPrivate, wasOpened } from "./memory.js";
import PAGE_STYLE from "./page.css";
import { isPrivateWindow } from "./private.js";
import { prepareCheck, prepareLinkCheck, scrollsSideways } from "./reflow_check.js";
import { decide, raiseText } from "./reflow_rules.js";
import { hasNarrowStyles, isDocument, survey } from "./reflow_survey.js";
import { DESKTOP_WIDTH, fitViewport, hasLostTag, isMadeForPhones, restoreViewport } from "./reflow_viewport.js";
import { mayBeGliding } from "./scrolling.js";
import { watchSecrets } from "./secrets.js";
import { isRestored, served } from "./served.js";

const MARK = "data-proteus-reflow";
const RESTYLES = "style,meta[name=viewport i]:not([data-proteus-ui])";
// A page that is still arriving is painted after this long, or once it has this many elements.
const [LONGEST_WAIT_MS, ENOUGH_ELEMENTS] = [400, 3000];
// Passes take at most this share of the time, however often a page changes.
const SHARE_OF_TIME = 0.1;
const DOUBT_MS = 700;
// Fewer new characters than this are a counter or a clock.
const SOME_TEXT = 80;

// The height keeps the browser from cutting short a scroll position that belongs to the reflowed page.
const HELD = ":root{min-height:1000000px;overflow-anchor:none}";
const HIDDEN = `${HELD}body{opacity:0}`;
const MEASURED = `${HELD}:root{width:${DESKTOP_WIDTH}px;max-width:none;position:relative}`;
const SCROLLING = "display:block;width:auto;max-width:100%;overflow-x:auto;";
// The padding lets the last links be scrolled clear of the dock's handle.
const REFLOWED =
  ":root{width:auto;min-width:0;height:auto;padding-bottom:52px;overflow-y:visible;-webkit-text-size-adjust:100%}" +
  "body{overflow-wrap:break-word;overflow-y:visible}";

/**
 * Important declarations in a layer beat the site's own, and lose to those of folds, whose layer comes first.
 * @param {string} rules
 */
const layered = (rules) => `@layer{@media screen{${rules.replace(/;?}|;/g, (end) => `!important${end}`)}}}`;

/** @returns {Reflow} */
export function startReflow() {
  let running = new AbortController();
  let state = { isWaiting: false, isInForce: false };

  /** @param {boolean} isChosen */
  function begin(isChosen) {
    const own = new AbortController();
    running = own;
    state = run(isChosen, own);
    watchSecrets(() => own.abort(), own.signal);
    onRewrite(() => own.abort(), own.signal);
  }
  const isFrame = served.maybeFrame && top !== self;
  if (isSupported && served.reflow !== false && !isFrame && !wasOpened("original") && !wasFoundPrivate()) {
    begin(!!served.reflow);
    isPrivateWindow().then((isPrivate) => isPrivate && running.abort());
  }
  return {
    isWaiting: () => state.isWaiting,
    isInForce: () => (isMadeForPhones() ? undefined : state.isInForce),
    set(isOn) {
      running.abort();
      if (isOn) begin(true);
    },
  };
}

/**
 * @param {boolean} isChosen The visitor's choice needs no check.
 * @param {AbortController} controller Aborting it undoes everything.
 */
function run(isChosen, controller) {
  const { signal } = controller;
  const state = { isWaiting: isLoading(), isInForce: false };
  /** @type {(() => void) | undefined} */
  let returnToPlace;
  // Ahead of the style sheets, which leave on this signal too.
  on(signal, "abort", () => {
    if (state.isInForce) returnToPlace = notePlace(isKnown, false);
  });
  adoptStyle(signal)(PAGE_STYLE);
  const [setRules, setPassing] = [adoptStyle(signal), adoptStyle(signal)];
  const elements = document.getElementsByTagName("*");
  /** @type {Set<HTMLElement>} */
  const attended = new Set();
  /** @type {WeakSet<Node>} */
  let surveyed = new WeakSet();
  const isKnown = (/** @type {Element} */ element) => !state.isInForce || surveyed.has(element);
  let [waitsUntil, restsUntil, newChars, width] = [0, 0, 0, 0];
  let [isDue, isInDoubt, wasSideways] = [false, false, false];
  // Whether the last pass saw only the start of the page.
  let wasPartial = false;

  function unmark() {
    for (const element of all(`[${MARK}]`)) element.removeAttribute(MARK);
    for (const side of all(`[${SIDE}]`)) {
      if (!side.hasAttribute(FOLD)) noteOpened(`side:${side.getAttribute(SIDE)}`);
      for (const name of [SIDE, FOLD]) side.removeAttribute(name);
    }
  }

  /** @param {Map<HTMLElement, string>} declared */
  function mark(declared) {
    const numbers = new Map([...new Set(declared.values())].map((declarations, number) => [declarations, number]));
    for (const [element, declarations] of declared) element.setAttribute(MARK, `${numbers.get(declarations)}`);
    const rules = [...numbers].map(([declarations, number]) => {
      const selector = `[${MARK}="${number}"]`;
      // A box whose offsets are taken cannot be moved by them. offsets.js gives up on one that is static.
      const unmoved = declarations.includes("inset:") ? `${selector}[data-proteus-offset]{position:static}` : "";
      return `${selector}{${declarations}transition:none}${unmoved}`;
    });
    setRules(layered(REFLOWED + rules.join("")));
  }

  /** @param {Surveyed[]} sides */
  function foldSides(sides) {
    for (const [place, side] of sides.entries()) {
      const { element } = side;
      const isBeingRead = windowScroll() > 0 && !attended.has(element) && isOnScreen(element) && !state.isWaiting;
      if (wasOpened(`side:${place}`) || mustShow(element) || isBeingRead) continue;
      element.setAttribute(SIDE, `${place}`);
      element.setAttribute(FOLD, element.getAttribute(FOLD) ?? labelOf(side));
      if (!attended.has(element)) attend(element, signal);
      attended.add(element);
    }
  }

  /** @param {Rules} rules */
  function carryOut({ declared, rigid }) {
    mark(declared);
    const tooWide = rigid.filter(overflows);
    for (const { element } of tooWide) declared.set(element, `${declared.get(element) ?? ""}${SCROLLING}`);
    if (tooWide.length) mark(declared);
  }

  /** Returns whether the page has passed its check. */
  function layOut() {
    const keepsLinks = state.isInForce ? () => true : prepareLinkCheck();
    fitViewport();
    unmark();
    const folds = all(`[${FOLD}]`).map((fold) => ({ fold, label: fold.getAttribute(FOLD) ?? "" }));
    for (const { fold } of folds) fold.removeAttribute(FOLD);
    setRules("");
    setPassing(layered(HELD));
    const mayNeedLess = hasNarrowStyles() && !scrollsSideways();
    setPassing(layered(MEASURED));
    const page = survey();
    surveyed = new WeakSet(page.map(({ element }) => element));
    const isSound = page[0].chars ? prepareCheck(page) : () => true;
    const suits = isDocument(page);
    const isWanted = suits || isChosen || state.isInForce;
    const attempts = isWanted ? [...(mayNeedLess ? [raiseText(page)] : []), decide(page)] : [];
    setPassing(layered(HELD));
    /** @type {Surveyed[]} */
    let sides = [];
    const passes = attempts.some((rules) => {
      carryOut(rules);
      sides = rules.sides;
      return keepsLinks() && isSound();
    });
    for (const { fold, label } of folds) fold.setAttribute(FOLD, label);
    foldSides(sides);
    return passes && suits;
  }

  function pass() {
    if (isMadeForPhones() || ownerOptsOut() || document.body.localName !== "body") {
      return controller.abort();
    }
    const [started, goBack] = [performance.now(), state.isWaiting ? goToTarget : notePlace(isKnown, wasPartial)];
    let stands = false;
    try {
      stands = layOut() || isChosen;
    } catch (error) {
      controller.abort();
      throw error;
    }
    setPassing("");
    // A page that is on show may be in the middle of an animation, so it gets a second look.
    isInDoubt = !stands && !isInDoubt && state.isInForce;
    if (isInDoubt) setTimeout(lookAgain, DOUBT_MS);
    state.isInForce = stands || isInDoubt;
    if (!state.isInForce) controller.abort();
    goBack();
    [state.isWaiting, wasPartial, wasSideways] = [false, isLoading(), scrollsSideways()];
    [newChars, width] = [0, box(document.documentElement).width];
    restsUntil = started + (performance.now() - started) / SHARE_OF_TIME;
  }

  function lookAgain() {
    restsUntil = 0;
    passSoon();
  }

  /** In a frame, so that style sheets have come and nothing is painted first. */
  function passSoon() {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      if (signal.aborted) return;
      const now = performance.now();
      if (document.body) waitsUntil ||= now + LONGEST_WAIT_MS;
      const isEarly = state.isWaiting
        ? isLoading() && (!document.body || (now < waitsUntil && elements.length < ENOUGH_ELEMENTS))
        : mayBeGliding() || (now < restsUntil && (wasSideways || !scrollsSideways()));
      if (isEarly && !(state.isWaiting && document.body && isMadeForPhones())) passSoon();
      else if (document.body) pass();
    });
  }
  const passIfAmiss = () =>
    requestAnimationFrame(() => (scrollsSideways() || box(document.documentElement).width !== width) && passSoon());

  const observer = new MutationObserver((records) => {
    if (state.isWaiting) return;
    for (const node of records.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (node instanceof Element && node.matches(RESTYLES)) newChars += SOME_TEXT;
      else if (!closest(node.parentNode, "head,script") && node.nodeName !== "SCRIPT") {
        newChars += node.textContent?.trim().length ?? 0;
      }
    }
    if (newChars >= SOME_TEXT || hasLostTag()) passSoon();
    // A dialog or a tab's panel may have been there all along, unseen.
    const toggled = records.filter(({ type, target }) => type === "attributes" && !surveyed.has(target));
    if (toggled.length) requestAnimationFrame(() => toggled.some(({ target }) => showsText(target)) && passSoon());
  });
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ["class", "style", "hidden", "open"] });
  on(document, "load", ({ target }) => closest(target, "link[rel~=stylesheet]") && passSoon(), { signal });
  for (const type of ["load", "resize", "click"]) on(self, type, passIfAmiss, { signal });
  // The rest of the page, and whatever the visitor asks for, should not wait.
  const endRest = () => {
    restsUntil = 0;
  };
  whenParsed(endRest);
  for (const type of ["click", "popstate"]) on(self, type, endRest, { signal });
  openWhenWanted(`[${SIDE}][${FOLD}]`, openSide, signal);
  on(signal, "abort", () => {
    observer.disconnect();
    unmark();
    restoreViewport();
    state.isWaiting = state.isInForce = false;
    returnToPlace?.();
  });
  if (state.isWaiting) {
    setPassing(layered(HIDDEN));
    passSoon();
  } else pass();
  return state;
}

/** @param {HTMLElement} side */
function openSide(side) {
  side.scrollTop = 0;
  side.removeAttribute(FOLD);
  noteOpened(`side:${side.getAttribute(SIDE)}`);
}

/** @param {Surveyed} one */
function overflows({ element }) {
  const [own, around] = [box(element), box(element.parentElement ?? element)];
  const limit = Math.min(around.width || own.width, box(document.documentElement).width);
  return Math.max(own.width, element.scrollWidth) > limit + 1;
}

/** @param {Element} element */
const isOnScreen = (element) => box(element).bottom > 0 && box(element).top < viewport().height;

/** @param {Node} node */
const showsText = (node) =>
  node instanceof HTMLElement &&
  node.parentElement &&
  isShown(node) &&
  isOnScreen(node) &&
  node.textContent.length >= SOME_TEXT;

/**
 * A column's first headings, or else its first links, say what is in it.
 * @param {Surveyed} side
 */
function labelOf({ element }) {
  const wordsOf = (/** @type {string} */ selector) =>
    all(selector, element)
      .filter((one) => box(one).height > 2)
      .map((one) => one.textContent.replace(/\s+/g, " ").trim())
      .filter(Boolean);
  const [headings, links] = [wordsOf("h2,h3,h4,h5,h6"), wordsOf("a[href]")];
  const words = headings.length > 1 || links.length < 2 ? headings : links;
  return (words.slice(0, 4).join(" \u00b7 ") || element.textContent.trim()).slice(0, 80);
}

/** The browser has scrolled to a fragment's place in the layout that is gone. */
function goToTarget() {
  if (!isRestored) all(":target")[0]?.scrollIntoView({ behavior: "instant" });
}

/**
 * Returns a function that brings the text at the top of the screen back there.
 * @param {(element: Element) => boolean} isKnown What has come since the last pass has not been on show.
 * @param {boolean} evenAtStart Otherwise, a page that shows its very start goes on showing it.
 */
function notePlace(isKnown, evenAtStart) {
  const { offsetLeft, offsetTop, width, pageTop } = viewport();
  const points = pageTop > 0 || evenAtStart ? [8, 40, 80, 160] : [];
  const [anchor] = points
    .flatMap((down) => document.elementsFromPoint(offsetLeft + width / 2, offsetTop + down))
    .filter((one) => isKnown(one) && one.textContent.trim())
    .sort((one, other) => box(one).height - box(other).height);
  if (!anchor) return () => {};
  // As a share of its height, which changes with the width of its lines.
  const passed = (offsetTop - box(anchor).top) / box(anchor).height;
  return () => {
    const { top, height } = box(anchor);
    const shift = top + passed * height - viewport().offsetTop;
    if (height && Math.abs(shift) >= 1) self.scrollBy({ top: shift, behavior: "instant" });
  };
}
