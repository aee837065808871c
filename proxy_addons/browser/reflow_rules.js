// Decides how each element is to be laid out on a phone, from how it is laid out on a desktop. The rules that this
// file keeps:
//
// - It only reads. What it decides is CSS, so no node is added, moved or removed.
// - Nothing depends on the screen's width, or on a name that a site gives to anything.

import { columnsOf } from "./reflow_columns.js";
import { CONTROL, PICTURE } from "./reflow_survey.js";

export const LEAST_TEXT = 14;
// Three fifths of a phone's width. What is narrower keeps its size.
const WIDE = 234;
// A float that is wider than this leaves too little room for lines beside it.
const WIDEST_FLOAT = 150;
const GUTTER = 8;
const INDENT = 14;
// A side margin that is wider than this made room for a column, or centred something.
const WIDEST_INDENT = 60;
// Indents narrow once they add up to this.
const DEEP = 56;
const TALLEST_GAP = 48;
const STACKED = "display:block;width:auto;height:auto;min-width:0;box-sizing:border-box";

/** @param {string} length */
const px = (length) => Number.parseFloat(length) || 0;

/** @param {Surveyed} one */
const isWide = (one) => one.rect.width > WIDE;

/**
 * A box that is wide only because it was stretched can share a line.
 * @param {Surveyed} one
 */
const isBulky = (one) => isWide(one) && (one.chars > 40 || one.widest > WIDE);

/** @param {Surveyed} one */
const hasPicture = (one) => one.style.backgroundImage.includes("url(");

/** @param {Surveyed} table */
const rowsOf = (table) =>
  table.children.flatMap((part) => (part.display.endsWith("-group") ? part.children : [part])).filter(isRow);

/** @param {Surveyed} one */
const isRow = (one) => one.display === "table-row";

/**
 * Whether a table's rows and columns mean something, so that it has to stay a grid.
 * @param {Surveyed} table
 */
function holdsData(table) {
  const rows = rowsOf(table).filter((row) => row.children.filter((cell) => cell.ink).length > 1);
  const cells = rows.flatMap((row) => row.children);
  if (!rows.length || table.element.matches("[role=presentation],[role=none]")) return false;
  // A listing would widen the column of prose around it past the screen, and two columns read as well stacked.
  if (cells.length === 2 * rows.length && table.element.querySelector("pre")) return false;
  if (cells.some(({ element }) => element.localName === "th")) return !table.element.querySelector("td h1");
  const isPane = (/** @type {Surveyed} */ { element, rect, chars }) =>
    rect.height > 400 ||
    (rows.length < 3 && chars > 200) ||
    element.querySelector("h1,h2,h3,form,textarea,input[type=text],table table");
  return rows.length > 1 && !cells.some(isPane);
}

/** @param {Surveyed} one */
function raisedText({ element, style, texts, rect }) {
  if (!texts.length && !CONTROL.test(element.localName)) return "";
  const size = px(style.fontSize);
  // A size near zero hides text that a picture stands for.
  if (size < 4) return "";
  const height = Number.parseFloat(style.lineHeight);
  // A heading that took one line may never have needed room for a second.
  if (size >= LEAST_TEXT) return height < size && rect.width > WIDE ? "line-height:1.15;" : "";
  return `font-size:${LEAST_TEXT}px;${height < 1.25 * LEAST_TEXT ? "line-height:1.3;" : ""}`;
}

/**
 * All that a page needs if it has a narrow layout of its own.
 * @param {Surveyed[]} page
 * @returns {Rules}
 */
export function raiseText(page) {
  const declared = new Map(page.map((one) => [one.element, raisedText(one)]));
  for (const [element, declarations] of declared)
    if (!declarations && element !== document.body) declared.delete(element);
  return { declared, sides: [], rigid: [] };
}

/**
 * @param {Surveyed[]} page
 * @returns {Rules}
 */
