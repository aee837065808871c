// Measures a page for reflow. Nothing here changes the page, so all of it costs one layout.

import { windowScroll } from "./builtins.js";
import { box } from "./dom.js";

export const PICTURE = /^(img|svg|video|canvas|iframe|embed|object)$/;
export const CONTROL = /^(input|select|textarea|button)$/;
export const WIDEST_SIDE = 340;
// Spacers, rules and text for screen readers are thinner than this.
const THINNEST = 4;
// A page for desktops may have a few media queries too, for wide monitors.
const MANY_QUERIES = 20;

/** @type {(one: Area | undefined, other: Area) => Area} */
const union = (one, other) =>
  one
    ? {
        left: Math.min(one.left, other.left),
        right: Math.max(one.right, other.right),
        top: Math.min(one.top, other.top),
        bottom: Math.max(one.bottom, other.bottom),
      }
    : other;

/** @param {Area} area */
export const widthOf = (area) => area.right - area.left;

/** @param {Area} area */
export const heightOf = (area) => area.bottom - area.top;

/** Every element that can be seen, in document order. The first is the body. */
export function survey() {
  /** @type {Surveyed[]} */
  const found = [];
  const page = box(document.documentElement);
  const pageTop = -windowScroll();

  /** @type {(element: HTMLElement, parent: Surveyed | undefined, isLink: boolean) => void} */
  function visit(element, parent, isLink) {
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none" || element.hasAttribute("data-proteus-ui")) return;
    const rect = box(element);
    const isInline = display === "inline";
    const isAbsolute = !isInline && /absolute|fixed/.test(style.position);
    const isThin = Math.min(rect.width, rect.height) < THINNEST;
    const isAway = rect.right < page.left || rect.left > page.right + page.width || rect.bottom < pageTop;
    const isUnseen = isAbsolute && (isAway || style.opacity === "0" || style.visibility !== "visible");
    if (parent && (isUnseen || (!isInline && isThin && style.overflow !== "visible"))) return;

    const isFloat = !isInline && style.cssFloat !== "none";
    /** @type {Surveyed} */
    const one = { element, style, display, rect, parent, isAbsolute, isFloat, children: [], texts: [], ...blank() };
    found.push(one);
    parent?.children.push(one);
    const name = element.localName;
    if (PICTURE.test(name) || CONTROL.test(name)) {
      if (!isThin) [one.ink, one.widest] = [rect, rect.width];
      if (name !== "button") return;
    }
    const isInLink = isLink || (name === "a" && element.hasAttribute("href"));
    const isShut = name === "details" && !element.hasAttribute("open");
    for (let node = element.firstChild; node; node = node.nextSibling) {
      if (node instanceof Element) {
        if (!isShut || node.localName === "summary") visit(/** @type {HTMLElement} */ (node), one, isInLink);
      } else if (node instanceof Text && node.data.trim() && !isShut) {
        one.texts.push(node);
        one.chars += node.data.trim().length;
      }
    }
    one.prose = isInLink ? 0 : one.chars;
    if (one.chars && !isThin) one.ink = rect;
    for (const child of one.children) {
      one.chars += child.chars;
      one.prose += child.prose;
      one.widest = Math.max(one.widest, child.widest);
      if (child.ink) one.ink = union(one.ink, child.ink);
    }
  }
  visit(document.body, undefined, false);
  for (const one of found.slice(1)) one.isOverlaid = !!one.parent?.isOverlaid || isOverlay(one, found[0].chars);
  return found;
}

/**
 * Other fixed boxes are parts of the layout: a bar at the top, a column, or the pane that holds the text.
 * @type {(one: Surveyed, pageChars: number) => boolean}
 */
function isOverlay({ element, style, rect, chars, isAbsolute, parent }, pageChars) {
  if (!isAbsolute) return false;
  if (element.matches("dialog,[role$=dialog]")) return true;
  // A menu that drops from a tab or a button.
  const tab = parent?.rect;
  if (tab && tab.width < WIDEST_SIDE && tab.height > THINNEST && Math.abs(rect.top - tab.bottom) < 12) return true;
  const isBar = rect.top < THINNEST && rect.height < 200;
  const isColumn = rect.width <= WIDEST_SIDE && rect.height > 300;
  return style.position === "fixed" && !isBar && !isColumn && chars < pageChars / 2;
}

const blank = () => ({ chars: 0, prose: 0, widest: 0, ink: undefined, isOverlaid: false });

/**
 * Whether the page is there to be read. What is there to be operated survives reflow far less often.
 * @param {Surveyed[]} page
 */
export function isDocument(page) {
  const [{ chars }] = page;
  const fields = page.filter(({ element, ink }) => ink && element.matches("input,select,textarea")).length;
  const hasStage = page.some(
    ({ element, rect }) => rect.width > 600 && rect.height > 400 && element.matches("canvas,iframe,embed,object"),
  );
  return fields <= 6 + chars / 500 && !(hasStage && chars < 2000);
}

/** Whether the site has styles for narrow windows, and may lack only the tag. Other origins' sheets cannot be read. */
export function hasNarrowStyles() {
  const counts = [...document.styleSheets].map((sheet) => {
    try {
      return [...sheet.cssRules].filter((rule) => rule instanceof CSSMediaRule && /width/.test(rule.media.mediaText))
        .length;
    } catch {
      return 0;
    }
  });
  return counts.reduce((sum, count) => sum + count, 0) >= MANY_QUERIES;
}
