// Small ways to listen to the page and to look at it.

import { isSupported } from "./builtins.js";

// In two parts, so that a page has this name in it only if something on it is folded.
export const FOLD = ["data-proteus", "fold"].join("-");
export const FOLD_HEIGHT = 44;
// On a side column that reflow has folded. No plan closes or opens it.
export const SIDE = "data-proteus-side";

/** @type {Set<() => void>} */
const afterRewrite = new Set();
let root = document.documentElement;
new MutationObserver(() => {
  if (root === document.documentElement) return;
  root = document.documentElement;
  for (const action of [...afterRewrite]) action();
}).observe(document, { childList: true });

/**
 * Calls back whenever the site has written its document anew, as with `document.open`.
 * @param {() => void} action
 * @param {AbortSignal} [signal]
 */
export function onRewrite(action, signal) {
  if (signal?.aborted) return;
  afterRewrite.add(action);
  signal?.addEventListener("abort", () => afterRewrite.delete(action));
}

/**
 * Listens ahead of the site's own listeners, and never holds up scrolling.
 * @template {string} Type
 * @param {EventTarget | null | undefined} target
 * @param {Type} type
 * @param {(event: Type extends keyof WindowEventMap ? WindowEventMap[Type] : Event) => unknown} listener
 * @param {AddEventListenerOptions} [options]
 */
export function on(target, type, listener, options) {
  const listen = () =>
    target?.addEventListener(type, /** @type {EventListener} */ (listener), {
      capture: true,
      passive: true,
      ...options,
    });
  listen();
  // `document.open` erases the listeners of both.
  if (target === self || target === document) onRewrite(listen, options?.signal);
}

/** @param {() => unknown} action */
export const afterPaint = (action) => requestAnimationFrame(() => setTimeout(action));

/**
 * A function that runs the action once its calls have stopped for this long.
 * @param {number} milliseconds
 * @param {() => unknown} action
 */
export function debounced(milliseconds, action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * @param {EventTarget | null | undefined} target
 * @param {string} selector
 */
export const closest = (target, selector) =>
  target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(selector)) : null;

/** @param {Element} element */
export const box = (element) => element.getBoundingClientRect();

/** @param {Element} element */
export const isShown = (element) => box(element).height > 0 && getComputedStyle(element).visibility === "visible";

/** @param {Element} element Any but the root. */
export const parentOf = (element) => /** @type {HTMLElement} */ (element.parentNode);

/** The part of the page that is on the screen, after any pinch. */
export const viewport = () => /** @type {VisualViewport} */ (visualViewport);

export const currentUrl = () => location.href.split("#")[0];

export const isLoading = () => document.readyState === "loading";

/** @param {() => unknown} action */
export function whenParsed(action) {
  if (!isLoading()) return void action();
  const waiting = new AbortController();
  const check = () => {
    if (isLoading()) return;
    waiting.abort();
    action();
  };
  on(document, "readystatechange", check, { signal: waiting.signal });
  onRewrite(check, waiting.signal);
}

/**
 * Whether all of an element has arrived.
 * @param {Element} element
 */
export function isParsed(element) {
  if (!isLoading()) return true;
  for (let node = /** @type {Node | null} */ (element); node && node !== document.body; node = node.parentNode) {
    if (node.nextSibling) return true;
  }
  return false;
}

export const closedFolds = () => all(`[${FOLD}]`);

/**
 * Adopts a style sheet of its own until the signal. The browser restyles only what a changed sheet selects.
 * @param {AbortSignal} signal
 * @returns {(rules: string) => void} Replaces the sheet's rules.
 */
export function adoptStyle(signal) {
  /** @type {CSSStyleSheet | undefined} */
  let sheet;
  let inForce = "";
  on(signal, "abort", () => {
    if (sheet) document.adoptedStyleSheets = [...document.adoptedStyleSheets].filter((other) => other !== sheet);
  });
  return (rules) => {
    if (rules === inForce || signal.aborted || !isSupported) return;
    inForce = rules;
    if (!sheet) {
      sheet = new CSSStyleSheet();
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    }
    sheet.replaceSync(rules);
  };
}

export const ownerOptsOut = () => all("meta[name=proteus i]:is([content~=off i],[content~=keep i])").length > 0;
