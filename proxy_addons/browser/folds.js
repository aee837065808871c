// Folds: checked against the real layout, and opened by whatever shows that their content is wanted.

import { windowHeight } from "./builtins.js";
import { all, box, closest, FOLD, FOLD_HEIGHT, isLoading, isParsed, isShown, on, parentOf, SIDE } from "./dom.js";
import { nodesOf, targetOf } from "./marks.js";
import { noteOpened, wasOpened } from "./memory.js";
import { report } from "./reports.js";
import { changeUnseen, depth, depthOf, mayBeGliding, scrollAround } from "./scrolling.js";

const PLANNED = `[${FOLD}]:not([${SIDE}])`;
const closedFolds = () => all(PLANNED);

const LEAST_HEIGHT = 2 * FOLD_HEIGHT;
const LEAST_WIDTH = 120;
const MENU_BUTTON =
  "button,summary,label[for],[role=button],[aria-expanded],[aria-controls],[class*=burger],[class*=toggle],[onclick*=menu]";
const MUST_SHOW = "dialog[open],[role=dialog],[role=alertdialog],[role=alert],[aria-invalid=true],:target,:focus";

/** @param {HTMLElement} fold */
function unfold(fold) {
  fold.removeAttribute(FOLD);
}

/**
 * @param {Fold[]} planned
 * @param {AbortSignal} signal
 */
export function startFolds(planned, signal) {
  /**
   * A block may lie inside another that is folded too.
   * @param {Element | null | undefined} fold
   * @returns {string}
   */
  function keyOf(fold) {
    const block = closest(fold, "[data-proteus-block]");
    const keys = block?.dataset.proteusBlock?.split(" ");
    return keys ? (planned.find(({ key }) => keys.includes(key))?.key ?? keyOf(block?.parentElement)) : "";
  }
  /** @param {string} key */
  const closedOf = (key) => closedFolds().filter((fold) => keyOf(fold) === key);
  /** @type {Set<HTMLElement>} */
  const checked = new Set();
  let hasLookedForFeeds = false;

  /** @param {HTMLElement} fold */
  function open(fold) {
    const key = keyOf(fold);
    fold.scrollTop = 0;
    unfold(fold);
    if (!key) return;
    noteOpened(key);
    report({ type: "opened", key });
  }

  /** @param {HTMLElement} fold Open. */
  const mayClose = (fold) => keyOf(fold) && !wasOpened(keyOf(fold)) && !mustStayOpen(fold);

  /**
   * Reads and writes are batched, so this costs one layout however many folds there are.
   * @param {{fold: HTMLElement, label: string}[]} folds Open.
   */
  function close(folds) {
    const parentHeights = folds.map(({ fold }) => box(parentOf(fold)).height);
    for (const { fold, label } of folds) fold.setAttribute(FOLD, label);
    const useless = folds.filter(({ fold }, place) => savesNothing(fold, parentHeights[place]) || mayBeFeed(fold));
    for (const { fold } of useless) unfold(fold);
  }

  /** @param {HTMLElement[]} folds */
  function noteChecked(folds) {
    for (const fold of folds) if (fold.hasAttribute(FOLD) && !checked.has(fold)) attend(fold, signal);
    for (const fold of folds) checked.add(fold);
  }

  /** @param {HTMLElement[]} folds Closed. */
  function check(folds) {
    const labelled = folds.map((fold) => ({ fold, label: fold.getAttribute(FOLD) ?? "" }));
    folds.forEach(unfold);
    close(labelled.filter(({ fold }) => mayClose(fold)));
    noteChecked(folds);
  }

  /** Each is short, and the page may change between them. */
  function lateSteps() {
    /** @type {{fold: HTMLElement, label: string}[]} */
    const allowed = [];
    /** @param {Fold} one */
    const judge = (one) => () => {
      const fold = targetOf(one.key);
      if (fold && !checked.has(fold) && mayClose(fold)) allowed.push({ fold, label: one.label });
    };
    /** @param {(place: DOMRect) => boolean} isOffScreen */
    const closeUnseen = (isOffScreen) => () => {
      const unseen = allowed.filter(({ fold }) => fold.isConnected && !checked.has(fold) && isOffScreen(box(fold)));
      const folds = unseen.map(({ fold }) => fold);
      changeUnseen(
        folds,
        () => close(unseen),
        () => folds.forEach(unfold),
      );
      noteChecked(folds);
    };
    const below = closeUnseen(({ top }) => top >= windowHeight());
    const above = closeUnseen(({ bottom }) => bottom <= 0 && !mayBeGliding());
    return [...planned.map(judge), below, above];
  }

  openWhenWanted(PLANNED, open, signal);
  on(signal, "abort", () => closedFolds().forEach(unfold));
  return {
    lateSteps,
    closed() {
      const keys = signal.aborted ? [] : closedFolds().map(keyOf);
      return planned.filter(({ key }) => keys.includes(key));
    },
    /** @type {Edits["setFold"]} */
    set(key, fold) {
      if (signal.aborted) return;
      closedOf(key).forEach(unfold);
      planned = [...planned.filter((one) => one.key !== key), ...(fold ? [fold] : [])];
      const element = targetOf(key) ?? nodesOf(key)[0];
      if (!fold || !element || mustStayOpen(element)) return;
      close([{ fold: element, label: fold.label }]);
      noteChecked([element]);
    },
    /** Marks the folds whose blocks are in the page already. Those that are still to be parsed come marked. */
    markParsed() {
      for (const { key, label } of planned) {
        if (!closedOf(key).length) (targetOf(key) ?? nodesOf(key)[0])?.setAttribute(FOLD, label);
      }
    },
    /** @param {HTMLElement[]} elements */
    closeAgain(elements) {
      for (const { key, label } of planned) elements.find((one) => one === targetOf(key))?.setAttribute(FOLD, label);
      check(closedFolds());
    },
    checkAll: () => check(closedFolds()),
    checkArrived() {
      check(closedFolds().filter((fold) => !checked.has(fold) && isParsed(fold)));
      if (isLoading() || hasLookedForFeeds) return;
      hasLookedForFeeds = true;
      closedFolds().filter(mayBeFeed).forEach(unfold);
    },
  };
}