export function decide(page) {
  /** @type {Rules} */
  const rules = raiseText(page);
  /** @type {Set<Surveyed>} Those that get a line to themselves, however narrow they were. */
  const stacked = new Set();
  /** @type {(one: Surveyed, declarations: string) => void} */
  const declare = ({ element }, declarations) =>
    void rules.declared.set(element, `${rules.declared.get(element) ?? ""}${declarations};`);

  /** @param {Surveyed} one */
  function fitPicture(one) {
    const { element } = one;
    // An image map's areas would not shrink with it, nor would a drawing that names no view box.
    if (element.matches("[usemap],svg:not([viewBox])")) {
      let holder = one.parent;
      while (holder?.display === "inline") holder = holder.parent;
      if (holder?.parent && isWide(one)) rules.rigid.push(holder);
    } else if (isWide(one) || element.matches("img") > /** @type {HTMLImageElement} */ (element).complete) {
      declare(one, "max-width:100%;min-width:0;box-sizing:border-box");
      if (element.matches("img,video,svg,canvas") && one.rect.height > GUTTER) declare(one, "height:auto");
    }
  }

  /**
   * Narrows a box's margins and padding, and returns how far its content then is from the screen's two edges.
   * @type {(one: Surveyed, inset: number[]) => number[]}
   */
  function trim(one, inset) {
    const { style, display } = one;
    const hasMarkers = display === "list-item" || one.children.some((child) => child.display === "list-item");
    const indent = Math.max(...inset) > DEEP ? INDENT / 2 : INDENT;
    const holdsLines =
      one.texts.length ||
      one.children.some((child) => child.chars && (/^inline/.test(child.display) || !isWide(child)));
    const inner = ["left", "right"].map((side, place) => {
      const [margin, padding] = ["margin", "padding"].map((name) => px(style.getPropertyValue(`${name}-${side}`)));
      const isStart = (side === "left") === (style.direction === "ltr");
      const most = hasMarkers && isStart ? 2 * INDENT : indent;
      const newMargin = margin < 0 || margin > WIDEST_INDENT || stacked.has(one) ? 0 : Math.min(margin, most);
      const least = holdsLines ? GUTTER - inset[place] - newMargin : 0;
      const newPadding = Math.max(padding > WIDEST_INDENT && !hasMarkers ? GUTTER : Math.min(padding, most), least);
      // One that is kept is declared too, since it may have been `auto` or a share of the width.
      if (margin) declare(one, `margin-${side}:${Math.round(newMargin)}px`);
      if (padding || newPadding) declare(one, `padding-${side}:${Math.round(newPadding)}px`);
      return inset[place] + newMargin + newPadding;
    });
    for (const name of ["margin-top", "margin-bottom", "padding-top", "padding-bottom"]) {
      const gap = px(style.getPropertyValue(name));
      if (one.chars && (gap > TALLEST_GAP || gap < -INDENT)) declare(one, `${name}:${gap > 0 ? INDENT : 0}px`);
    }
    if (px(style.textIndent) < 0 && px(style.textIndent) > -WIDE) declare(one, "text-indent:0");
    return inner;
  }

  /** @param {Surveyed} row Of a table that only lays things out. */
  function stackRow(row) {
    const filled = row.children.filter((cell) => cell.ink);
    const small = filled.filter((cell) => !isBulky(cell) && !stacked.has(cell));
    // A bullet or an icon stays beside its text, and a row of tabs stays a row.
    const isBulleted = filled.length - small.length === 1 && small.length && small.every((c) => c.rect.width < DEEP);
    const staysRow = isBulleted || small.length === filled.length;
    declare(
      row,
      `display:flex;height:auto;${staysRow ? `flex-wrap:${isBulleted ? "no" : ""}wrap` : "flex-flow:column"}`,
    );
    for (const cell of row.children) {
      declare(cell, STACKED);
      if (!cell.ink && !hasPicture(cell)) declare(cell, "height:0;width:0;padding:0;border:0;overflow:hidden");
      else if (!staysRow) stacked.add(cell);
      else if (filled.length === 1 || isBulky(cell)) declare(cell, "flex:1");
      else if (!isBulleted) declare(cell, `flex:auto;padding-inline:${GUTTER / 2}px`);
    }
  }

  /** @param {Surveyed} one A wide box, whose children may stand side by side. */
  function stackChildren(one) {
    const { returned, columns, sides, wrappers, spacers, order } = columnsOf(one, page[0], isWide);
    for (const child of [...returned, ...columns]) stacked.add(child);
    for (const child of returned) declare(child, "position:relative;inset:auto;transform:none");
    for (const child of spacers) if (!hasPicture(child)) declare(child, "height:0;min-height:0;margin-block:0");
    // Such margins made room for the boxes that have come back.
    for (const child of returned.length ? one.children : []) {
      if (px(child.style.marginTop) > INDENT) declare(child, "margin-top:0");
    }
    rules.sides.push(...sides);
    if (isRow(one)) stackRow(one);
    else if (order.length) declare(one, "display:flex;flex-flow:column;align-items:stretch");
    else if (/flex|grid/.test(one.display)) {
      const filled = one.children.filter((child) => child.ink);
      const isBulleted = filled.length === 2 && filled.some((child) => child.rect.width < DEEP);
      const stacks = !isBulleted && filled.some((child) => isBulky(child) || stacked.has(child));
      if (stacks) declare(one, "display:flex;flex-flow:column;align-items:stretch");
      else if (!isBulleted) declare(one, "display:flex;flex-wrap:wrap");
      for (const child of filled) if (stacks || isWide(child)) declare(child, stacks ? "flex:none" : "flex:auto");
    } else if (one.display === "block" && one.parent && (one.isFloat || one.isAbsolute || needsClearing(one))) {
      declare(one, "display:flow-root");
    }
    if (order.length) for (const wrapper of wrappers) declare(wrapper, "display:contents");
    for (const [place, child] of order.entries()) declare(child, `flex:none;order:${place - order.length}`);
  }

  /** @type {(one: Surveyed, inset: number[]) => number[]} */
  function release(one, inset) {
    const { style, display, element } = one;
    // What holds nothing is a backdrop, a rule or a banner, and needs its height.
    if (!one.ink) {
      declare(one, `max-width:100%;min-width:0;box-sizing:border-box${one.isAbsolute ? "" : ";margin-inline:0"}`);
      return inset;
    }
    if (one.isOverlaid && one.parent && !one.parent.isOverlaid && (style.position === "fixed" || isWide(one.parent))) {
      declare(one, "inset-inline:0;width:auto;min-width:0;margin-inline:0;max-height:100vh;overflow:auto");
      const isCentred = style.transform !== "none" || px(style.marginTop) < 0;
      if (isCentred && style.position === "fixed") declare(one, "top:0;margin-top:0");
      declare(one, "transform:none;box-sizing:border-box");
    }
    if (one.isAbsolute && !stacked.has(one)) return inset;
    declare(one, "width:auto;min-width:0;max-width:100%;box-sizing:border-box;height:auto;min-height:0");
    // A few tabs or buttons keep their side, which is the side that their menus open from.
    if (stacked.has(one) || (one.isFloat && isBulky(one))) declare(one, "float:none;clear:both");
    if (style.position === "sticky") declare(one, "position:static");
    else if (style.position === "relative" && px(style.left)) declare(one, "left:auto;right:auto");
    if (style.columnCount !== "auto") declare(one, "columns:auto");
    if (style.textAlign === "justify") declare(one, "text-align:start");
    if (style.whiteSpace === "pre" && one.parent?.style.whiteSpace !== "pre") {
      // If it is most of the page, the whole page would have to be read by scrolling sideways.
      declare(one, one.chars > page[0].chars / 2 ? "white-space:pre-wrap" : "overflow-x:auto");
    }
    if (/^(inline-)?table$|^table-\w+-group$/.test(display)) declare(one, "display:block");
    if (element.localName !== "pre") stackChildren(one);
    return /^table-(row|\w+-group)$/.test(display) ? inset : trim(one, inset);
  }

  /** @type {(one: Surveyed, inset: number[], isInGrid: boolean) => void} */
  function visit(one, inset, isInGrid) {
    const { style, display, element, rect } = one;
    const isTable = /^(inline-)?table$/.test(display) || (element.localName === "table" && rowsOf(one).length > 0);
    let [inner, holdsGrid] = [inset, isInGrid];
    if (PICTURE.test(element.localName) || CONTROL.test(element.localName)) {
      if (!isInGrid) fitPicture(one);
      if (one.isFloat && rect.width > WIDEST_FLOAT) declare(one, "float:none;display:block");
    } else if (isTable && !isInGrid && (holdsData(one) || !(isWide(one) || stacked.has(one)))) {
      holdsGrid = true;
      rules.rigid.push(one);
      const fills = one.parent && rect.width > 0.8 * one.parent.rect.width;
      if (isWide(one)) declare(one, `width:${fills ? "100%" : "auto"};min-width:0;margin-inline:0;table-layout:auto`);
      if (rect.width > WIDEST_FLOAT) declare(one, "float:none");
    } else if (isInGrid) {
      // Without this, a column of sentences is squeezed to its longest word.
      if (display === "table-cell" && one.chars > 30 && rect.width > WIDEST_FLOAT) declare(one, "min-width:10em");
      if (display === "table-cell" && isWide(one)) declare(one, "width:auto");
    } else if (display !== "inline" && display !== "contents") {
      const isPart = /^table-(row|\w+-group)$/.test(display);
      if (isWide(one) || isPart || stacked.has(one)) inner = release(one, inset);
      else {
        if (one.isFloat && rect.width > WIDEST_FLOAT && one.chars) declare(one, "float:none;clear:both");
        if (one.isFloat && px(style.marginBottom) < -INDENT) declare(one, "margin-bottom:0");
        const margins = [style.marginLeft, style.marginRight].map((margin) => Math.abs(px(margin)));
        // Equal margins centre it, and shrink by themselves.
        if (!one.isAbsolute && Math.abs(margins[0] - margins[1]) > WIDEST_INDENT && Math.max(...margins) < WIDE * 2) {
          declare(one, "margin-inline:0");
        }
      }
    }
    if (!isInGrid && one.chars > 20 && style.whiteSpace === "nowrap" && (isWide(one) || display === "inline")) {
      declare(one, "white-space:normal");
    }
    // Larger text needs more lines than a fixed height has room for.
    if (!isWide(one) && !stacked.has(one) && one.chars && /^(block|list-item|inline-block)$/.test(display)) {
      if (rect.height > 2 * LEAST_TEXT) declare(one, `height:auto;min-height:${Math.floor(px(style.height))}px`);
    }
    for (const child of one.children) visit(child, inner, holdsGrid);
  }
  stacked.add(page[0]);
  visit(page[0], [0, 0], false);
  return rules;
}

/**
 * A box that held its floats only by its fixed height has to hold them once that is gone.
 * @param {Surveyed} one
 */
const needsClearing = (one) =>
  one.children.some((child) => child.isFloat) &&
  one.children.every((child) => !child.isFloat || child.rect.bottom <= one.rect.bottom + 1);
