// Finds the columns among a box's children, and the order in which to stack them.

import { heightOf, WIDEST_SIDE, widthOf } from "./reflow_survey.js";

const SHORTEST_SIDE = 100;
const NEVER_FOLDED = "h1,main,[role=main],[data-proteus~=keep i]";

/** @param {Surveyed} one One with ink. */
const inkOf = (one) => /** @type {Area} */ (one.ink);

/**
 * A column's longest line may reach a little into the next.
 * @type {(one: Area, other: Area) => boolean}
 */
const isBeside = (one, other) =>
  one.top < other.bottom &&
  other.top < one.bottom &&
  Math.min(one.right - other.left, other.right - one.left) < widthOf(one) / 5;

/**
 * A wrapper with no height of its own, around boxes that are placed elsewhere.
 * @param {Surveyed} one
 */
const isWrapper = (one) =>
  !!one.ink && !one.isAbsolute && one.rect.height < 2 && one.children.every((child) => child.isAbsolute || !child.ink);

/**
 * @param {Surveyed} parent
 * @param {Surveyed} body
 * @param {(one: Surveyed) => boolean} isWide
 * @returns {Record<"returned" | "columns" | "sides" | "wrappers" | "spacers" | "order", Surveyed[]>} The absolute
 *   boxes that return to the flow; the narrow columns, and those of them to fold; what is left with no purpose; and
 *   the children from the top down, unless that is their order already.
 */
export function columnsOf(parent, body, isWide) {
  const wrappers = parent.children.filter(isWrapper);
  const children = parent.children.flatMap((child) => (wrappers.includes(child) ? child.children : [child]));
  const filled = children.filter((child) => child.ink && child.isOverlaid === parent.isOverlaid);
  const returned = filled.filter(
    (child) => child.isAbsolute && (child.chars > 2 || isWide(child) || child.rect.width > 60),
  );

  /** @param {Surveyed} column */
  function neighboursOf(column) {
    const ink = inkOf(column);
    if (column.display === "inline" || widthOf(ink) > WIDEST_SIDE || heightOf(ink) < SHORTEST_SIDE) return [];
    return filled.filter((other) => isBeside(ink, inkOf(other)) && other.rect.width > 1.5 * widthOf(ink));
  }
  // The columns of one post among many say who wrote it, and stay open and in order.
  const isFrame = parent.chars > body.chars / 3 && !isWrapper(parent);
  const columns = !isFrame ? [] : filled.filter((child) => neighboursOf(child).length);
  const sides = columns.filter(({ element, chars, prose }) => {
    const isMenu = prose < chars / 2 && parent.chars > 1.2 * chars;
    const isNote = chars > 100 && parent.prose > 5 * prose && !element.querySelector("img");
    return (isMenu || isNote) && !element.matches(NEVER_FOLDED) && !element.querySelector(NEVER_FOLDED);
  });

  // A folded column takes one line, and keeps its place. One that stays open follows the column of most prose.
  const order = children.filter((child) => !returned.includes(child) && !child.isAbsolute);
  for (const child of returned.toSorted((one, other) => inkOf(one).top - inkOf(other).top)) {
    const middle = inkOf(child).top + Math.min(heightOf(inkOf(child)) / 2, SHORTEST_SIDE / 4);
    const next = order.findIndex((other) => other.ink && other.ink.bottom > middle && !returned.includes(other));
    order.splice(next < 0 ? order.length : next, 0, child);
  }
  for (const column of columns) {
    const main = neighboursOf(column).reduce((most, other) => (other.prose > most.prose ? other : most));
    const isFirst =
      sides.includes(column) && inkOf(column).left < inkOf(main).left === (parent.style.direction === "ltr");
    const yields = !sides.includes(column) && column.chars > 0 && main.prose > column.prose;
    const isBefore = order.indexOf(column) < order.indexOf(main);
    if (!order.includes(column) || !order.includes(main) || !(isBefore ? yields : isFirst)) continue;
    order.splice(order.indexOf(column), 1);
    order.splice(order.indexOf(main) + Number(yields), 0, column);
  }
  // Ordering makes each child a line of its own, which would break up a sentence.
  const holdsWords = parent.texts.length > 0 || order.some((child) => child.display === "inline" && child.chars);
  const isChanged = children.filter((child) => order.includes(child)).some((child, place) => child !== order[place]);
  const isCovered = (/** @type {Surveyed} */ { ink, rect }) =>
    !ink && returned.some((child) => child.rect.top < rect.bottom && rect.top < child.rect.bottom);
  return {
    returned,
    columns,
    sides,
    wrappers,
    spacers: order.filter(isCovered),
    order: isChanged && !holdsWords ? order : [],
  };
}