/**
 * An endless feed loads more whenever its end is near the window, which a fold would make true for good.
 * So a long block that ends the page is not folded that near. Folding it would bring nothing closer anyway.
 * @param {HTMLElement} fold Closed.
 */
function mayBeFeed(fold) {
  if (isLoading() || !isLongAndNear(fold, 2)) return false;
  const page = depth();
  return page.length - page.scrolled - box(fold).bottom < windowHeight();
}

/** @type {(fold: HTMLElement, screens: number) => boolean} */
const isLongAndNear = (fold, screens) => fold.scrollHeight > windowHeight() && box(fold).top < screens * windowHeight();

/**
 * Lets the keyboard reach a fold. Opens it if an error message, a dialog or an overlay appears in it later, or if it
 * keeps growing as a feed does.
 * @param {HTMLElement} fold
 * @param {AbortSignal} signal
 */
export function attend(fold, signal) {
  if (!fold.querySelector("a[href],button,input") && fold.tabIndex < 0) {
    const own = fold.getAttribute("tabindex");
    fold.tabIndex = 0;
    on(signal, "abort", () => (own === null ? fold.removeAttribute("tabindex") : fold.setAttribute("tabindex", own)));
  }
  /** @type {Set<Node>} */
  const changed = new Set();
  let hasGained = false;
  let length = 0;
  let growths = 0;

  function look() {
    const elements = [...changed].filter((node) => node instanceof Element);
    changed.clear();
    if (!fold.hasAttribute(FOLD) || signal.aborted) return;
    if (hasGained && fold.scrollHeight > length && isLongAndNear(fold, 3)) growths++;
    hasGained = false;
    length = fold.scrollHeight;
    if (growths > 1 || all(MUST_SHOW, fold).some(isShown) || elements.some(holdsFixed)) unfold(fold);
  }
  const observer = new MutationObserver((records) => {
    if (!fold.hasAttribute(FOLD)) return;
    const isWaiting = changed.size > 0;
    for (const { type, target, addedNodes } of records) {
      for (const node of type === "attributes" ? [target] : addedNodes) changed.add(node);
      hasGained ||= addedNodes.length > 0;
    }
    if (!isWaiting) requestAnimationFrame(look);
  });
  observer.observe(fold, { subtree: true, childList: true, attributes: true });
  on(signal, "abort", () => observer.disconnect());
}

