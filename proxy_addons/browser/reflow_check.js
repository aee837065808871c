// Tells whether reflow has harmed a page. Sideways scroll alone shows few of the ways in which it can.

import { windowHeight, windowScroll } from "./builtins.js";
import { all, box, closest } from "./dom.js";
import { LEAST_TEXT } from "./reflow_rules.js";

// Of a long page, its start and its end are checked: that is where its frame is.
const [FIRST_TEXTS, LAST_TEXTS] = [900, 300];
const SHORTEST_LINE = 10;
const LONGEST_LEAD = 500;
const BAND = 32;

/**
 * @typedef {{node: Text, owner: Surveyed, lines: Area[], isClipped: boolean}} Placed `lines` are the parts that show.
 */

/** @type {(one: Area, other: Area) => Area} */
const common = (one, other) => ({
  left: Math.max(one.left, other.left),
  right: Math.min(one.right, other.right),
  top: Math.max(one.top, other.top),
  bottom: Math.min(one.bottom, other.bottom),
});

/** @param {Area} area */
const sizeOf = ({ left, right, top, bottom }) => Math.max(right - left, 0) * Math.max(bottom - top, 0);

/**
 * Where the page's text is now.
 * @param {Surveyed[]} page
 * @returns {Placed[]}
 */
function place(page) {
  const texts = page.flatMap((owner) => owner.texts.map((node) => ({ node, owner })));
  texts.splice(FIRST_TEXTS, Math.max(texts.length - FIRST_TEXTS - LAST_TEXTS, 0));
  const { left, right } = box(document.documentElement);
  const whole = { left, right, top: -windowScroll(), bottom: Number.POSITIVE_INFINITY };
  const endless = { left: -1e9, right: 1e9, top: -1e9, bottom: 1e9 };
  /** @type {Map<Surveyed, {shown: Area, reached: Area}>} What scrolls shows less than can be reached. */
  const frames = new Map();
  /** @type {(one: Surveyed) => {shown: Area, reached: Area}} */
  function frameOf(one) {
    if (!one.parent) return { shown: whole, reached: whole };
    let frame = frames.get(one);
    if (frame) return frame;
    frame = frameOf(one.parent);
    const overflow = one.display === "inline" ? "visible" : one.style.overflow;
    if (overflow !== "visible") {
      const area = box(one.element);
      const scrolls = /auto|scroll/.test(overflow);
      frame = { shown: common(frame.shown, area), reached: scrolls ? endless : common(frame.reached, area) };
    }
    frames.set(one, frame);
    return frame;
  }
  const range = document.createRange();
  return texts
    .filter(({ owner }) => owner.style.visibility === "visible")
    .map(({ node, owner }) => {
      range.selectNodeContents(node);
      const [rects, { shown, reached }] = [[...range.getClientRects()], frameOf(owner)];
      // Spaces that are kept hang past the end of a wrapped line.
      const room =
        owner.style.whiteSpace === "pre-wrap" ? { ...reached, left: endless.left, right: endless.right } : reached;
      const isClipped = rects.some((rect) => rect.width > 6 && sizeOf(common(rect, room)) < 0.7 * sizeOf(rect));
      return { node, owner, isClipped, lines: rects.map((rect) => common(rect, shown)).filter(sizeOf) };
    });
}

/** @type {(text: Placed, shortestLine: number) => boolean} */
const isSqueezed = ({ node, lines, owner }, shortestLine) =>
  lines.length > 3 && node.data.trim().length < shortestLine * lines.length && !/^pre/.test(owner.style.whiteSpace);

/**
 * The text nodes that are cut off, broken into single letters, or lie on others.
 * @param {Placed[]} placed
 */
function spoiled(placed) {
  const found = new Set(placed.filter((text) => text.isClipped || isSqueezed(text, 3)).map(({ node }) => node));
  /** @type {Map<number, {node: Text, line: Area}[]>} */
  const bands = new Map();
  for (const { node, lines, owner } of placed) {
    for (const line of owner.isOverlaid ? [] : lines) {
      for (let band = Math.floor(line.top / BAND); band * BAND < line.bottom; band++) {
        const others = bands.get(band) ?? [];
        for (const other of others) {
          const overlaps = sizeOf(common(line, other.line)) > 0.4 * Math.min(sizeOf(line), sizeOf(other.line));
          if (overlaps && other.node !== node) found.add(node).add(other.node);
        }
        others.push({ node, line });
        bands.set(band, others);
      }
    }
  }
  return found;
}

/**
 * A site's styles for narrow windows may hide its menu, and it has never tried them on a phone if it has no viewport
 * tag. Notes the links that show while the window is still wide.
 * @returns {() => boolean} Whether they all still show.
 */
export function prepareLinkCheck() {
  // Safari before 17.4 lacks the cheaper test.
  const shows = (/** @type {Element} */ link) => link.checkVisibility?.() ?? link.getClientRects().length > 0;
  const links = all("a[href]").filter(shows);
  return () => links.every(shows);
}

export const scrollsSideways = () =>
  (document.scrollingElement?.scrollWidth ?? 0) > box(document.documentElement).width + 2;

/**
 * Notes what is amiss already, while the page is laid out for a desktop.
 * @param {Surveyed[]} page
 * @returns {() => boolean} Whether the page is sound once it has been reflowed.
 */
export function prepareCheck(page) {
  const before = spoiled(place(page));
  const overlays = new Set(page.filter((one) => one.isOverlaid).map((one) => one.element));
  return () => {
    const placed = place(page).filter(({ node }) => !before.has(node));
    const shown = placed.filter(({ lines }) => lines.length);
    const long = shown.filter(({ node }) => node.data.trim().length > 4 * SHORTEST_LINE);
    return (
      !scrollsSideways() &&
      !spoiled(placed).size &&
      shown.every(({ owner }) => Number.parseFloat(owner.style.fontSize) > LEAST_TEXT - 0.5) &&
      long.filter((text) => isSqueezed(text, SHORTEST_LINE)).length <= long.length / 20 &&
      shown.some(({ lines }) => lines[0].top + windowScroll() < LONGEST_LEAD) &&
      shown.every((text) => takesTap(text, overlays))
    );
  };
}

/**
 * Only what is in the window can be tried.
 * @param {Placed} text
 * @param {Set<Element>} overlays These are meant to be in the way.
 */
function takesTap({ owner, lines: [{ left, right, top, bottom }] }, overlays) {
  const link = top > 0 && bottom < windowHeight() && closest(owner.element, "a[href]");
  const hit = link && document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
  return !hit || overlays.has(hit) || !!closest(hit, "a[href],[data-proteus-ui]") || hit.contains(link);
}