/**
 * A fold would clip an overlay, a drawer or a bar that is meant to float over the page.
 * @param {Element} element
 * @returns {boolean}
 */
function holdsFixed(element) {
  const { position, display } = getComputedStyle(element);
  if (position === "fixed") return true;
  // Styles that are not drawn are slow to ask for, and showing them changes an attribute.
  if (display === "none") return false;
  for (const parent of [element, element.shadowRoot]) {
    for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) {
      if (holdsFixed(child)) return true;
    }
  }
  return false;
}

/**
 * Asked of a block while it is open.
 * @param {HTMLElement} fold
 */
function mustStayOpen(fold) {
  const { height, right, left } = box(fold);
  const { display, position } = getComputedStyle(fold);
  return (
    height < LEAST_HEIGHT ||
    right <= 0 ||
    left >= document.documentElement.clientWidth ||
    !isShown(fold) ||
    /table-(row|header|footer)|inline$/.test(display) ||
    /fixed|sticky|absolute/.test(position) ||
    fold.hasAttribute(SIDE) ||
    all(MENU_BUTTON, fold).some(isMenuButton) ||
    mustShow(fold)
  );
}

/**
 * Whether a block holds something that is wanted now, or that a fold would clip.
 * @param {HTMLElement} fold
 */
export const mustShow = (fold) =>
  fold.matches(MUST_SHOW) ||
  // An anchor may be empty, and so not count as shown.
  all(":target", fold).length > 0 ||
  all(MUST_SHOW, fold).some(isShown) ||
  holdsFixed(fold);

/** @param {HTMLElement} button */
function isMenuButton(button) {
  const down = depthOf(button);
  const names = `${button.className} ${button.id} ${button.ariaLabel}`;
  return isShown(button) && (down < 160 || (down < windowHeight() && /menu|nav|burger/i.test(names)));
}

/**
 * A column beside a longer one saves nothing. The body may be as tall as the window whatever it holds.
 * @param {HTMLElement} fold
 * @param {number} parentHeight From before it was folded.
 */
function savesNothing(fold, parentHeight) {
  const parent = parentOf(fold);
  const { top, bottom, width } = box(fold);
  /** @param {Element} other */
  const isBeside = (other) => other !== fold && box(other).top < bottom - 8 && box(other).bottom > top + LEAST_HEIGHT;
  return width < LEAST_WIDTH || (box(parent).height >= parentHeight && [...parent.children].some(isBeside));
}

/**
 * @param {string} selector Of the closed folds that `open` is for.
 * @param {(fold: HTMLElement) => void} open
 * @param {AbortSignal} signal
 */
export function openWhenWanted(selector, open, signal) {
  /** @param {EventTarget | null | undefined} target */
  const foldAround = (target) => closest(target, selector);

  /** @param {Event} event */
  function onClick(event) {
    const fold = foldAround(event.target);
    // A script or a label may click something inside a fold. That click is not ours to stop.
    if (!fold || fold !== event.target) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    open(fold);
  }
  /** @param {Event} event */
  function onFocus({ target }) {
    const fold = foldAround(target);
    // A tap focuses the fold before it clicks, and the click would land on whatever had opened under it.
    if (fold && (fold !== target || fold.matches(":focus-visible"))) open(fold);
  }
  // Some ways of finding in the page only select the match.
  function onSelection() {
    const selection = getSelection();
    const fold = selection?.toString() && foldAround(selection.anchorNode?.parentNode);
    if (fold) open(fold);
  }
  /**
   * Find in page and fragment links scroll the clipped block.
   * @param {Event} event
   */
  function onScroll({ target }) {
    if (!(target instanceof HTMLElement && target.matches(selector) && target.scrollTop)) return;
    const distance = target.scrollTop;
    open(target);
    scrollAround(target, distance - FOLD_HEIGHT);
  }

  on(self, "click", onClick, { signal, passive: false });
  on(self, "focusin", onFocus, { signal });
  on(document, "selectionchange", onSelection, { signal });
  on(self, "scroll", onScroll, { signal });
}
